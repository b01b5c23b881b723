//! One file's part in a write. Each action can be repeated after a crash.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use floppy_model::{Change, Location, Plan, fingerprint};
use serde::{Deserialize, Serialize};

use super::fault;
use super::patch::Patch;
use crate::error::At;
use crate::files::real_path;
use crate::{Error, Site};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) location: Location,
    pub(super) target: PathBuf,
    staged: PathBuf,
    /// How many folders above the target go with it once they are empty.
    own_dirs: usize,
    /// The fingerprints of the content. `None` means no file.
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
    /// Where a deleted file's content went. [`Step::back`] starts from the content there.
    pub(super) moved_to: Option<Location>,
    pub(super) back: Patch,
    #[serde(skip)]
    permissions: Option<Permissions>,
}

impl Step {
    /// Checks that the file is as `change` expects.
    pub(super) fn prepare(
        site: &Site,
        plan: &Plan,
        change: &Change,
        id: u64,
        number: usize,
    ) -> Result<Self, Error> {
        let location = change.location();
        let (path, real) = (site.path_of(location), site.reach(location)?);
        if content(&real)?.as_deref() != change.before() {
            return Err(Error::Stale(location.clone()));
        }
        let source = change.moved_from().map_or(real.clone(), |from| site.path_of(from));
        let permissions = fs::metadata(source).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::from(ErrorKind::PermissionDenied))
                .at("change the read-only file", &real);
        }
        // An edit goes through a symlink. A deletion removes the link, and not what it leads to.
        let target = match (change.after(), path.parent().zip(path.file_name())) {
            (None, Some((dir, name))) => real_path(dir).join(name),
            _ => real,
        };
        let own_dirs = path.ancestors().skip(1).take(site.split(location).1.matches('/').count());
        let moved = plan.destination(location).filter(|_| change.after().is_none());
        let new = moved.unwrap_or(change).after().unwrap_or_default();
        Ok(Self {
            location: location.clone(),
            staged: target
                .with_file_name(format!(".floppy-{}-{id}-{number}.tmp", std::process::id())),
            own_dirs: own_dirs.take_while(|dir| !dir.is_symlink()).count(),
            before: change.before().map(fingerprint),
            after: change.after().map(fingerprint),
            moved_to: moved.map(|moved| moved.location().clone()),
            back: change.before().map(|old| Patch::back(new, old)).unwrap_or_default(),
            target,
            permissions,
        })
    }

    pub(super) fn stage(&self, bytes: Option<&[u8]>) -> Result<(), Error> {
        let (Some(bytes), Some(dir)) = (bytes, self.target.parent()) else { return Ok(()) };
        let write = || {
            fs::create_dir_all(dir)?;
            let mut file = File::create_new(&self.staged)?;
            if let Some(permissions) = &self.permissions {
                file.set_permissions(permissions.clone())?;
            }
            fault::point()?;
            file.write_all(bytes)?;
            file.sync_all()
        };
        write().at("write", &self.target)
    }

    pub(super) fn unstage(&self) -> Result<(), Error> {
        remove_if_there(&self.staged)?;
        self.remove_empty_dirs();
        Ok(())
    }

    /// Puts the change in place. If something else changed the file, keeps both and says so.
    pub(super) fn finish(&self, id: u64) -> Result<Option<String>, Error> {
        fault::point().at("write", &self.target)?;
        let current = content(&self.target)?.as_deref().map(fingerprint);
        let shown = self.target.display();
        if self.after.is_none() {
            if current.is_some() && current != self.before {
                return Ok(Some(format!("{shown} changed meanwhile, so it was not deleted")));
            }
            remove_if_there(&self.target)?;
            self.remove_empty_dirs();
        } else if self.staged.exists() {
            if current != self.before && current != self.after {
                let aside = self.target.with_added_extension(format!("floppy-{id}"));
                fs::rename(&self.staged, &aside).at("write", &aside)?;
                return Ok(Some(format!(
                    "{shown} changed meanwhile and was kept; floppy's version is {}",
                    aside.display()
                )));
            }
            fs::rename(&self.staged, &self.target).at("write", &self.target)?;
        }
        Ok(None)
    }

    /// The folders whose entries it changes.
    pub(super) fn changed_dirs(&self) -> impl Iterator<Item = &Path> {
        let is_edit = self.before.is_some() && self.after.is_some();
        self.target.ancestors().skip(1).take(if is_edit { 1 } else { self.own_dirs + 1 })
    }

    fn remove_empty_dirs(&self) {
        self.target.ancestors().skip(1).take(self.own_dirs).all(|dir| fs::remove_dir(dir).is_ok());
    }
}

pub(super) fn content(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => {
            Err(io::Error::other("it is not a regular file")).at("write", path)
        }
        _ => fs::read(path).map(Some).at("read", path),
    }
}

pub(super) fn remove_if_there(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(error).at("remove", path)
        }
        _ => Ok(()),
    }
}
