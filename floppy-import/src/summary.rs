//! What an import did.

use floppy_model::RelPath;
use serde::Serialize;

use crate::Skipped;

/// One note of the source, and where it is in the memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// What the source calls it.
    pub source: String,
    /// The note.
    pub path: RelPath,
    /// Whether it is in the private scope.
    pub private: bool,
}

/// What became of everything in a source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The new notes.
    pub imported: Vec<Imported>,
    /// Those that were given the source's newer text.
    pub updated: Vec<Imported>,
    /// Those that have changed in the source, and were left as they are.
    pub changed: Vec<Imported>,
    /// How many were imported before.
    pub unchanged: usize,
    /// What was left out.
    pub skipped: Vec<Skipped>,
    /// The links that led nowhere and are now plain text. Each `reason` is the link's target.
    pub dead_links: Vec<Skipped>,
    /// What was done to `quota.lock`.
    pub quota: Vec<String>,
    /// The slugs of the notes that are pinned, as their source always loaded them.
    pub pinned: Vec<String>,
    /// The slugs of those that would be, if the ceiling on pins had room.
    pub unpinned: Vec<String>,
    /// The rules that the source loaded at every start, and that the router now states.
    pub rules: Vec<String>,
    /// Those for which the router had no room. Each `source` is the note, and each `reason` the rule.
    pub rules_left_out: Vec<Skipped>,
    /// The notes whose pointers loaded at every start, and are now in the index of a half.
    pub pointers_not_loaded: Vec<String>,
    /// The sections and files whose whole text loaded at every start, and is now in a note.
    pub texts_not_loaded: Vec<String>,
    /// The files that were copied, since a note links to them.
    pub attachments: Vec<RelPath>,
}

impl Summary {
    pub(crate) fn written(&self) -> impl Iterator<Item = &RelPath> {
        self.imported.iter().chain(&self.updated).map(|entry| &entry.path)
    }
}
