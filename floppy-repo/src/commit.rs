//! Commits named files with the git program, so that the user's hooks and signing run.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::error::At;
use crate::history::literal;
use crate::{Error, Holder, Holding, Uncommitted};

/// Set in a store whose first commit was made here and has not been pushed.
pub(crate) const UNPUSHED_ROOT: &str = "floppy.unpushedRoot";

/// A repository's turn to commit and sync. The operating system frees it if the process dies.
#[derive(Debug)]
pub struct Turn {
    _lock: File,
}

impl Turn {
    pub(crate) fn take(git_dir: &Path, patience: Duration) -> Result<Self, Error> {
        let path = git_dir.join("floppy.turn");
        let (file, begun) = (File::create(&path).at("create", &path)?, Instant::now());
        while let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            if begun.elapsed() >= patience {
                return Err(Error::Busy(patience.as_secs()));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Self { _lock: file })
    }
}

impl Holder {
    /// Waits until no other floppy is committing here, as one for another project may be in a store.
    pub fn turn(&self) -> Result<Turn, Error> {
        Turn::take(self.project.git_dir().unwrap_or(self.project.root()), Duration::from_secs(120))
    }

    /// The git operation that is under way here, if any.
    pub fn interruption(&self) -> Option<&'static str> {
        let signs = [
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("MERGE_HEAD", "merge"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
        ];
        let dir = self.project.git_dir()?;
        signs.into_iter().find(|(file, _)| dir.join(file).exists()).map(|(_, operation)| operation)
    }

    /// Commits these files and no others, and gives the hash. If it fails, nothing stays staged by it.
    pub fn commit(&self, message: &str, files: &[&Uncommitted]) -> Result<String, Error> {
        let git = self.git();
        let is_first = git.resolve("HEAD").is_none();
        let untracked =
            || files.iter().filter(|file| file.is_untracked).map(|file| file.path.to_string());
        self.feed(&["update-index", "--add", "-z", "--stdin"], untracked())?;
        let arguments = [
            "commit",
            "--quiet",
            "--only",
            &format!("--message={message}"),
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        if let Err(error) =
            self.feed(&arguments, files.iter().map(|file| literal(file.path.as_str())))
        {
            self.feed(&["update-index", "--force-remove", "-z", "--stdin"], untracked()).ok();
            return Err(error);
        }
        if is_first && self.holding() != Holding::Code {
            git.run(&["config", UNPUSHED_ROOT, "true"])?;
        }
        git.run(&["rev-parse", "HEAD"])
    }

    /// Paths go by standard input, since there may be more of them than a command line holds.
    fn feed(&self, arguments: &[&str], paths: impl Iterator<Item = String>) -> Result<(), Error> {
        let write = || {
            let mut input = tempfile::tempfile()?;
            input.write_all(paths.map(|path| path + "\0").collect::<String>().as_bytes())?;
            input.rewind()?;
            self.git().command(arguments).stdin(input).output()
        };
        crate::git::checked(arguments, write().at("run", Path::new("git"))?).map(drop)
    }
}
