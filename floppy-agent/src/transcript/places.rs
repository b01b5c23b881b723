//! Where each host keeps a session.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use floppy_repo::{Environment, Project};

use super::{Format, Transcript, claude, codex, copilot, gemini, opencode};

/// A prompt that waits in the queue is on a line that names no folder.
const TURNS_BEFORE_FOLDER: usize = 3;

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

    /// The sessions in the host's own folder that began in any work tree of `project`.
    pub fn sessions_of(self, environment: &Environment, project: &Project) -> Vec<Transcript> {
        let files = match self {
            Self::Claude => claude::files(environment),
            Self::Codex => codex::files(environment),
            Self::Gemini => gemini::files(environment),
            Self::Copilot => copilot::files(environment),
            Self::OpenCode => {
                let database = opencode::path_of(environment);
                return Transcript::named(&database, project).unwrap_or_default();
            }
        };
        let is_in_project = |folder: PathBuf| {
            folder.is_absolute() && Project::around(&folder).main_root() == project.main_root()
        };
        let mut sessions: Vec<Transcript> = files.iter().map(|it| Transcript::file(it)).collect();
        sessions.retain(|session| self.folder_of(session).is_some_and(is_in_project));
        sessions
    }

    fn folder_of(self, session: &Transcript) -> Option<PathBuf> {
        if self == Self::Gemini {
            return gemini::folder_of(&session.path);
        }
        let mut first_turns = 0..TURNS_BEFORE_FOLDER;
        let start = session.read(|_| match first_turns.next() {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        });
        start.ok()?.folder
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
