//! What a file is besides its bytes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Whether a file is a symlink, who owns it and who may use it. Only Unix has the last two.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Traits {
    /// Where it leads, if it is a symlink.
    pub(super) link: Option<PathBuf>,
    pub(super) mode: Option<u32>,
    /// The user and the group.
    owner: Option<(u32, u32)>,
    /// The modes of the folders above it that go with it once they are empty, the nearest first.
    folder_modes: Vec<Option<u32>>,
}

impl Traits {
    /// Those of the file at `path`, and of `folders` folders above it.
    pub(super) fn of(path: &Path, folders: usize) -> Self {
        let access = access_of(path);
        let folders = path.ancestors().skip(1).take(folders);
        Self {
            link: fs::read_link(path).ok(),
            mode: access.map(|(mode, _)| mode),
            owner: access.map(|(_, owner)| owner),
            folder_modes: folders.map(|folder| access_of(folder).map(|(mode, _)| mode)).collect(),
        }
    }

    /// Makes the folders of `path` that are missing, as they were if that is known.
    pub(super) fn create_folders(&self, path: &Path) -> io::Result<()> {
        let missing: Vec<&Path> =
            path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        if let Some(nearest) = missing.first() {
            fs::create_dir_all(nearest)?;
        }
        for (folder, mode) in missing.into_iter().zip(&self.folder_modes) {
            if let Some(mode) = mode {
                set_access(&File::open(folder)?, *mode, self.owner)?;
            }
        }
        Ok(())
    }

    /// Gives them to a new file.
    pub(super) fn apply(&self, file: &File) -> io::Result<()> {
        match self.mode {
            Some(mode) => set_access(file, mode, self.owner),
            None => Ok(()),
        }
    }
}

#[cfg(unix)]
fn access_of(path: &Path) -> Option<(u32, (u32, u32))> {
    use std::os::unix::fs::MetadataExt;
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.mode() & 0o7777, (metadata.uid(), metadata.gid())))
}

#[cfg(not(unix))]
fn access_of(_: &Path) -> Option<(u32, (u32, u32))> {
    None
}

#[cfg(unix)]
fn set_access(file: &File, mode: u32, owner: Option<(u32, u32)>) -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, fchown};
    if let Some((user, group)) = owner {
        // Only root may give a file away, and anyone may keep a group that they are in.
        fchown(file, Some(user), Some(group)).or_else(|_| fchown(file, None, Some(group))).ok();
    }
    file.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn set_access(_: &File, _: u32, _: Option<(u32, u32)>) -> io::Result<()> {
    Ok(())
}

pub(super) fn create_symlink(link: &Path, target: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(target, link);
}
