//! The kinds of transcript.

use std::fmt;

/// A kind of transcript, named for the host that writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Claude Code's JSON lines.
    Claude,
    /// Codex's JSON lines.
    Codex,
    /// Gemini CLI's JSON lines.
    Gemini,
    /// Copilot CLI's JSON lines.
    Copilot,
    /// OpenCode's database, and the output of `opencode export`.
    OpenCode,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode];

    /// The first part of a note's source.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::OpenCode => "opencode",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
