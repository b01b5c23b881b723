//! GitHub Copilot CLI.

use std::path::Path;

use floppy_repo::real_path;
use serde_json::{Value, json};

use super::dialect::{Compaction, Dialect, FailureSign, Refusal, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation};
use crate::transcript::Format;
use crate::wiring::{Hooks, Part, Server, Wiring, read_setting};

/// Under Claude Code's names, the events come with Claude Code's fields.
const EVENTS: [&str; 5] =
    ["SessionStart", "UserPromptSubmit", "PostToolUse", "PreToolUse", "SubagentStart"];
/// `PreCompact` comes too early: the host compacts in the background, and drops what hooks add meanwhile.
const COMPACTED: &str = r#""type":"session.compaction_complete","data":{"success":true"#;

pub(super) struct Copilot;

impl Profile for Copilot {
    fn title(&self) -> &'static str {
        "GitHub Copilot CLI"
    }

    fn is_tested(&self) -> bool {
        true
    }

    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Team]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let launch = &situation.launch;
        let folder = situation.folder(&situation.environment.copilot_dir, ".github");
        let server = |file| Part::Server(Server::usual(file, launch, &[]));
        let file = folder.join("hooks/floppy.json");
        let mut wiring = Wiring {
            parts: vec![Part::Hooks(Hooks::flat(file, launch, "copilot", hook, &EVENTS))],
            remarks: vec![situation.reach()],
            ..Wiring::default()
        };
        let general = situation.root().join(".mcp.json");
        match situation.audience {
            Audience::Me => wiring.parts.push(server(folder.join("mcp-config.json"))),
            // The host reads only one of the two files. A new .mcp.json would hide the other's servers.
            Audience::Team if general.exists() => {
                wiring.parts.push(server(general));
                wiring.retired.push(server(folder.join("mcp.json")));
            }
            Audience::Team => wiring.parts.push(server(folder.join("mcp.json"))),
        }
        wiring.parts.extend(situation.common_skills());
        wiring.parts.extend(situation.agents_section_if_harmless());
        wiring
    }

    fn obstacles(&self, situation: &Situation) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        let settings = situation.environment.copilot_dir.join("settings.json");
        if read_setting(&settings, &["disableAllHooks"]) == true {
            obstacles.push(Obstacle::switched_off("every hook", "disableAllHooks", &settings));
        }
        if situation.audience == Audience::Team && !trusts_project(situation) {
            obstacles.push(Obstacle::new(
                "Copilot CLI skips the hooks and the server without a word, as it does not trust this folder",
                "start `copilot` here and trust the folder for future sessions, or give `-p` the flag `--trust-folder`",
            ));
        }
        obstacles
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            reply: Reply::Flat("additionalContext"),
            compaction: Compaction::Recorded(COMPACTED),
            transcript: Some(Format::Copilot),
            loads_auto_memory: false,
            prompt_wrapper: None,
            failure: FailureSign::Text,
            refusal: Some(Refusal::Flat),
            subagent_tool: None,
        })
    }
}

fn hook(command: &str) -> Value {
    json!({"type": "command", "command": command, "timeoutSec": 10})
}

fn trusts_project(situation: &Situation) -> bool {
    let config = situation.environment.copilot_dir.join("config.json");
    let folders = read_setting(&config, &["trustedFolders"]);
    let mut folders = folders.as_array().into_iter().flatten().filter_map(Value::as_str);
    folders.any(|folder| situation.root().starts_with(real_path(Path::new(folder))))
}
