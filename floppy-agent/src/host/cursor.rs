//! Cursor.

use serde_json::{Value, json};

use super::dialect::{Compaction, Dialect, FailureSign, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation, skills_in};
use crate::wiring::{Hooks, Part, Server, Wiring};

/// Its event for a prompt takes no context.
const EVENTS: [&str; 3] = ["sessionStart", "postToolUse", "preCompact"];

pub(super) struct Cursor;

impl Profile for Cursor {
    fn title(&self) -> &'static str {
        "Cursor"
    }

    fn is_tested(&self) -> bool {
        false
    }

    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Team]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let launch = &situation.launch;
        let folder = situation.folder(&situation.environment.home.join(".cursor"), ".cursor");
        let hooks = Hooks::flat(folder.join("hooks.json"), launch, "cursor", hook, &EVENTS);
        // Cursor does not start a server in the workspace.
        let server = Server::usual(folder.join("mcp.json"), launch, &["-C", "${workspaceFolder}"]);
        let mut parts = vec![Part::Hooks(hooks), Part::Server(server)];
        parts.extend(situation.common_skills());
        parts.extend(situation.agents_section_if_harmless());
        Wiring {
            parts,
            retired: skills_in(&folder.join("skills")),
            hidden: Vec::new(),
            remarks: vec![situation.reach()],
        }
    }

    /// Cursor keeps what it trusts in no documented file.
    fn obstacles(&self, _: &Situation) -> Vec<Obstacle> {
        Vec::new()
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            reply: Reply::Flat("additional_context"),
            compaction: Compaction::Announced,
            transcript: None,
            loads_auto_memory: false,
            prompt_wrapper: None,
            failure: FailureSign::Untold,
            refusal: None,
            subagent_tool: None,
        })
    }
}

fn hook(command: &str) -> Value {
    json!({"command": command, "timeout": 10})
}
