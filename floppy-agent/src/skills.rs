//! The plugin's skills, which are also the MCP server's prompts.

use floppy_model::{Document, RelPath};

/// One skill.
#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// Its name in the plugin.
    pub name: &'static str,
    /// Its `SKILL.md`.
    pub text: &'static str,
}

macro_rules! skills {
    ($($name:literal),*) => {
        [$(Skill { name: $name, text: include_str!(concat!("../plugin/skills/", $name, "/SKILL.md")) }),*]
    };
}

/// Every skill.
pub const SKILLS: [Skill; 7] =
    skills!["agent-memory", "init", "start", "workstatus", "wrap", "consolidate", "regroup"];

impl Skill {
    /// When to use it, and what it says.
    pub(crate) fn parts(self) -> (String, String) {
        let document = Document::parse(RelPath::fixed("SKILL.md"), self.text.into());
        let description = document.frontmatter().and_then(|fields| fields.text("description"));
        (description.unwrap_or_default().to_owned(), document.body().to_owned())
    }
}
