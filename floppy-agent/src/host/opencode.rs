//! OpenCode. It has no hooks, so a plugin sends `floppy hook` the events that Claude Code would.

use std::path::{Path, PathBuf};

use floppy_repo::AGENTS_MARKER;
use serde_json::json;

use super::dialect::{Compaction, Dialect, FailureSign, Refusal, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation};
use crate::transcript::Format;
use crate::wiring::{OwnFile, Part, Server, Setting, Wiring};

const PLUGIN: &str = include_str!("opencode_plugin.js");
/// The value in that file which says how to start floppy.
const USUAL_COMMAND: &str = r#"["floppy", "hook", "--host", "opencode"]"#;
/// The host adds this key to a config that lacks it.
const BLANK_CONFIG: &str = "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n";

pub(super) struct OpenCode;

impl Profile for OpenCode {
    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn is_tested(&self) -> bool {
        true
    }

    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Team]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let launch = &situation.launch;
        let personal = situation.environment.config_home.join("opencode");
        let config = config_in(match situation.audience {
            Audience::Me => &personal,
            Audience::Team => situation.root(),
        });
        let command = json!(launch.hook_words(Some("opencode"))).to_string();
        let plugin = OwnFile::script(
            situation.folder(&personal, ".opencode").join("plugins/floppy.js"),
            &PLUGIN.replacen(USUAL_COMMAND, &command, 1),
        );
        let serve = [vec![launch.program().to_owned()], launch.server_arguments(&[])].concat();
        let mut parts = vec![Part::Plugin(plugin)];
        parts.push(Part::Server(Server {
            file: config.clone(),
            servers: vec!["mcp".to_owned()],
            entry: json!({"type": "local", "command": serve}),
            blank: BLANK_CONFIG,
        }));
        if situation.audience == Audience::Team && hides_claude_md(situation.root()) {
            parts.push(Part::Setting(Setting {
                file: config,
                keys: &["instructions"],
                value: json!("./CLAUDE.md"),
                is_list_item: true,
                purpose: "OpenCode still reads CLAUDE.md, though `floppy init` has made an AGENTS.md",
                is_needed_elsewhere: false,
            }));
        }
        parts.extend(situation.common_skills());
        parts.extend(situation.agents_section_if_harmless());
        let wait = "OpenCode installs a package from npm before it loads any plugin. With no network, set npm_config_offline=true, or each start waits over a minute.";
        Wiring { parts, remarks: vec![situation.reach(), wait.to_owned()], ..Wiring::default() }
    }

    /// It asks for no trust.
    fn obstacles(&self, _: &Situation) -> Vec<Obstacle> {
        Vec::new()
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            reply: Reply::Nested,
            compaction: Compaction::Restarts,
            transcript: Some(Format::OpenCode),
            loads_auto_memory: false,
            prompt_wrapper: None,
            failure: FailureSign::Event,
            refusal: Some(Refusal::Nested),
            subagent_tool: None,
        })
    }
}

/// The config that is there already, under either of its names.
fn config_in(folder: &Path) -> PathBuf {
    let commented = folder.join("opencode.jsonc");
    if commented.exists() { commented } else { folder.join("opencode.json") }
}

/// The host reads `CLAUDE.md` only if there is no `AGENTS.md`, and this one is there for floppy alone.
fn hides_claude_md(root: &Path) -> bool {
    let agents = floppy_repo::read_text(&root.join("AGENTS.md")).ok().flatten();
    root.join("CLAUDE.md").exists()
        && agents.is_some_and(|text| text.as_str().starts_with(AGENTS_MARKER))
}
