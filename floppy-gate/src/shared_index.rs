//! Gives each session its own share of an index that several have changed.
//!
//! Two agents in one work tree write their pointers to one file. Each commit gets a draft of that
//! file with the pointers to its own notes, and the rest stay uncommitted on disk.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::with_pointers_from;
use floppy_index::Index;
use floppy_model::{ChangeKind, Document, Memory, RelPath, Role, Text};

/// A file of the memory that differs from `HEAD`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFile {
    /// Its path.
    pub path: RelPath,
    /// What happened to it.
    pub kind: ChangeKind,
    /// Whether it goes into the commit.
    pub is_chosen: bool,
    /// Whether it is a symlink. A draft is a plain file, which must not take the place of one.
    pub is_symlink: bool,
}

impl ChangedFile {
    /// A regular file.
    pub fn new(path: RelPath, kind: ChangeKind, is_chosen: bool) -> Self {
        Self { path, kind, is_chosen, is_symlink: false }
    }
}

/// Drafts the indexes of one commit.
#[derive(Clone, Copy, Debug)]
pub struct IndexDrafts<'a> {
    on_disk: &'a Memory,
    committed: &'a Memory,
    adds_indexes: bool,
}

impl<'a> IndexDrafts<'a> {
    /// For a commit that may change only the indexes that were chosen.
    pub fn new(on_disk: &'a Memory, committed: &'a Memory) -> Self {
        Self { on_disk, committed, adds_indexes: false }
    }

    /// The same, also choosing each index that has a pointer to a chosen note.
    pub fn adding_indexes(self) -> Self {
        Self { adds_indexes: true, ..self }
    }

    /// The bytes to commit for some indexes, in place of those on disk.
    ///
    /// It updates which of `files` are chosen. `ignored` are the files that git would never commit.
    pub fn draft(
        &self,
        files: &mut [ChangedFile],
        ignored: &[&RelPath],
    ) -> BTreeMap<RelPath, Vec<u8>> {
        let layout = self.on_disk.layout();
        let mut drafts = BTreeMap::new();
        if !files.iter().any(|file| file.is_chosen && layout.role(&file.path) == Role::Note) {
            return drafts;
        }
        let mut chosen = BTreeSet::new();
        let mut left_out: BTreeSet<RelPath> = ignored.iter().copied().cloned().collect();
        let mut indexes = Vec::new();
        for file in files {
            if file.is_chosen {
                chosen.insert(file.path.clone());
            } else {
                left_out.insert(file.path.clone());
            }
            if layout.role(&file.path) == Role::Index && !file.is_symlink {
                indexes.push(file);
            }
        }
        // An index that comes or goes with a note needs its own pointer in the one above.
        indexes.sort_by_key(|index| Reverse(index.path.depth()));
        for index in indexes {
            let draft = if index.is_chosen {
                self.without(&index.path, &left_out)
            } else if !self.adds_indexes {
                continue;
            } else if index.kind == ChangeKind::Edit {
                let Some(draft) = self.with_only(&index.path, &chosen) else { continue };
                Some(draft)
            } else if self.goes_with(index, &chosen) {
                left_out.remove(&index.path);
                chosen.insert(index.path.clone());
                self.without(&index.path, &left_out)
            } else {
                continue;
            };
            index.is_chosen = draft.is_none() || draft != self.committed_bytes(&index.path);
            if let Some(bytes) = draft {
                drafts.insert(index.path.clone(), bytes);
            }
        }
        drafts
    }

    /// The index on disk, with its pointers to `left_out` as they are committed. `None` if that is no change.
    fn without(&self, path: &RelPath, left_out: &BTreeSet<RelPath>) -> Option<Vec<u8>> {
        let empty = Document::parse(path.clone(), Text::default());
        let old = match self.committed.file(path.as_str()) {
            Some(file) => file.document()?,
            None => &empty,
        };
        let new = Index::new(self.on_disk, self.on_disk.document(path.as_str())?);
        blend(&new, &Index::new(self.committed, old), left_out)
    }

    /// The committed index, with its pointers to `chosen` as they are on disk. `None` if that is no change.
    fn with_only(&self, path: &RelPath, chosen: &BTreeSet<RelPath>) -> Option<Vec<u8>> {
        let old = Index::new(self.committed, self.committed.document(path.as_str())?);
        let new = Index::new(self.on_disk, self.on_disk.document(path.as_str())?);
        blend(&old, &new, chosen)
    }

    /// Whether a new index lists one of the `chosen` files, or a removed one listed only such files.
    fn goes_with(&self, file: &ChangedFile, chosen: &BTreeSet<RelPath>) -> bool {
        let is_removed = file.kind == ChangeKind::Delete;
        let memory = if is_removed { self.committed } else { self.on_disk };
        let Some(document) = memory.document(file.path.as_str()) else { return false };
        let mut lists_chosen = false;
        let mut lists_other = false;
        for entry in Index::new(memory, document).entries() {
            if entry.target().is_some_and(|target| chosen.contains(target)) {
                lists_chosen = true;
            } else {
                lists_other = true;
            }
        }
        lists_chosen && !(is_removed && lists_other)
    }

    fn committed_bytes(&self, path: &RelPath) -> Option<Vec<u8>> {
        Some(self.committed.document(path.as_str())?.text().to_bytes())
    }
}

/// The bytes of `index` with its pointers to `files` taken from `other`, unless that is no change.
fn blend(index: &Index, other: &Index, files: &BTreeSet<RelPath>) -> Option<Vec<u8>> {
    let text = with_pointers_from(index, other, |target| files.contains(target));
    if text == index.document().as_str() {
        return None;
    }
    Some(index.document().text().encode(&text))
}
