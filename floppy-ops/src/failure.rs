//! An error with a kind and a next step.

use std::fmt;

use floppy_repo::Error;
use serde::Serialize;

/// What sort of failure it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The command was not given what it needs.
    Usage,
    /// There is no memory to work on.
    NoMemory,
    /// A settings file cannot be used.
    Config,
    /// The repository asks for something outside itself.
    Untrusted,
    /// What was named does not exist.
    NotFound,
    /// It would break a rule.
    Refused,
    /// Something else changed the same files, or holds the lock.
    Conflict,
    /// The disk refused.
    Io,
    /// Git refused.
    Git,
}

/// Why a command did not do its work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Failure {
    /// What sort it is.
    pub kind: FailureKind,
    /// What went wrong, and where.
    pub message: String,
    /// What to do next.
    pub hint: Option<String>,
}

impl Failure {
    /// A failure and the step that follows it.
    pub fn new(kind: FailureKind, message: impl fmt::Display, hint: impl Into<String>) -> Self {
        Self { kind, message: message.to_string(), hint: Some(hint.into()) }
    }

    /// A misuse.
    pub fn usage(message: impl fmt::Display, hint: impl Into<String>) -> Self {
        Self::new(FailureKind::Usage, message, hint)
    }

    /// A refusal.
    pub fn refused(message: impl fmt::Display, hint: impl Into<String>) -> Self {
        Self::new(FailureKind::Refused, message, hint)
    }

    /// Something named that does not exist.
    pub fn not_found(message: impl fmt::Display, hint: impl Into<String>) -> Self {
        Self::new(FailureKind::NotFound, message, hint)
    }

    /// 2 for misuse or no memory, and 1 for the rest.
    pub fn exit_code(&self) -> u8 {
        use FailureKind::{Config, NoMemory, Untrusted, Usage};
        if matches!(self.kind, Usage | NoMemory | Config | Untrusted) { 2 } else { 1 }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use FailureKind as Kind;
        let (kind, hint) = match &error {
            Error::NoMemory(_) => (
                Kind::NoMemory,
                "run `floppy init` to start one, or name a folder of notes with `--dir`",
            ),
            Error::MissingMemory(_) => (
                Kind::NoMemory,
                "run `floppy store` if the memory is kept in a store, or else `floppy init`",
            ),
            Error::NotAFolder(_) => (Kind::NoMemory, "check the path"),
            Error::NotARepository(_) => {
                (Kind::Usage, "run `git init` first, or go to a repository with `-C DIR`")
            }
            Error::Untrusted(_) => (
                Kind::Untrusted,
                "see what it asks for with `floppy trust --dry-run`, and allow it with `floppy trust`",
            ),
            Error::NotCheckedOut(_) => {
                (Kind::Refused, "check it out with `git sparse-checkout add FOLDER`, and try again")
            }
            Error::SharedHostFolder { .. } => (
                Kind::Refused,
                "give this project a folder of its own with `autoMemoryDirectory` in .claude/settings.local.json; if the notes there are this project's, name their folder, as in `floppy import DIR`",
            ),
            Error::HeadMoved(_) => (Kind::Conflict, "run this again"),
            Error::Config(_) => (Kind::Config, "correct that line"),
            Error::Unreadable { reason: floppy_model::Unreadable::TooLarge, .. } => {
                (Kind::Io, "split it into smaller files")
            }
            Error::Unreadable { .. } => (Kind::Io, "make it a UTF-8 text file that you can read"),
            Error::Busy(_) => (Kind::Conflict, "try again when it has finished"),
            Error::Locked(_) => (
                Kind::Conflict,
                "try again in a minute; if that session has ended, run `floppy lock release`",
            ),
            Error::NoRevision(_) => {
                (Kind::NotFound, "give a commit, a branch, a tag or a day such as 2026-03-04")
            }
            Error::Shallow(_) => (
                Kind::NotFound,
                "fetch the rest with `git fetch --unshallow`; in GitHub Actions, set `fetch-depth: 0`",
            ),
            Error::Stale(_) => (Kind::Conflict, "look at the file as it is now, and try again"),
            Error::Unfinished(_) => {
                (Kind::Io, "mend the cause; the next command that writes finishes it")
            }
            Error::NoOperation(_) => {
                (Kind::NotFound, "`floppy undo --list` shows what can be undone")
            }
            Error::Git { .. } => (Kind::Git, "mend what git reports, and try again"),
            Error::Io { action, .. } if action.contains("read-only") => {
                (Kind::Io, "if it may be changed, make it writable with `chmod u+w`")
            }
            Error::Occupied(_) => (Kind::Refused, "move it out of the way, and try again"),
            _ => (
                Kind::Io,
                "check the permissions and the free space; XDG_STATE_HOME moves floppy's own files",
            ),
        };
        Self::new(kind, error, hint)
    }
}
