//! Windsurf. It gets the server and `AGENTS.md`, and no hooks.

use super::dialect::Dialect;
use super::profile::{Audience, Obstacle, Profile, Situation};
use crate::wiring::{Part, Server, Wiring};

pub(super) struct Windsurf;

impl Profile for Windsurf {
    fn title(&self) -> &'static str {
        "Windsurf"
    }

    fn is_tested(&self) -> bool {
        false
    }

    /// It has servers only for a person, and instructions for a project.
    fn usual_audiences(&self) -> &'static [Audience] {
        Audience::BOTH
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let (part, remark) = match situation.audience {
            Audience::Me => {
                // The one entry serves every project, so it must not name this one.
                let file = situation.environment.home.join(".codeium/windsurf/mcp_config.json");
                let remark = "Windsurf has one server for all your projects. It uses the memory of the folder that Windsurf starts it in.";
                (Part::Server(Server::usual(file, &situation.launch, &[])), remark.to_owned())
            }
            Audience::Team => (situation.agents_section(), situation.reach()),
        };
        Wiring { parts: vec![part], remarks: vec![remark], ..Wiring::default() }
    }

    /// It keeps what it trusts in no documented file.
    fn obstacles(&self, _: &Situation) -> Vec<Obstacle> {
        Vec::new()
    }

    fn dialect(&self) -> Option<Dialect> {
        None
    }
}
