//! `merge-driver`.

use std::fmt;
use std::path::Path;

use floppy_model::count;
use floppy_repo::{Error, read_text};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// How many conflicts a merge left.
#[derive(Debug, Serialize)]
pub struct Merged {
    path: String,
    conflicts: usize,
}

/// Merges three versions of the file at `name` into the file `ours`, as git asks of a driver.
pub fn merge(
    session: &Session,
    [base, ours, theirs]: [&Path; 3],
    name: Option<&str>,
) -> Result<Merged, Failure> {
    let read = |file: &Path| {
        read_text(&session.environment().cwd.join(file))?.ok_or_else(|| {
            let message = format!("there is no file {}", file.display());
            Failure::usage(message, "git calls this with %O %A %B %P")
        })
    };
    let path = name.map_or_else(|| ours.display().to_string(), str::to_owned);
    let own = read(ours)?;
    let merged = floppy_edit::merge_versions(
        &path,
        read(base)?.as_str(),
        own.as_str(),
        read(theirs)?.as_str(),
    );
    if !session.is_dry_run() {
        let path = session.environment().cwd.join(ours);
        std::fs::write(&path, own.encode(&merged.text)).map_err(|source| Error::Io {
            action: "write",
            path,
            source,
        })?;
    }
    Ok(Merged { path, conflicts: merged.conflicts })
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.failed() {
            writeln!(
                f,
                "{} has {} for a person to settle.",
                self.path,
                count(self.conflicts, "conflict")
            )
        } else {
            Ok(())
        }
    }
}

impl Outcome for Merged {
    fn failed(&self) -> bool {
        self.conflicts > 0
    }
}
