//! Moves the notes of a real folder into the store that is to take its place.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{Location, Plan, RelPath};

use crate::error::At;
use crate::files::files_below;
use crate::{Error, Store};

/// The files in a folder that a store's link would hide.
#[derive(Clone, Debug)]
pub struct LocalFiles {
    dir: PathBuf,
    paths: Vec<RelPath>,
    /// Whether they are about any project.
    are_common: bool,
}

/// What a migration does with one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Migrated {
    /// It moves to the store.
    Moved,
    /// The store has the same bytes, so only the local copy goes.
    Identical,
    /// The store has other bytes, so the plan must not be applied.
    Conflict,
}

impl LocalFiles {
    /// The regular files below `dir`. A symlink, which is how a wired store looks, has none.
    pub fn below(dir: &Path) -> Self {
        let paths = if dir.is_symlink() { Vec::new() } else { files_below(dir) };
        Self { dir: dir.to_owned(), paths, are_common: false }
    }

    /// As [`LocalFiles::below`], for files that go to the store's [common folder](Store::common_dir).
    pub fn common_below(dir: &Path) -> Self {
        Self { are_common: true, ..Self::below(dir) }
    }

    /// No file, for a folder that is not the project's to move.
    pub fn none(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), paths: Vec::new(), are_common: false }
    }

    /// The folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Whether they are about any project.
    pub fn are_common(&self) -> bool {
        self.are_common
    }

    /// Their paths below the folder, in order.
    pub fn paths(&self) -> &[RelPath] {
        &self.paths
    }

    /// Adds their move into `store` to `plan`, and says what that does with each of [`LocalFiles::paths`].
    pub fn add_move(&self, store: &Store, plan: &mut Plan) -> Result<Vec<Migrated>, Error> {
        let target = if self.are_common { store.common_dir() } else { store.scope_dir() };
        let mut outcomes = Vec::new();
        for path in &self.paths {
            let from = self.dir.join(path.as_str());
            let to = target.join(path.as_str());
            let bytes = fs::read(&from).at("read", &from)?;
            let planned = plan.get(&Location::Outside(to.clone())).and_then(|it| it.after());
            let outcome = match planned.map(<[u8]>::to_vec).or_else(|| fs::read(&to).ok()) {
                Some(there) if there == bytes => Migrated::Identical,
                Some(_) => Migrated::Conflict,
                None => {
                    plan.change(Location::Outside(to), None, Some(bytes.clone()));
                    Migrated::Moved
                }
            };
            plan.change(Location::Outside(from), Some(bytes), None);
            outcomes.push(outcome);
        }
        Ok(outcomes)
    }

    /// Removes the folder as far as it holds nothing, so that a link can take its place.
    pub fn remove_empty_folders(&self) {
        if !self.dir.is_symlink() {
            remove_empty(&self.dir);
        }
    }
}

fn remove_empty(dir: &Path) {
    for entry in dir.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_empty(&entry.path());
        }
    }
    // This fails for a folder that still holds a file, which is to stay.
    fs::remove_dir(dir).ok();
}
