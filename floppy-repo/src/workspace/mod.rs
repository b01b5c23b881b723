//! The one owner of a loaded memory.

mod snapshot;
mod wanted;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use floppy_model::{Note, Plan, RelPath};
pub use snapshot::Snapshot;
pub use wanted::Wanted;

use crate::{Applied, Entry, Error, Listing, Reversal, Site, Writer};

/// A memory on disk, walked once and read at most once.
///
/// The walk and the snapshot are made when they are first asked for, and then kept until
/// [`Workspace::refresh`]. To change the memory, take [`Workspace::lock`] and plan on the
/// snapshot that it gives.
///
/// ```
/// use floppy_repo::{Environment, Site, Workspace};
///
/// let notes = tempfile::tempdir()?;
/// let environment = Environment::new(notes.path(), notes.path());
/// let workspace = Workspace::new(Site::folder(&environment, notes.path())?);
/// assert_eq!(workspace.snapshot().memory().notes().count(), 0);
///
/// std::fs::write(notes.path().join("vpn.md"), "The VPN drops idle connections.\n")?;
/// assert_eq!(workspace.snapshot().memory().notes().count(), 0);
/// workspace.refresh();
/// assert_eq!(workspace.snapshot().memory().notes().count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Workspace {
    site: Site,
    loaded: Mutex<Loaded>,
}

#[derive(Clone, Debug, Default)]
struct Loaded {
    listing: Option<Arc<Listing>>,
    /// It outlives its listing, so that the next one can take over the files that have not changed.
    snapshot: Option<Arc<Snapshot>>,
}

impl Workspace {
    /// A workspace that has read nothing yet.
    pub fn new(site: Site) -> Self {
        Self { site, loaded: Mutex::default() }
    }

    /// The memory's folder, config and project.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// The memory's files and their stamps. No file is read for it.
    pub fn listing(&self) -> Arc<Listing> {
        if let Some(listing) = &self.loaded().listing {
            return Arc::clone(listing);
        }
        // The mutex is not held meanwhile, since a waiting thread of the pool may take up other work that needs it.
        let listing = Arc::new(self.site.walk());
        Arc::clone(self.loaded().listing.get_or_insert(listing))
    }

    /// The memory and its status files, parsed. What cannot be read is in it, with the reason.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        let Loaded { listing, snapshot: earlier } = self.loaded().clone();
        let snapshot = match (listing, earlier) {
            (Some(listing), Some(snapshot)) if snapshot.is_of(&listing) => return snapshot,
            (None, None) => {
                let (listing, memory) = self.site.walk_and_read();
                let listing = Arc::new(listing);
                self.loaded().listing.get_or_insert_with(|| Arc::clone(&listing));
                Snapshot::of_disk(&self.site, listing, memory)
            }
            (_, earlier) => {
                let listing = self.listing();
                let unchanged = |entry: &Entry| earlier.as_ref()?.unchanged(entry).cloned();
                let memory = self.site.read_listed(&listing, unchanged);
                Snapshot::of_disk(&self.site, listing, memory)
            }
        };
        Arc::clone(self.loaded().snapshot.insert(Arc::new(snapshot)))
    }

    /// Makes the next call look at the disk again. Only the files that have changed are then read.
    pub fn refresh(&self) {
        self.loaded().listing = None;
        self.site.renames.forget();
    }

    /// The notes that cite any of these files of the project, in path order.
    pub fn notes_citing(&self, files: &[&RelPath]) -> Vec<Note> {
        self.notes_wanted(&Vec::from_iter(files.iter().copied().map(Wanted::Citing)))
    }

    /// The notes that are any of `wanted`, in path order.
    ///
    /// A table in the cache folder says which notes to read, so the others are not opened.
    pub fn notes_wanted(&self, wanted: &[Wanted]) -> Vec<Note> {
        wanted::notes(&self.site, &self.listing(), wanted)
    }

    /// Waits for the right to change the memory, and settles any write that was interrupted.
    pub fn lock(&self) -> Result<WriteGuard<'_>, Error> {
        let writer = self.site.writer()?;
        // What was read before the lock may be out of date.
        self.refresh();
        Ok(WriteGuard { workspace: self, writer })
    }

    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right to change a workspace's memory. No other floppy writes to it until this is dropped.
#[derive(Debug)]
pub struct WriteGuard<'a> {
    workspace: &'a Workspace,
    writer: Writer<'a>,
}

impl WriteGuard<'_> {
    /// The memory as it is under the lock, with every plan that was applied so far.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.workspace.snapshot()
    }

    /// One line for each thing that was done about an interrupted write.
    pub fn recovered(&self) -> &[String] {
        self.writer.recovered()
    }

    /// Applies a plan whole or not at all, under a label that the journal shows.
    pub fn apply(&self, plan: &Plan, label: &str) -> Result<Applied, Error> {
        let memory = || self.snapshot().memory().clone();
        let applied = self.writer.apply_to(plan, label, &memory);
        let is_as_planned = applied.as_ref().is_ok_and(|applied| applied.collisions.is_empty());

        let mut loaded = self.workspace.loaded();
        if let Some(listing) = loaded.listing.take()
            && is_as_planned
        {
            loaded.listing = Some(Arc::new(self.workspace.site.listing_after(&listing, plan)));
        }
        applied
    }

    /// Takes an operation back.
    pub fn undo(&self, reversal: &Reversal) -> Result<Applied, Error> {
        let applied = self.writer.undo(reversal);
        self.workspace.refresh();
        applied
    }
}
