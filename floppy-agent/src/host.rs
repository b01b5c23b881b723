//! The agent programs that floppy knows.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An agent program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// Claude Code.
    #[default]
    Claude,
    /// Codex CLI.
    Codex,
    /// Cursor.
    Cursor,
    /// Gemini CLI.
    Gemini,
}

impl Host {
    /// Every host.
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Cursor, Self::Gemini];
    /// Their names on the command line, in the same order.
    pub const NAMES: [&str; 4] = ["claude", "codex", "cursor", "gemini"];
}

impl FromStr for Host {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let short = name.trim().to_lowercase().replace("-code", "").replace("-cli", "");
        Self::ALL
            .into_iter()
            .find(|host| host.to_string() == short)
            .ok_or_else(|| format!("the hosts are {}", Self::NAMES.join(", ")))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}
