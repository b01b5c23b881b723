//! A rename that changes only the letter case or the Unicode form of a file's name.
//!
//! On macOS and Windows both names open the one file. Writing the new file and then deleting the
//! old one would leave nothing, so the file is renamed in place and then given its new text. Which
//! name it has is read from its folder's listing. This is done on every kind of disk.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use floppy_model::{Change, Plan, fingerprint, without_case};
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::files::real_path;
use crate::{Error, Site};

/// The other half of such a rename: for the new file the old one, and for the old file the new one.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct OtherSpelling {
    pub(super) path: PathBuf,
    /// The fingerprint of what is there before the write.
    pub(super) before: Option<String>,
}

impl OtherSpelling {
    /// The other half, if `change` is one half of such a rename.
    pub(super) fn of(site: &Site, plan: &Plan, change: &Change) -> Option<Self> {
        let other = match change.moved_from() {
            Some(from) => plan.get(from)?,
            None => plan.destination(change.location())?,
        };
        let own_path = site.path_of(change.location());
        let other_path = site.path_of(other.location());
        let own_name = own_path.file_name()?.to_str()?;
        let other_name = other_path.file_name()?.to_str()?;
        if own_path.parent() != other_path.parent()
            || without_case(own_name) != without_case(other_name)
        {
            return None;
        }
        Some(Self { path: entry_path(&other_path), before: other.before().map(fingerprint) })
    }
}

/// `path` in its real folder. Its own name keeps its spelling, and is not followed if it is a symlink.
pub(super) fn entry_path(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(dir), Some(name)) => real_path(dir).join(name),
        _ => path.to_owned(),
    }
}

/// Whether the folder of `path` lists exactly this name.
pub(super) fn is_listed(path: &Path) -> Result<bool, Error> {
    let Some(dir) = path.parent() else { return Ok(false) };
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        entries => entries.at("read", dir)?,
    };
    for entry in entries {
        if Some(entry.at("read", dir)?.file_name().as_os_str()) == path.file_name() {
            return Ok(true);
        }
    }
    Ok(false)
}
