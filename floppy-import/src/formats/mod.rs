//! The tools whose memories can be read. A new one is a file here, and a line in the list below.
//!
//! `cargo fmt` does not look inside the list, so format the files with
//! `rustfmt --edition 2024 floppy-import/src/formats/*.rs`.

use std::fmt;
use std::str::FromStr;

use floppy_model::{Memory, Note, NoteType};
use serde::Serialize;

use crate::SourceError;
use crate::importer::Importer;

macro_rules! formats {
    ($($module:ident::$format:ident = $name:literal: $doc:literal,)+) => {
        $(mod $module;)+

        /// What wrote a source.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $doc] #[serde(rename = $name)] $format,)+
        }

        impl Format {
            /// Every format's name.
            pub const NAMES: &[&str] = &[$($name),+];
            pub(crate) const ALL: &[Self] = &[$(Self::$format),+];

            pub(crate) fn importer(self) -> &'static dyn Importer {
                match self {
                    $(Self::$format => &$module::$format,)+
                }
            }
        }
    };
}

// A new format goes last, so that the others keep their numbers.
formats! {
    claude::Claude = "claude": "Claude Code's auto-memory.",
    basic_memory::BasicMemory = "basic-memory": "A basic-memory project.",
    letta::Letta = "letta": "A Letta MemFS.",
    agent_memory::AgentMemory = "agent-memory": "A tigerless agent-memory store, or its export.",
    mem0::Mem0 = "mem0": "Mem0's saved `get_all`.",
    mcp::Mcp = "mcp": "The JSONL of the MCP reference memory server.",
    markdown::Markdown = "markdown": "Any folder of `.md` or `.mdc` files.",
    langgraph::LangGraph = "langgraph": "The items of a LangGraph store, such as LangMem's.",
    codex::Codex = "codex": "Codex's memories.",
    serena::Serena = "serena": "Serena's memories.",
}

impl Format {
    /// Whether it holds loose facts, and not notes that someone chose to write.
    pub fn is_loose(self) -> bool {
        self.importer().is_loose()
    }

    /// The format that is surest of a folder. Of two that are as sure, the later in the list wins.
    pub(crate) fn of_folder(origin: &str, folder: &Memory) -> Self {
        let origin = origin.replace('\\', "/");
        let is_at_home =
            |format: &&Self| format.importer().homes().iter().any(|home| origin.ends_with(home));
        if let Some(format) = Self::ALL.iter().find(is_at_home) {
            return *format;
        }
        let claims = Self::ALL
            .iter()
            .filter_map(|format| Some((format.importer().recognise(folder)?, *format)));
        match claims.max_by_key(|(sign, _)| *sign) {
            Some((_, format)) => format,
            None => Self::Markdown,
        }
    }

    /// The nearest of floppy's types.
    pub(crate) fn note_type(self, note: &Note) -> NoteType {
        let importer = self.importer();
        if importer.is_about_a_person(note) {
            return NoteType::User;
        }
        match note.value("type").unwrap_or_default().to_lowercase().as_str() {
            "feedback" | "procedure" | "experience" | "rule" | "guide" => {
                return NoteType::Feedback;
            }
            "reference" | "entity" => return NoteType::Reference,
            "project" => return NoteType::Project,
            _ => {}
        }
        if note.path().dir().split('/').any(|dir| dir == "reference") {
            return NoteType::Reference;
        }
        if !importer.has_type_prefixes() {
            return NoteType::default();
        }
        let prefix = note.slug().split(['_', '-']).next().unwrap_or_default();
        prefix.parse().unwrap_or_default()
    }
}

impl FromStr for Format {
    type Err = SourceError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.to_lowercase().replace('_', "-");
        for format in Self::ALL {
            if format.to_string() == name || format.importer().aliases().contains(&name.as_str()) {
                return Ok(*format);
            }
        }
        Err(SourceError::new(None, format!("the formats are {}", Self::NAMES.join(", "))))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}
