//! Where each host keeps a session.

use std::path::Path;

use floppy_repo::Environment;

use super::{Format, Transcript, claude, codex, copilot, gemini, opencode};

impl Format {
    /// Where a running session is kept, from what its host's event says. Nothing is searched or opened.
    pub fn locate(
        self,
        environment: &Environment,
        id: Option<&str>,
        path: Option<&Path>,
    ) -> Option<Transcript> {
        let id = id.filter(|id| is_plain_id(id));
        let path = path.filter(|path| path.is_absolute());
        match self {
            Self::Claude | Self::Codex | Self::Gemini => path.map(Transcript::file),
            Self::Copilot => match path {
                Some(path) => Some(Transcript::file(path)),
                None => Some(Transcript::file(&copilot::path_of(environment, id?))),
            },
            Self::OpenCode => match path {
                Some(path) => Some(Transcript::in_database(path, id?)),
                None => Some(Transcript::in_database(&opencode::path_of(environment), id?)),
            },
        }
    }

    /// Searches the host's own folder for a session.
    pub fn find(self, environment: &Environment, id: &str) -> Option<Transcript> {
        if !is_plain_id(id) {
            return None;
        }
        match self {
            Self::Claude => claude::find(environment, id),
            Self::Codex => codex::find(environment, id),
            Self::Gemini => gemini::find(environment, id),
            Self::Copilot => copilot::find(environment, id),
            Self::OpenCode => opencode::find(environment, id),
        }
    }
}

/// An id comes from an event or a note, and must not lead out of the host's folder.
fn is_plain_id(id: &str) -> bool {
    const BYTES_MAX: usize = 200;
    (1..=BYTES_MAX).contains(&id.len())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    fn locate(format: Format, id: &str) -> Option<PathBuf> {
        let environment = Environment::new(Path::new("/project"), Path::new("/no-home"));
        format.locate(&environment, Some(id), None).map(|transcript| transcript.name())
    }

    #[test]
    #[cfg(unix)]
    fn a_session_is_located_by_its_id() {
        assert_eq!(
            locate(Format::Copilot, "a-1").unwrap(),
            Path::new("/no-home/.copilot/session-state/a-1/events.jsonl")
        );
        assert_eq!(
            locate(Format::OpenCode, "ses_1").unwrap(),
            Path::new("/no-home/.local/share/opencode/opencode.db#ses_1")
        );
    }

    #[test]
    fn an_id_that_is_not_a_plain_name_locates_nothing() {
        for id in ["", "..", "../a", "/a", "a\\b", "a#b", "a\n", &"a".repeat(201)] {
            for format in Format::ALL {
                assert_eq!(locate(format, id), None, "{format} {id:?}");
            }
        }
    }
}
