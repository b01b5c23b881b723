//! Which transcripts a command works on, and what becomes of one that cannot be read.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_model::count;
use floppy_ops::{Failure, FailureKind, Session};
use floppy_repo::Project;
use serde::Serialize;

use super::ledger::{Entry, Ledger};
use crate::transcript::{Error, Transcript};

/// What is `named`, or else what the hooks have seen. `whole` includes what is marked as done.
pub(super) fn entries(
    session: &Session,
    ledger: &Ledger,
    named: Option<&Path>,
    whole: bool,
) -> Result<Vec<Entry>, Failure> {
    match named {
        Some(path) => at_path(session, ledger, path),
        None if whole => Ok(ledger.all().into_iter().filter(|entry| entry.is_hooked).collect()),
        None => Ok(ledger.unreviewed()),
    }
}

/// Says that the first `reviewed` lines are left out.
pub(super) fn notice_reviewed(session: &Session, transcript: &Transcript, reviewed: usize) {
    if reviewed == 0 {
        return;
    }
    // The same words for each session of a database make one notice.
    let part = match transcript.database_session {
        Some(_) => "some messages".to_owned(),
        None => format!("the first {}", count(reviewed, "line")),
    };
    let path = transcript.path.display();
    session.notice(format!("{path}: {part} were marked as done; `--all` reads them too"));
}

/// The transcripts at a path that the user gave.
fn at_path(session: &Session, ledger: &Ledger, path: &Path) -> Result<Vec<Entry>, Failure> {
    let cwd = &session.environment().cwd;
    let path = cwd.join(path);
    let project = Project::around(cwd);
    let transcripts = Transcript::named(&path, &project).map_err(|error| failure(&path, error))?;
    if transcripts.is_empty() {
        return Err(Failure::not_found(
            format!("{} has no session of {}", path.display(), project.root().display()),
            "run this in the project where OpenCode ran, or name one session as `DATABASE#SESSION`",
        ));
    }
    Ok(transcripts.iter().map(|transcript| ledger.get(transcript)).collect())
}

pub(super) fn failure(name: &Path, error: Error) -> Failure {
    let (kind, hint) = match &error {
        Error::Missing => (
            FailureKind::NotFound,
            "the hosts keep them in ~/.claude/projects, ~/.codex/sessions, ~/.gemini/tmp, ~/.copilot/session-state and ~/.local/share/opencode",
        ),
        Error::Unknown => (
            FailureKind::Usage,
            "give a session's .jsonl file as the host wrote it, in UTF-8, or OpenCode's database or export",
        ),
        Error::Export(_) => {
            (FailureKind::Usage, "export it again, with `opencode export SESSION > FILE`")
        }
        Error::Database(_) => {
            (FailureKind::Usage, "give the file that `opencode export SESSION > FILE` writes")
        }
        Error::Io(_) => (FailureKind::Io, "check that you may read the file"),
    };
    let message = match &error {
        Error::Missing => format!("there is no transcript at {}", name.display()),
        _ => format!("cannot read {}: {error}", name.display()),
    };
    Failure::new(kind, message, hint).caused_by(error)
}

/// A transcript that a hook has seen and that cannot be read. It does not keep the others from review.
#[derive(Debug, Serialize)]
pub(super) struct Unreadable {
    transcript: PathBuf,
    reason: String,
}

impl Unreadable {
    pub(super) fn new(transcript: &Transcript, error: &Error) -> Self {
        Self { transcript: transcript.name(), reason: error.to_string() }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "error: cannot read {}: {}", self.transcript.display(), self.reason)?;
        writeln!(
            f,
            "hint: it no longer counts as unreviewed; name it to `floppy capture` to try again"
        )
    }
}
