//! One floppy at a time commits and syncs in a work tree.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::error::At;
use crate::{Error, Holder};

/// A repository's turn to commit and sync. The operating system frees it if the process dies.
#[derive(Debug)]
pub struct Turn {
    _lock: File,
}

impl Turn {
    pub(crate) fn take(git_dir: &Path, patience: Duration) -> Result<Self, Error> {
        let path = git_dir.join("floppy.turn");
        let file = File::create(&path).at("create", &path).map_err(Error::blame_git_dir)?;
        let begun = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _lock: file }),
                Err(TryLockError::Error(error)) => return Err(error).at("lock", &path),
                Err(TryLockError::WouldBlock) if begun.elapsed() >= patience => {
                    return Err(Error::Busy(patience.as_secs()));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }
}

impl Holder {
    /// Waits until no other floppy is committing here, as one for another project may be in a store.
    pub fn turn(&self) -> Result<Turn, Error> {
        Turn::take(self.git_dir(), Duration::from_secs(120))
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
}
