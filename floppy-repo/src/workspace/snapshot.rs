//! A memory at one moment, and what is derived from it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use floppy_gate::Version;
use floppy_index::Tree;
use floppy_model::{Date, File, Location, Memory, RelPath, Text, Unreadable};

use crate::{Entry, Listing, Past, Site};

type LazyTree<'a> = OnceLock<Tree<'a>>;

self_cell::self_cell!(
    /// A memory together with the index tree that borrows from it.
    struct Indexed {
        owner: Memory,
        #[not_covariant]
        dependent: LazyTree,
    }
);

/// A memory and its status files at one moment. Each derived table is built when it is first used.
pub struct Snapshot {
    indexed: Indexed,
    statuses: Vec<(Location, Result<Text, Unreadable>)>,
    cited_by: OnceLock<BTreeMap<RelPath, Vec<RelPath>>>,
    source: Source,
}

enum Source {
    Disk(Arc<Listing>),
    History(Option<Date>),
}

impl Snapshot {
    /// `memory` as it was read from the files of `listing`.
    pub(super) fn of_disk(site: &Site, listing: Arc<Listing>, memory: Memory) -> Self {
        Self::new(memory, site.statuses_outside(), Source::Disk(listing))
    }

    /// The memory as a commit would leave it.
    pub(crate) fn of_commit(
        memory: Memory,
        statuses: Vec<(Location, Result<Text, Unreadable>)>,
    ) -> Self {
        Self::new(memory, statuses, Source::History(None))
    }

    fn new(
        memory: Memory,
        statuses: Vec<(Location, Result<Text, Unreadable>)>,
        source: Source,
    ) -> Self {
        let indexed = Indexed::new(memory, |_| OnceLock::new());
        Self { indexed, statuses, cited_by: OnceLock::new(), source }
    }

    /// The notes, the indexes and the other files.
    pub fn memory(&self) -> &Memory {
        self.indexed.borrow_owner()
    }

    /// The status files that are kept outside the memory folder, the project's first.
    pub fn statuses(&self) -> &[(Location, Result<Text, Unreadable>)] {
        &self.statuses
    }

    /// The text of a status file, wherever it is kept, if it exists and can be read.
    pub fn status(&self, location: &Location) -> Option<&Text> {
        if let Some(path) = location.in_memory() {
            return Some(self.memory().document(path.as_str())?.text());
        }
        let (_, text) = self.statuses.iter().find(|(known, _)| known == location)?;
        text.as_ref().ok()
    }

    /// The memory and the status files together, as a gate compares them.
    pub fn version(&self) -> Version<'_> {
        Version::of(self.memory()).with_statuses(self.statuses())
    }

    /// The indexes, and what they lead to.
    pub fn tree(&self) -> &Tree<'_> {
        self.indexed.with_dependent(|memory, tree| tree.get_or_init(|| Tree::new(memory)))
    }

    /// For each file of the project that is cited, the notes that cite it, in path order.
    pub fn cited_by(&self) -> &BTreeMap<RelPath, Vec<RelPath>> {
        self.cited_by.get_or_init(|| {
            let mut table: BTreeMap<RelPath, Vec<RelPath>> = BTreeMap::new();
            for note in self.memory().notes() {
                for citation in note.citations() {
                    let notes = table.entry(citation.path().clone()).or_default();
                    if notes.last() != Some(note.path()) {
                        notes.push(note.path().clone());
                    }
                }
            }
            table
        })
    }

    /// Whether it was read from git's history, and not from the disk.
    pub fn is_past(&self) -> bool {
        matches!(self.source, Source::History(_))
    }

    /// The day that it looks back to, if it was read from history.
    pub fn date(&self) -> Option<Date> {
        match self.source {
            Source::History(date) => date,
            Source::Disk(_) => None,
        }
    }

    pub(super) fn is_of(&self, listing: &Arc<Listing>) -> bool {
        matches!(&self.source, Source::Disk(own) if Arc::ptr_eq(own, listing))
    }

    /// The file of `entry` as it is here, if it has not changed since.
    pub(super) fn unchanged(&self, entry: &Entry) -> Option<&File> {
        let Source::Disk(listing) = &self.source else { return None };
        if listing.entry(entry.path())?.version()? != entry.version()? {
            return None;
        }
        // A file that could not be opened may open now.
        self.memory().file(entry.path().as_str()).filter(|file| file.unreadable().is_none())
    }
}

impl From<Past> for Snapshot {
    fn from(past: Past) -> Self {
        let statuses = past.statuses.into_iter().map(|(location, text)| (location, Ok(text)));
        Self::new(past.memory, statuses.collect(), Source::History(past.date))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("memory", self.memory())
            .field("statuses", &self.statuses)
            .finish_non_exhaustive()
    }
}
