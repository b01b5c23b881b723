//! The agent programs that floppy knows. All that is particular to one is in its own file.
//!
//! To add a host, add a variant to [`Host`]. The compiler then asks for the rest.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod dialect;
mod gemini;
mod opencode;
mod profile;
mod vscode;
mod windsurf;

use std::fmt;
use std::str::FromStr;

pub(crate) use claude::uses_plugin as claude_uses_plugin;
pub(crate) use codex::list_skills_once as codex_list_skills_once;
pub(crate) use dialect::{Compaction, Dialect, FailureSign};
pub use profile::Audience;
pub(crate) use profile::{Obstacle, Profile, Situation};

use floppy_ops::{Failure, Session};
use strum::{IntoStaticStr, VariantArray, VariantNames};

use crate::wiring::{Draft, Wiring};

/// An agent program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Host {
    /// Claude Code.
    Claude,
    /// Codex CLI.
    Codex,
    /// GitHub Copilot CLI.
    Copilot,
    /// Cursor.
    Cursor,
    /// Gemini CLI.
    Gemini,
    /// OpenCode.
    OpenCode,
    /// Visual Studio Code's agent.
    VsCode,
    /// Windsurf.
    Windsurf,
}

impl Host {
    /// Every host.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    /// Their names on the command line, in the same order.
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

    pub(crate) fn profile(self) -> &'static dyn Profile {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Copilot => &copilot::Copilot,
            Self::Cursor => &cursor::Cursor,
            Self::Gemini => &gemini::Gemini,
            Self::OpenCode => &opencode::OpenCode,
            Self::VsCode => &vscode::VsCode,
            Self::Windsurf => &windsurf::Windsurf,
        }
    }
}

/// The wirings that are in place, of the hosts and audiences that are wanted.
pub(crate) fn wirings_in_place(
    session: &Session,
    is_wanted: impl Fn(Host, Audience) -> bool,
) -> Result<Vec<Wiring>, Failure> {
    let mut disk = Draft::new(session.site()?);
    // One host's damaged file is for `doctor` to name, and does not stop the others.
    let mut is_present = |wiring: &Wiring| wiring.is_present(&mut disk).unwrap_or(false);
    let personal = Situation::to_inspect(session, Audience::Me)?;
    let shared = Situation::to_inspect(session, Audience::Team)?;
    let mut wirings = Vec::new();
    for &host in Host::ALL {
        let mine = host.profile().wiring(&personal);
        let teams = host.profile().wiring(&shared);
        let has_mine = is_present(&mine);
        // Instructions alone do not show whose they are, so the host's personal server decides.
        let has_teams = if teams.is_recognisable() { is_present(&teams) } else { has_mine };
        if has_mine && is_wanted(host, Audience::Me) {
            wirings.push(mine);
        }
        if has_teams && is_wanted(host, Audience::Team) {
            wirings.push(teams);
        }
    }
    Ok(wirings)
}

impl FromStr for Host {
    type Err = String;

    /// A host's name or its full title, in any case and with any punctuation.
    fn from_str(name: &str) -> Result<Self, String> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let given = letters(name);
        let short = given.strip_suffix("cli").unwrap_or(&given);
        for host in Self::ALL {
            let title = letters(host.profile().title());
            if short == host.to_string() || short == title.trim_end_matches("cli") {
                return Ok(*host);
            }
        }
        Err(format!("the hosts are {}", Self::NAMES.join(", ")))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.into())
    }
}

#[cfg(test)]
mod tests {
    use super::Host;

    #[test]
    fn a_host_is_known_by_the_names_that_people_use() {
        for (name, host) in [
            ("claude-code", Host::Claude),
            ("claude-code-cli", Host::Claude),
            (" Gemini-CLI", Host::Gemini),
            ("github-copilot", Host::Copilot),
            ("open-code", Host::OpenCode),
            ("vs-code", Host::VsCode),
        ] {
            assert_eq!(name.parse(), Ok(host));
        }
        assert!("zed".parse::<Host>().is_err());
    }
}
