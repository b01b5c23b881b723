//! What can go wrong on disk.

use std::io;
use std::path::{Path, PathBuf};

use floppy_lint::LevelsError;
use floppy_model::{Location, ROUTER_FILE, Unreadable};

use crate::lock_owner::Owner;

/// The action of an [`Error::Io`] that stands for a file whose owner has made it read-only.
pub(crate) const CHANGE_READ_ONLY: &str = "change the read-only file";

/// A failure to find, read or write a memory. It states facts; what to run next is the caller's to say.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The project has neither a floppy memory nor an auto-memory.
    #[error("there is no memory for {}", .0.display())]
    NoMemory(PathBuf),
    /// The config names a memory that is not there.
    #[error("the memory folder {} does not exist", .0.display())]
    MissingMemory(PathBuf),
    /// The floppy memory at this path has no router.
    #[error("{} has no {ROUTER_FILE}", .0.display())]
    NoRouter(PathBuf),
    /// The project's `lint.toml` cannot be used.
    #[error(transparent)]
    Levels(#[from] LevelsError),
    /// A folder that was asked for is not one.
    #[error("{} is not a folder", .0.display())]
    NotAFolder(PathBuf),
    /// The work needs git, and the project is not in a repository.
    #[error("{} is not in a git repository", .0.display())]
    NotARepository(PathBuf),
    /// The repository asks for something outside itself, or for a file that git ignores.
    #[error("{0} is not one of this repository's files, and is not trusted")]
    Untrusted(String),
    /// A sparse checkout leaves a file or a folder out, so it cannot be changed here.
    #[error("{} is in the repository, but is not checked out here", .0.display())]
    NotCheckedOut(PathBuf),
    /// Claude Code keeps two projects' memories in one folder.
    #[error("Claude Code uses {} for {} too, since the two paths give one folder name", .folder.display(), .project.display())]
    SharedHostFolder {
        /// The host's folder.
        folder: PathBuf,
        /// The other project.
        project: PathBuf,
    },
    /// A host's settings file cannot be parsed.
    #[error("{}: {reason}", .file.display())]
    HostSettings {
        /// The file.
        file: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// Something else moved `HEAD` while floppy was working from it.
    #[error("something else committed in {} meanwhile, so floppy stood back", .0.display())]
    HeadMoved(PathBuf),
    /// A value in the config cannot be used.
    #[error(".floppy/config: {0}")]
    Config(String),
    /// A file has no text.
    #[error("cannot read {}: {reason}", .path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why.
        reason: Unreadable,
    },
    /// The operating system refused.
    #[error("cannot {action} {}: {source}", .path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// On what.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// floppy's state folder may not be written, as in a host's sandbox. Nothing was changed.
    #[error("floppy's state folder {} cannot be written, so nothing was changed: {source}", .dir.display())]
    StateReadOnly {
        /// The state folder.
        dir: PathBuf,
        /// The write that was refused.
        source: Box<Error>,
    },
    /// The record of what is trusted may not be written, as in a host's sandbox.
    #[error("floppy's record of trust cannot be changed from here: {0}")]
    TrustReadOnly(#[source] Box<Error>),
    /// A repository's git folder may not be written, as in a host's sandbox.
    #[error("the git folder cannot be written from here: {0}")]
    GitReadOnly(#[source] Box<Error>),
    /// Another writer kept the lock for too long.
    #[error("another floppy has been writing to this memory for {0} seconds")]
    Busy(u64),
    /// A file is not as the plan expects. Nothing was written.
    #[error("`{0}` has changed, so nothing was written")]
    Stale(Location),
    /// A write was recorded and then interrupted. The next writer finishes it.
    #[error("the write is recorded but not finished: {0}")]
    Unfinished(Box<Error>),
    /// The journal has no such operation, or none that is left to undo.
    #[error("{0}")]
    NoOperation(String),
    /// Another session holds the wrap lock.
    #[error("the wrap lock is held by {0}")]
    Locked(Owner),
    /// The history has no such point.
    #[error("{0}")]
    NoRevision(String),
    /// Git does not know a range of commits.
    #[error("`{range}` is not a range of commits in {}", .root.display())]
    NoRange {
        /// The range, as it was given.
        range: String,
        /// The top of the work tree.
        root: PathBuf,
        /// What git said.
        source: Box<Error>,
    },
    /// The history has no such point, as far as it was fetched.
    #[error("this is a shallow clone: {0}")]
    Shallow(String),
    /// The git program failed.
    #[error("`git {command}` failed: {output}")]
    Git {
        /// Its subcommand.
        command: String,
        /// What it printed.
        output: String,
    },
    /// Something is in the way of a store or a link, and only a person can tell what to keep.
    #[error("{0}")]
    Occupied(String),
}

impl Error {
    /// Whether a write was refused because the file itself is marked read-only.
    pub fn is_read_only_file(&self) -> bool {
        matches!(self, Self::Io { action: CHANGE_READ_ONLY, .. })
    }

    /// Whether the system forbids what was tried. Sandboxes say so in different ways: `EROFS` on
    /// Linux, `EPERM` on macOS and `EACCES` elsewhere.
    pub fn is_forbidden(&self) -> bool {
        use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        matches!(self, Self::Io { source, .. } if matches!(source.kind(), PermissionDenied | ReadOnlyFilesystem))
    }

    /// [`Error::StateReadOnly`], if this is a forbidden write in floppy's state folder.
    ///
    /// It is for a step that comes before any change.
    pub fn blame_state(self, state_dir: &Path) -> Self {
        match &self {
            Self::Io { path, .. } if self.is_forbidden() && path.starts_with(state_dir) => {
                Self::StateReadOnly { dir: state_dir.to_owned(), source: Box::new(self) }
            }
            _ => self,
        }
    }

    /// [`Error::GitReadOnly`], if this write in a git folder was forbidden.
    pub(crate) fn blame_git_dir(self) -> Self {
        if self.is_forbidden() { Self::GitReadOnly(Box::new(self)) } else { self }
    }

    /// [`Error::TrustReadOnly`], if this write to the record of trust was forbidden.
    pub(crate) fn blame_trust(self) -> Self {
        if self.is_forbidden() { Self::TrustReadOnly(Box::new(self)) } else { self }
    }
}

/// Names the action and the file in a system error.
pub(crate) trait At<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|source| Error::Io { action, path: path.to_owned(), source })
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, StorageFull};

    use super::*;

    #[test]
    fn the_state_folder_is_blamed_only_for_a_forbidden_write_inside_it() {
        let state_dir = Path::new("/home/.local/state/floppy");
        let is_blamed = |path: &Path, kind: io::ErrorKind| {
            let error = Err::<(), _>(kind.into()).at("open", path).unwrap_err();
            matches!(error.blame_state(state_dir), Error::StateReadOnly { .. })
        };
        let inside = state_dir.join("locks/a.lock");
        assert!(is_blamed(&inside, ReadOnlyFilesystem) && is_blamed(&inside, PermissionDenied));
        assert!(!is_blamed(&inside, StorageFull));
        assert!(!is_blamed(Path::new("/app/a.md"), ReadOnlyFilesystem));
    }
}
