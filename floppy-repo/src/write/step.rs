//! One file's part in a write. Each action can be repeated after a crash.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use floppy_model::{Change, Location, Plan, fingerprint};
use serde::{Deserialize, Serialize};

use super::patch::Patch;
use super::respelling::{OtherSpelling, entry_path, is_listed};
use super::traits::{Traits, create_symlink};
use crate::error::{At, CHANGE_READ_ONLY};
use crate::files::{real_path, remove_if_there};
use crate::{Error, Site, fault};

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
    /// What a deleted file was, for `undo`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) was: Option<Traits>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other_spelling: Option<OtherSpelling>,
    #[serde(default)]
    pub(super) origin: Origin,
    #[serde(skip)]
    pub(super) becomes: Traits,
}

/// What a step is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Origin {
    /// A plan. A symlink stands for the file that it leads to.
    #[default]
    Plan,
    /// A pull. A symlink is a file like any other, and git keeps the new version.
    Pull,
    /// The marker which says that every other file of a pull is in place.
    PullMarker,
}

/// How putting a file in place went.
pub(super) enum Finish {
    Done,
    /// The file is not as the write meant it to be, for this reason.
    Missed(String),
}

/// A file that a pull replaces by a copy of another, or removes.
#[derive(Debug)]
pub(crate) struct Replacement {
    pub(crate) target: PathBuf,
    /// How many of the folders above it are in the work tree.
    pub(crate) depth: usize,
    /// What [`observe`] gave for it.
    pub(crate) before: Option<String>,
    pub(crate) source: Option<PathBuf>,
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
        let path = site.path_of(location);
        let real = site.reach(location)?;
        let other_spelling = OtherSpelling::of(site, plan, change);
        let found = if other_spelling.is_some() { listed_content(&path)? } else { content(&real)? };
        if found.as_deref() != change.before() {
            return Err(Error::Stale(location.clone()));
        }
        let source = match change.moved_from() {
            Some(from) => real_path(&site.path_of(from)),
            None => real.clone(),
        };
        if fs::metadata(&source).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::from(ErrorKind::PermissionDenied)).at(CHANGE_READ_ONLY, &real);
        }
        // An edit goes through a symlink. A deletion removes the link, and not what it leads to.
        let is_deletion = change.after().is_none();
        let target = if is_deletion || other_spelling.is_some() { entry_path(&path) } else { real };
        let own_dirs = path.ancestors().skip(1).take(site.split(location).1.matches('/').count());
        let own_dirs = own_dirs.take_while(|dir| !dir.is_symlink()).count();
        let moved = if is_deletion { plan.destination(location) } else { None };
        let new = moved.unwrap_or(change).after().unwrap_or_default();
        Ok(Self {
            location: location.clone(),
            staged: staged_path(&target, id, number),
            before: change.before().map(fingerprint),
            after: change.after().map(fingerprint),
            moved_to: moved.map(|moved| moved.location().clone()),
            back: change.before().map(|old| Patch::back(new, old)).unwrap_or_default(),
            was: is_deletion.then(|| Traits::of(&target, own_dirs)),
            other_spelling,
            origin: Origin::Plan,
            becomes: Traits::of(&source, 0),
            own_dirs,
            target,
        })
    }

    pub(super) fn replacing(
        file: &Replacement,
        origin: Origin,
        id: u64,
        number: usize,
    ) -> Result<Self, Error> {
        const EXECUTABLE: u32 = 0o100;
        let mut becomes = Traits::default();
        let mut after = None;
        if let Some(source) = &file.source {
            after = observe(source)?;
            becomes = Traits::of(source, 0);
            // Git knows only whether a file is executable, so the rest stays as the user set it.
            let old = Traits::of(&file.target, 0);
            let is_executable = |traits: &Traits| traits.mode.map(|mode| mode & EXECUTABLE);
            if old.link.is_none()
                && becomes.link.is_none()
                && is_executable(&old) == is_executable(&becomes)
            {
                becomes = old;
            }
        }
        Ok(Self {
            location: Location::Outside(file.target.clone()),
            target: file.target.clone(),
            staged: staged_path(&file.target, id, number),
            own_dirs: file.depth,
            before: file.before.clone(),
            moved_to: None,
            back: Patch::default(),
            was: None,
            other_spelling: None,
            after,
            origin,
            becomes,
        })
    }

    /// Writes the new file beside the target. For a deletion this only proves that the folder can be changed.
    pub(super) fn stage(&self, bytes: &[u8]) -> Result<(), Error> {
        let write = || {
            self.require_replaceable()?;
            if self.after.is_none() {
                File::create_new(&self.staged)?;
                return fs::remove_file(&self.staged);
            }
            self.becomes.create_folders(&self.target)?;
            if let Some(link) = &self.becomes.link {
                return create_symlink(&self.staged, link);
            }
            let mut file = File::create_new(&self.staged)?;
            self.becomes.apply(&file)?;
            fault::point()?;
            file.write_all(bytes)?;
            file.sync_all()
        };
        write().at(if self.after.is_some() { "write" } else { "remove" }, &self.target)
    }

    /// A file that is immutable or append-only cannot be renamed over or removed, even by root.
    fn require_replaceable(&self) -> io::Result<()> {
        const OPERATION_NOT_PERMITTED: i32 = 1;
        if cfg!(unix)
            && self.before.is_some()
            && !self.target.is_symlink()
            && let Err(error) = File::options().write(true).open(&self.target)
            && error.raw_os_error() == Some(OPERATION_NOT_PERMITTED)
        {
            return Err(error);
        }
        Ok(())
    }

    /// Checks once more that the file is as it was, with every other file of the write staged.
    pub(super) fn require_unchanged(&self) -> Result<(), Error> {
        if self.is_untouched()? { Ok(()) } else { Err(Error::Stale(self.location.clone())) }
    }

    pub(super) fn unstage(&self) -> Result<(), Error> {
        // Where nothing can be changed, removing what is not there fails too.
        if self.is_staged() {
            remove_if_there(&self.staged)?;
        }
        self.remove_empty_dirs();
        Ok(())
    }

    pub(super) fn is_staged(&self) -> bool {
        self.staged.symlink_metadata().is_ok()
    }

    /// Whether the file is still as it was before the write.
    pub(super) fn is_untouched(&self) -> Result<bool, Error> {
        Ok(self.current()? == self.before)
    }

    /// Puts the change in place. If something else changed the file, keeps both and says so.
    pub(super) fn finish(&self, id: u64) -> Result<Finish, Error> {
        fault::point().at("write", &self.target)?;
        let current = self.current()?;
        let shown = self.target.display();
        let mut is_expected = current == self.before || current == self.after;
        if let Some(old) = &self.other_spelling
            && self.is_staged()
        {
            is_expected = self.take_new_name(old)?;
        }
        if self.after.is_none() {
            if !is_expected {
                return Ok(Finish::Missed(format!(
                    "{shown} changed meanwhile, so it was not deleted"
                )));
            }
            // Once a file has its new spelling, the old one may still open it.
            if current.is_some() || self.other_spelling.is_none() {
                remove_if_there(&self.target)?;
            }
            self.remove_empty_dirs();
        } else if !self.is_staged() {
            // A file that is neither version was put in place, and has been edited since.
            let was_edited = current.is_some() && !is_expected && self.before.is_some();
            if current != self.after && !was_edited {
                return Ok(Finish::Missed(format!(
                    "the new version of {shown} was removed before it was in place"
                )));
            }
        } else if is_expected {
            fs::rename(&self.staged, &self.target).at("write", &self.target)?;
        } else if self.origin == Origin::Plan {
            let aside = self.target.with_added_extension(format!("floppy-{id}"));
            fs::rename(&self.staged, &aside).at("write", &aside)?;
            return Ok(Finish::Missed(format!(
                "{shown} changed meanwhile and was kept; floppy's version is {}",
                aside.display()
            )));
        } else {
            self.unstage()?;
            return Ok(Finish::Missed(format!("{shown} changed meanwhile and was kept")));
        }
        Ok(Finish::Done)
    }

    /// Renames the `old` file to the target. Gives `false` if either is not as the write left it.
    fn take_new_name(&self, old: &OtherSpelling) -> Result<bool, Error> {
        let at_old_name = listed_content(&old.path)?.as_deref().map(fingerprint);
        let at_new_name = self.current()?;
        if at_old_name.is_none() {
            // An interrupted write may have come this far.
            return Ok(at_new_name.is_none() || at_new_name == old.before);
        }
        if at_old_name != old.before || at_new_name.is_some() {
            return Ok(false);
        }
        fs::rename(&old.path, &self.target).at("rename", &old.path)?;
        fault::point().at("write", &self.target)?;
        Ok(true)
    }

    /// What the file holds now. `None` means no file.
    pub(super) fn content(&self) -> Result<Option<Vec<u8>>, Error> {
        if self.other_spelling.is_some() {
            listed_content(&self.target)
        } else {
            content(&self.target)
        }
    }

    /// Whether the file has exactly its new content.
    pub(super) fn is_in_place(&self) -> Result<bool, Error> {
        Ok(self.current()? == self.after)
    }

    /// The folders whose entries it changes.
    pub(super) fn changed_dirs(&self) -> impl Iterator<Item = &Path> {
        let is_edit = self.before.is_some() && self.after.is_some();
        self.target.ancestors().skip(1).take(if is_edit { 1 } else { self.own_dirs + 1 })
    }

    fn current(&self) -> Result<Option<String>, Error> {
        match self.origin {
            Origin::Plan => Ok(self.content()?.as_deref().map(fingerprint)),
            Origin::Pull | Origin::PullMarker => observe(&self.target),
        }
    }

    fn remove_empty_dirs(&self) {
        self.target.ancestors().skip(1).take(self.own_dirs).all(|dir| fs::remove_dir(dir).is_ok());
    }
}

fn staged_path(target: &Path, id: u64, number: usize) -> PathBuf {
    target.with_file_name(format!(".floppy-{}-{id}-{number}.tmp", std::process::id()))
}

/// The fingerprint of what is at `path`, without following a symlink. `None` means no file.
pub(crate) fn observe(path: &Path) -> Result<Option<String>, Error> {
    match fs::read_link(path) {
        Ok(link) => Ok(Some(format!("link {}", fingerprint(link.as_os_str().as_encoded_bytes())))),
        Err(_) => Ok(content(path)?.as_deref().map(fingerprint)),
    }
}

/// The content of the file that has exactly this name, even on a disk that ignores case.
fn listed_content(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    if is_listed(path)? { content(path) } else { Ok(None) }
}

fn content(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => {
            Err(io::Error::other("it is not a regular file")).at("write", path)
        }
        _ => fs::read(path).map(Some).at("read", path),
    }
}
