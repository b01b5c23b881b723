//! The one folder of a person's common-private notes, which each of their floppy memories includes.
//!
//! A memory may also have a `common/private` of its own: a folder with notes that were written there,
//! or a link to a store. Both are read as one scope, and of two files with one name the memory's own counts.

use std::path::{Path, PathBuf};

use floppy_model::{Location, RelPath};

use crate::Site;
use crate::files::real_path;

impl Site {
    /// The folder of the common-private scope, as a path in the memory.
    pub(crate) fn common_private(&self) -> String {
        format!("common/{}", self.config().private_dir())
    }

    /// Where a path in the memory is on disk, if the person's folder is left aside.
    pub(crate) fn own_path(&self, path: &str) -> PathBuf {
        let Ok(path) = RelPath::new(path) else { return self.dir.clone() };
        let location = Location::Memory(path);
        let (base, rest) = self.split_in_project(&location);
        if rest.is_empty() { base.to_owned() } else { base.join(rest) }
    }

    pub(crate) fn find_common_home(&self) -> Option<PathBuf> {
        let home = real_path(&self.environment.common_private_dir());
        let own = real_path(&self.own_path(&self.common_private()));
        (own != home && !home.starts_with(&self.dir)).then_some(home)
    }

    /// The person's folder and the rest of `location`, if that is where it is or would be written.
    pub(crate) fn in_common_home<'a>(
        &'a self,
        location: &'a Location,
    ) -> Option<(&'a Path, &'a str)> {
        let path = location.in_memory()?;
        let (home, rest) = self.below_common_home(path.as_str())?;
        let is_own = !rest.is_empty() && self.own_path(path.as_str()).symlink_metadata().is_ok();
        // Until the person's folder has a store, a new note goes to the memory's, so that it is committed.
        let is_for_store =
            self.keeps_common_private_apart() && (rest.is_empty() || !home.join(rest).exists());
        if is_own || is_for_store { None } else { Some((home, rest)) }
    }

    /// The folders on disk that the memory's folder `dir` stands for.
    pub(crate) fn folders_of(&self, dir: &str) -> Vec<PathBuf> {
        let in_home = self.below_common_home(dir).map(|(home, rest)| home.join(rest));
        let mut folders = Vec::from_iter([Some(self.own_path(dir)), in_home].into_iter().flatten());
        folders.retain(|folder| folder.is_dir());
        folders
    }

    fn below_common_home<'a>(&'a self, path: &'a str) -> Option<(&'a Path, &'a str)> {
        let rest = path.strip_prefix("common/")?.strip_prefix(self.config().private_dir())?;
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        Some((self.common_home.as_deref()?, rest))
    }

    /// The person's folder, if it is a store's.
    pub(crate) fn common_home_in_store(&self) -> Option<&Path> {
        self.common_home.as_deref().filter(|home| is_in_store(home))
    }

    /// Whether a file is in the person's folder, and so belongs to no one project.
    pub fn is_for_all_projects(&self, location: &Location) -> bool {
        let home = real_path(&self.environment.common_private_dir());
        real_path(&self.path_of(location)).starts_with(home)
    }

    /// Whether other projects lack the common-private notes that are written here, as they go to a store.
    pub fn keeps_common_private_apart(&self) -> bool {
        let own = self.own_path(&self.common_private());
        let is_store = |real: PathBuf| is_in_store(&real) && !real.starts_with(self.project.root());
        let has_no_own_store = self.common_home.as_deref().is_some_and(|home| !is_in_store(home));
        has_no_own_store && own.is_symlink() && is_store(real_path(&own))
    }
}

/// Whether a real folder is that of a store's common-private notes.
fn is_in_store(dir: &Path) -> bool {
    let is_clone = |top: &Path| top.join(".git").is_dir();
    dir.ends_with("private/common") && dir.ancestors().nth(2).is_some_and(is_clone)
}
