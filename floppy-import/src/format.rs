//! The tools whose memories can be read, and how each is recognised.

use std::fmt;
use std::str::FromStr;

use floppy_model::{Memory, Note, NoteType, RelPath};
use serde::Serialize;

use crate::personal::is_about_a_person;

/// What wrote a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Claude Code's auto-memory.
    Claude,
    /// A basic-memory project.
    BasicMemory,
    /// A Letta MemFS.
    Letta,
    /// A tigerless agent-memory store, or its export.
    AgentMemory,
    /// Mem0's saved `get_all`.
    Mem0,
    /// The JSONL of the MCP reference memory server.
    Mcp,
    /// Any folder of `.md` or `.mdc` files.
    Markdown,
}

impl Format {
    /// Every format's name.
    pub const NAMES: &[&str] =
        &["claude", "basic-memory", "letta", "agent-memory", "mem0", "mcp", "markdown"];
    const ALL: [Self; 7] = [
        Self::Claude,
        Self::BasicMemory,
        Self::Letta,
        Self::AgentMemory,
        Self::Mem0,
        Self::Mcp,
        Self::Markdown,
    ];

    /// Whether it holds loose facts, and not notes that someone chose to write.
    pub fn is_loose(self) -> bool {
        matches!(self, Self::Mem0 | Self::Mcp)
    }

    pub(crate) fn of_folder(memory: &Memory) -> Self {
        let has = |keys: &[&str]| {
            memory.notes().any(|note| keys.iter().all(|key| note.field(key).is_some()))
        };
        let is_system = |note: &Note| {
            ["system", "memory/system"].iter().any(|dir| note.path().inside(dir).is_some())
        };
        // Letta's root layout has a `MEMORY.md` too, but its notes have no `name`.
        let is_letta_block =
            |note: &Note| matches!(note.slug(), "persona" | "human") && note.name().is_none();
        if has(&["abstract", "created"]) {
            Self::AgentMemory
        } else if has(&["permalink", "title"]) {
            Self::BasicMemory
        } else if memory.notes().any(is_letta_block) && has(&["description"]) {
            Self::Letta
        } else if memory.router().is_some() {
            Self::Claude
        } else if memory.notes().any(is_system) {
            Self::Letta
        } else {
            Self::Markdown
        }
    }

    /// Why a file of this format is not a live note.
    pub(crate) fn exclusion(self, path: &RelPath, note: Option<&Note>) -> Option<&'static str> {
        let top = path.as_str().split('/').next().unwrap_or_default();
        let value = |key| {
            note.and_then(|note| note.value(key)).filter(|value| !matches!(*value, "null" | "~"))
        };
        match self {
            _ if value("status").is_some_and(|status| status.eq_ignore_ascii_case("invalid")) => {
                Some("the source marks it as invalid")
            }
            Self::AgentMemory
                if ["schemas", "archive", "dream-reports", "MEMORY.md"].contains(&top) =>
            {
                Some("it is the tool's own file, and no note")
            }
            Self::AgentMemory if value("invalid_at").or(value("superseded_by")).is_some() => {
                Some("the source marks it as replaced")
            }
            Self::Letta if path.as_str().trim_start_matches("memory/").starts_with("skills/") => {
                Some("it is a skill, and no note")
            }
            _ => None,
        }
    }

    /// The nearest of floppy's types.
    pub(crate) fn note_type(self, note: &Note) -> NoteType {
        let by_prefix = || {
            note.slug()
                .split(['_', '-'])
                .next()?
                .parse()
                .ok()
                .filter(|_| matches!(self, Self::Claude | Self::Letta))
        };
        let in_folder = |name: &str| note.path().dir().split('/').any(|dir| dir == name);
        match note.value("type").unwrap_or_default().to_lowercase().as_str() {
            _ if is_about_a_person(self, note) => NoteType::User,
            "feedback" | "procedure" | "experience" | "rule" | "guide" => NoteType::Feedback,
            "reference" | "entity" => NoteType::Reference,
            "project" => NoteType::Project,
            _ if in_folder("reference") => NoteType::Reference,
            _ => by_prefix().unwrap_or_default(),
        }
    }
}

impl FromStr for Format {
    type Err = crate::SourceError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let unknown =
            || crate::SourceError::new(None, format!("the formats are {}", Self::NAMES.join(", ")));
        let name = match name.to_lowercase().replace('_', "-").as_str() {
            "claude-code" | "auto-memory" => "claude".to_owned(),
            "tigerless" => "agent-memory".to_owned(),
            other => other.to_owned(),
        };
        Self::ALL.into_iter().find(|format| format.to_string() == name).ok_or_else(unknown)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}
