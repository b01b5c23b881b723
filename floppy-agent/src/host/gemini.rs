//! Gemini CLI.
//!
//! It gets no file of instructions. An import of `AGENTS.md` would load the user's text there too,
//! and the server's instructions say the same.

use std::path::{Path, PathBuf};

use floppy_repo::real_path;

use super::dialect::{Compaction, Dialect, FailureSign, Refusal, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation, skills_in};
use crate::transcript::Format;
use crate::wiring::{Hooks, Instructions, Part, Server, Wiring, read_setting};

/// `PreCompress` is left out: it fires before every request to the model, and so tells nothing.
const EVENTS: [(&str, Option<&str>); 4] = [
    ("SessionStart", None),
    ("BeforeAgent", None),
    ("AfterTool", Some("read_file|write_file|replace|run_shell_command")),
    ("BeforeTool", Some("run_shell_command|invoke_agent")),
];
const TIMEOUT_MILLISECONDS: u32 = 10_000;
/// The host puts this answer after each summary. Inside someone's words, its quotes would be escaped.
const AFTER_SUMMARY: &str = r#"{"text":"Got it. Thanks for the additional context!"}"#;

pub(super) struct Gemini;

impl Profile for Gemini {
    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn is_tested(&self) -> bool {
        true
    }

    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Team]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let launch = &situation.launch;
        let folder = situation.folder(&situation.environment.gemini_dir, ".gemini");
        let settings = folder.join("settings.json");
        let hooks =
            Hooks::grouped(settings.clone(), launch, Some("gemini"), TIMEOUT_MILLISECONDS, &EVENTS)
                .without_event("PreCompress");
        let mut parts =
            vec![Part::Hooks(hooks), Part::Server(Server::usual(settings, launch, &[]))];
        parts.extend(situation.common_skills());
        let mut retired = skills_in(&folder.join("skills"));
        if situation.audience == Audience::Team {
            let file = situation.root().join("GEMINI.md");
            retired.push(Part::Instructions(Instructions::retired(file)));
        }
        Wiring { parts, retired, hidden: Vec::new(), remarks: vec![situation.reach()] }
    }

    fn obstacles(&self, situation: &Situation) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        for file in [situation.root().join(".gemini/settings.json"), user_settings(situation)] {
            let Some(is_on) = read_setting(&file, &["hooksConfig", "enabled"]).as_bool() else {
                continue;
            };
            if !is_on {
                obstacles.push(Obstacle::switched_off("every hook", "hooksConfig.enabled", &file));
            }
            break;
        }
        if !trusts_project(situation) {
            obstacles.push(Obstacle::new(
                "Gemini CLI does not trust this folder, so it leaves out the project's hooks and every server",
                "start `gemini` here and trust the folder; `--skip-trust` does not switch the hooks on",
            ));
        }
        obstacles
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            reply: Reply::Nested,
            compaction: Compaction::Recorded(AFTER_SUMMARY),
            transcript: Some(Format::Gemini),
            loads_auto_memory: false,
            prompt_wrapper: Some("hook_context"),
            failure: FailureSign::Text,
            refusal: Some(Refusal::Decision),
            subagent_tool: Some("invoke_agent"),
        })
    }
}

fn user_settings(situation: &Situation) -> PathBuf {
    situation.environment.gemini_dir.join("settings.json")
}

/// Of the rules that cover the project, the one with the longest path decides.
fn trusts_project(situation: &Situation) -> bool {
    let asks = read_setting(&user_settings(situation), &["security", "folderTrust", "enabled"]);
    let trusts_all = std::env::var("GEMINI_CLI_TRUST_WORKSPACE").is_ok_and(|value| value == "true");
    if asks == false || trusts_all {
        return true;
    }
    let rules = read_setting(&situation.environment.gemini_dir.join("trustedFolders.json"), &[]);
    let covering = rules.as_object().into_iter().flatten().filter(|(path, level)| {
        let path = Path::new(path);
        let folder = if *level == "TRUST_PARENT" { path.parent().unwrap_or(path) } else { path };
        situation.root().starts_with(real_path(folder))
    });
    covering.max_by_key(|(path, _)| path.len()).is_some_and(|(_, level)| level != "DO_NOT_TRUST")
}
