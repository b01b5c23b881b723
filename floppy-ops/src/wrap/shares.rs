//! Gives each session its own share of an index that several have changed.
//!
//! Two agents in one work tree write their pointers to one file. Each commit gets a draft of that
//! file with the pointers to its own notes, and the rest stay uncommitted on disk.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::with_pointers_from;
use floppy_index::Index;
use floppy_model::{ChangeKind, Document, Location, Memory, RelPath, Role, Text};
use floppy_repo::{Site, Watch};

use super::selection::{Candidate, Naming, Selection};

/// The bytes to commit for some files, in place of those on disk.
pub(super) type Drafts = BTreeMap<Location, Vec<u8>>;

/// The memory on disk and as it is committed.
pub(super) struct Versions<'a> {
    pub(super) working: &'a Memory,
    pub(super) committed: &'a Memory,
}

/// Drafts the indexes for the chosen notes. With [`Naming::Loose`] it also chooses those that were not named.
pub(super) fn draft_indexes(site: &Site, versions: &Versions, selection: &mut Selection) -> Drafts {
    let role = |file: &Candidate| Some(site.layout().role(file.change.location.in_memory()?));
    let mut drafts = Drafts::new();
    let has_note = selection.chosen().any(|file| role(file) == Some(Role::Note));
    if selection.naming == Naming::Everything || !has_note {
        return drafts;
    }
    let (mut chosen, mut left) = (BTreeSet::new(), BTreeSet::new());
    left.extend(selection.ignored.iter().filter_map(|file| file.location.in_memory().cloned()));
    let mut indexes = Vec::new();
    for file in selection.files.iter_mut().filter(|file| file.change.watch == Watch::Memory) {
        let Some(path) = file.change.location.in_memory().cloned() else { continue };
        if file.is_chosen { &mut chosen } else { &mut left }.insert(path.clone());
        // A draft is a plain file, which must not take the place of a link.
        if role(file) == Some(Role::Index) && !site.path_of(&file.change.location).is_symlink() {
            indexes.push((path, file));
        }
    }
    // An index that comes or goes with a note needs its own pointer in the one above.
    indexes.sort_by_key(|(path, _)| Reverse(path.as_str().matches('/').count()));
    for (path, file) in indexes {
        let draft = match (file.is_chosen, file.change.kind) {
            (true, _) => versions.without(&path, &left),
            (false, _) if selection.naming != Naming::Loose => continue,
            (false, ChangeKind::Edit) => {
                let Some(draft) = versions.with_only(&path, &chosen) else { continue };
                Some(draft)
            }
            (false, kind) if versions.goes_with(&path, kind, &chosen) => {
                left.remove(&path);
                chosen.insert(path.clone());
                versions.without(&path, &left)
            }
            (false, _) => continue,
        };
        file.is_chosen = draft.is_none() || draft != versions.committed_bytes(&path);
        drafts.extend(draft.map(|bytes| (file.change.location.clone(), bytes)));
    }
    drafts
}

impl Versions<'_> {
    /// The index on disk, with its pointers to the `left` files as they are committed. `None` if that is no change.
    fn without(&self, path: &RelPath, left: &BTreeSet<RelPath>) -> Option<Vec<u8>> {
        let empty = Document::parse(path.clone(), Text::default());
        let old = match self.committed.file(path.as_str()) {
            Some(file) => file.document()?,
            None => &empty,
        };
        let index = Index::new(self.working, self.working.document(path.as_str())?);
        changed(&index, &Index::new(self.committed, old), left)
    }

    /// The committed index, with its pointers to the `chosen` files as they are on disk. `None` if that is no change.
    fn with_only(&self, path: &RelPath, chosen: &BTreeSet<RelPath>) -> Option<Vec<u8>> {
        let old = Index::new(self.committed, self.committed.document(path.as_str())?);
        changed(&old, &Index::new(self.working, self.working.document(path.as_str())?), chosen)
    }

    /// Whether a new index lists one of the `chosen` files, or a removed one listed no others.
    fn goes_with(&self, path: &RelPath, kind: ChangeKind, chosen: &BTreeSet<RelPath>) -> bool {
        let memory = if kind == ChangeKind::Delete { self.committed } else { self.working };
        let Some(document) = memory.document(path.as_str()) else { return false };
        let index = Index::new(memory, document);
        let are_chosen: Vec<bool> = index
            .entries()
            .map(|entry| entry.target().is_some_and(|file| chosen.contains(file)))
            .collect();
        are_chosen.contains(&true) && (kind != ChangeKind::Delete || !are_chosen.contains(&false))
    }

    fn committed_bytes(&self, path: &RelPath) -> Option<Vec<u8>> {
        Some(self.committed.document(path.as_str())?.text().to_bytes())
    }
}

fn changed(index: &Index, other: &Index, files: &BTreeSet<RelPath>) -> Option<Vec<u8>> {
    let text = with_pointers_from(index, other, |target| files.contains(target));
    (text != index.document().as_str()).then(|| index.document().text().encode(&text))
}
