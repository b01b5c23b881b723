//! The memory folder as plain files and folders, for a caller that names paths and not notes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{Location, RelPath, dir_and_parents, parent_dir};

use crate::error::At;
use crate::files::{is_hidden, read_bounded, real_path};
use crate::{Error, Site};

/// Finds, lists and reads any file of a memory, and nothing outside it.
///
/// The only symlinks that it follows out of the memory folder are those of the private and common
/// scopes, even if others are trusted.
#[derive(Debug)]
pub struct Browser<'a> {
    site: &'a Site,
    /// The memory folder and each scope that is kept elsewhere: its path in the memory, and on disk.
    roots: Vec<(String, PathBuf)>,
    /// The user's own files in a folder that an untrusted config names.
    untrusted: BTreeSet<RelPath>,
}

/// Everything below a folder. Each list is in path order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Subtree {
    /// The regular files, with their sizes in bytes.
    pub files: Vec<(RelPath, u64)>,
    /// The folders.
    pub folders: Vec<RelPath>,
    /// Hidden files, symlinks and whatever else is no part of the memory.
    pub passed_over: Vec<RelPath>,
}

impl Site {
    /// A browser for this memory.
    pub fn browser(&self) -> Result<Browser<'_>, Error> {
        let mut roots = vec![(String::new(), self.dir.clone())];
        for scope in self.scope_folders() {
            let location = Location::from(&scope);
            let real = real_path(&self.path_of(&location));
            if self.is_scope_elsewhere(&real) && self.reach(&location).is_ok() {
                roots.push((scope.to_string(), real));
            }
        }
        // Where the scope is linked to a store, the loop has found only that.
        roots.extend(self.common_home.clone().map(|home| (self.common_private(), home)));
        let mut untrusted = BTreeSet::new();
        for (prefix, dir) in roots.iter().filter(|(_, dir)| dir.is_dir()) {
            untrusted.append(&mut self.ignored_below(prefix, dir)?);
        }
        Ok(Browser { site: self, roots, untrusted })
    }

    /// The folders of the private and common scopes, whether or not they exist.
    pub fn scope_folders(&self) -> Vec<RelPath> {
        if self.layout.is_plain() {
            return Vec::new();
        }
        let private = self.config().private_dir();
        let folders = [private, "common", "common/shared", &self.common_private()];
        folders.into_iter().filter_map(|folder| RelPath::new(folder).ok()).collect()
    }

    /// Whether a scope's real folder is in a store or in the main work tree's memory. A link that
    /// came with the clone may lead to the project's code instead.
    fn is_scope_elsewhere(&self, real: &Path) -> bool {
        if real.starts_with(&self.dir) || self.dir.starts_with(real) {
            return false;
        }
        let main_root = self.project.main_root();
        let is_in_project = real.starts_with(self.project.root()) || real.starts_with(main_root);
        !is_in_project
            || real.starts_with(main_root.join(self.config().memory_dir()))
            || self.trust.covers(real)
    }
}

impl Browser<'_> {
    /// The path that `named` has once symlinks are followed. It need not exist.
    ///
    /// It is `None` if that is hidden, is not trusted, or is outside the memory.
    pub fn resolve(&self, named: &RelPath) -> Option<RelPath> {
        let real = real_path(&self.on_disk(named.as_str()));
        let around = self.roots.iter().filter(|(_, dir)| real.starts_with(dir));
        let (prefix, dir) = around.max_by_key(|(_, dir)| dir.as_os_str().len())?;
        let rest = if real == *dir { None } else { Some(RelPath::below(dir, &real)?) };
        let path = RelPath::resolve(prefix, rest.as_ref().map_or("", RelPath::as_str))?;
        if is_hidden(&path) || self.untrusted.contains(&path) {
            return None;
        }
        Some(path)
    }

    /// Whether a regular file is at `path`.
    pub fn is_file(&self, path: &str) -> bool {
        self.on_disk(path).is_file()
    }

    /// Whether a folder is at `path`.
    pub fn is_folder(&self, path: &str) -> bool {
        !self.site.folders_of(path).is_empty() || !self.scopes_in(path).is_empty()
    }

    /// Whether the last part of `path` is a symlink.
    pub fn is_symlink(&self, path: &str) -> bool {
        self.on_disk(path).is_symlink()
    }

    /// The bytes of a regular file, up to the limit for any file.
    pub fn bytes(&self, file: &RelPath) -> Result<Vec<u8>, Error> {
        let path = self.site.reach(&file.into())?;
        match read_bounded(&path) {
            Ok((bytes, _)) => Ok(bytes),
            Err(reason) => Err(Error::Unreadable { path, reason }),
        }
    }

    /// Everything below the folder `dir`, which is `""` for the whole memory. Folders whose name is
    /// in `skipped` are passed over.
    pub fn below(&self, dir: &str, skipped: &[&str]) -> Result<Subtree, Error> {
        let mut found = Subtree::default();
        let mut pending = vec![dir.to_owned()];
        while let Some(dir) = pending.pop() {
            let mut folders = self.scopes_in(&dir);
            for entry in self.entries_in(&dir)? {
                let name = entry.file_name();
                let Some(path) = RelPath::resolve(&dir, &name.to_string_lossy()) else { continue };
                let metadata = entry.metadata().at("read", &entry.path())?;
                let is_part = name.to_str().is_some_and(|name| !name.starts_with('.'))
                    && !self.untrusted.contains(&path);
                if is_part && metadata.is_file() {
                    found.files.push((path, metadata.len()));
                } else if is_part && metadata.is_dir() && !skipped.contains(&path.file_name()) {
                    folders.insert(path);
                } else if !folders.contains(&path) {
                    found.passed_over.push(path);
                }
            }
            pending.extend(folders.iter().map(RelPath::to_string));
            found.folders.extend(folders);
        }
        found.files.sort();
        found.files.dedup_by(|a, b| a.0 == b.0);
        found.folders.sort();
        found.passed_over.sort();
        Ok(found)
    }

    /// Removes the folder `dir` and those below it, as far as they are empty. A plan holds only files.
    pub fn remove_empty_folders(&self, dir: &RelPath) -> Result<(), Error> {
        if !self.is_folder(dir.as_str()) {
            return Ok(());
        }
        let below = self.below(dir.as_str(), &[])?.folders;
        for folder in below.iter().rev().chain([dir]) {
            for path in self.site.folders_of(folder.as_str()) {
                if fs::read_dir(&path).at("list", &path)?.next().is_none() {
                    fs::remove_dir(&path).at("remove", &path)?;
                }
            }
        }
        Ok(())
    }

    fn entries_in(&self, dir: &str) -> Result<Vec<fs::DirEntry>, Error> {
        let mut entries = Vec::new();
        for folder in self.site.folders_of(dir) {
            for entry in fs::read_dir(&folder).at("list", &folder)? {
                entries.push(entry.at("list", &folder)?);
            }
        }
        Ok(entries)
    }

    /// The folders in `dir` that are, or lead to, a scope which is kept elsewhere.
    fn scopes_in(&self, dir: &str) -> BTreeSet<RelPath> {
        let scopes = self.roots.iter().filter(|(_, real)| real.is_dir());
        let folders = scopes.flat_map(|(scope, _)| dir_and_parents(scope));
        let here = folders.filter(|folder| parent_dir(folder) == dir);
        here.filter_map(|folder| RelPath::new(folder).ok()).collect()
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        match RelPath::new(path) {
            Ok(path) => self.site.path_of(&Location::Memory(path)),
            Err(_) => self.site.dir.clone(),
        }
    }
}
