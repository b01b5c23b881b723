//! The agent of Visual Studio Code. It gets the server and `AGENTS.md`, and no hooks.

use serde_json::json;

use super::dialect::Dialect;
use super::profile::{Audience, Obstacle, Profile, Situation};
use crate::wiring::{Part, Server, Wiring};

pub(super) struct VsCode;

impl Profile for VsCode {
    fn title(&self) -> &'static str {
        "Visual Studio Code"
    }

    fn is_tested(&self) -> bool {
        false
    }

    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Team]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        if situation.audience == Audience::Me {
            let remark = "Visual Studio Code reads your personal servers from Copilot CLI's file, which `floppy setup copilot --for me` writes.";
            return Wiring { remarks: vec![remark.to_owned()], ..Wiring::default() };
        }
        let file = situation.root().join(".vscode/mcp.json");
        let mut server = Server::usual(file, &situation.launch, &["-C", "${workspaceFolder}"]);
        server.servers = vec!["servers".to_owned()];
        server.entry["type"] = json!("stdio");
        let mut parts = vec![Part::Server(server)];
        parts.extend(situation.agents_section_if_harmless());
        let consent = "Visual Studio Code asks each person once whether to trust the server.";
        Wiring { parts, remarks: vec![situation.reach(), consent.to_owned()], ..Wiring::default() }
    }

    /// It keeps what it trusts in no documented file.
    fn obstacles(&self, _: &Situation) -> Vec<Obstacle> {
        Vec::new()
    }

    fn dialect(&self) -> Option<Dialect> {
        None
    }
}
