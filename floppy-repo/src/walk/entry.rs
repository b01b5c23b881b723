//! A file that was listed and not yet read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use floppy_model::{File, Layout, ROUTER_FILE, RelPath, Role, Unreadable};

use super::stamp::Stamp;
use crate::files::read_bounded;

/// A file that was listed and not yet read.
#[derive(Clone, Debug)]
pub struct Entry {
    path: RelPath,
    dir: Arc<Path>,
    stamp: Option<Stamp>,
    version: Option<u64>,
    fault: Option<Unreadable>,
    /// What git has, if the file is not checked out.
    tracked: Option<Arc<[u8]>>,
}

impl Entry {
    /// Its path in the memory.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// Its stamp, if stamps were asked for and it is a markdown file that can be opened.
    pub fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }

    /// A number that changes whenever its content does, for a cache to go by.
    ///
    /// It is `None` if only the content can tell, as with a file that was written a moment ago.
    pub fn version(&self) -> Option<u64> {
        self.version
    }

    /// Reads it, whatever kind of file it is.
    pub fn bytes(&self) -> Result<Vec<u8>, Unreadable> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        match &self.tracked {
            Some(bytes) => Ok(bytes.to_vec()),
            None => read_bounded(&self.on_disk()).map(|(bytes, _)| bytes),
        }
    }

    /// Reads and parses it.
    pub fn parse(self, layout: &Layout) -> File {
        self.read(layout)
    }

    /// As [`Entry::parse`], keeping the entry.
    pub fn read(&self, layout: &Layout) -> File {
        let is_asset = self.fault.is_none() && layout.role(&self.path) == Role::Asset;
        let bytes = if is_asset { Ok(Vec::new()) } else { self.bytes() };
        File::parse(layout, self.path.clone(), bytes)
    }

    /// As [`Entry::read`], taking its stamp on the way. That costs less than a stamp of its own.
    pub(super) fn read_and_stamp(&mut self, layout: &Layout, now: i128) -> File {
        if self.fault.is_some() || self.tracked.is_some() || !self.path.is_markdown() {
            return self.read(layout);
        }
        let bytes = read_bounded(&self.on_disk()).map(|(bytes, metadata)| {
            self.set_stamp(Stamp::of(&metadata), now);
            bytes
        });
        File::parse(layout, self.path.clone(), bytes)
    }

    pub(super) fn new(path: RelPath, dir: Arc<Path>) -> Self {
        Self { path, dir, stamp: None, version: None, fault: None, tracked: None }
    }

    /// Stands for a folder whose files cannot be listed.
    pub(super) fn of_folder(prefix: &str, dir: &Path, fault: Unreadable) -> Self {
        let path = RelPath::new(prefix).unwrap_or_else(|_| RelPath::fixed(ROUTER_FILE));
        Self { fault: Some(fault), ..Self::new(path, dir.into()) }
    }

    pub(super) fn on_disk(&self) -> PathBuf {
        let name = self.path.file_name();
        let mut path = PathBuf::with_capacity(self.dir.as_os_str().len() + 1 + name.len());
        path.push(&self.dir);
        path.push(name);
        path
    }

    /// Gives it the stamp that it has in a walk that began at `now`.
    pub(super) fn set_stamp(&mut self, stamp: Stamp, now: i128) {
        self.stamp = Some(stamp);
        self.version = stamp.version(now);
    }

    pub(super) fn tracked(self, bytes: Vec<u8>) -> Self {
        Self { tracked: Some(bytes.into()), ..self }
    }

    pub(super) fn faulty(self, reason: impl Into<String>) -> Self {
        Self { fault: Some(Unreadable::Access(reason.into())), ..self }
    }
}
