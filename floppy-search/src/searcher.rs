//! Keeps the index current, and falls back when its file cannot be used.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use floppy_model::{Location, Memory, Text};
use floppy_repo::{Entry, Site, Snapshot, Workspace};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::collection::Collection;
use crate::index::Index;
use crate::retrieve::retrieve;
use crate::{Error, Found, Query, exact};

/// How long to wait for another process before indexing in memory.
const LOCK_WAIT: Duration = Duration::from_secs(2);
/// How many pages go into one transaction: many, to be quick, or few, to meet a deadline.
const BATCH: usize = 25_000;
const BATCH_IN_A_HURRY: usize = 400;

/// Searches the files that a memory had when the searcher was made.
pub struct Searcher<'a> {
    collection: Collection,
    file: Option<PathBuf>,
    connection: Option<Connection>,
    deadline: Option<Instant>,
    progress: Box<dyn Fn(usize, usize) + Sync + 'a>,
}

impl<'a> Searcher<'a> {
    /// For a memory on disk, with its index in the cache folder. It uses the workspace's walk.
    pub fn of_workspace(workspace: &Workspace) -> Self {
        Self::on_disk(workspace.site(), workspace.listing().entries())
    }

    /// As [`Searcher::of_workspace`], with a walk of its own.
    pub fn of_site(site: &Site) -> Self {
        Self::on_disk(site, &site.entries(true))
    }

    fn on_disk(site: &Site, entries: &[Entry]) -> Self {
        let file = site.cache_dir().ok().map(|dir| dir.join("search.sqlite"));
        Self { file, ..Self::new(Collection::of_entries(site, entries)) }
    }

    /// For a snapshot and its status files, such as one from history, with its index in memory.
    pub fn of_snapshot(snapshot: &Snapshot) -> Self {
        let mut collection = Collection::of_memory(snapshot.memory());
        collection.add_statuses(snapshot.statuses().to_vec());
        Self::new(collection)
    }

    /// For any memory, with its index in memory.
    pub fn of_memory(memory: &Memory) -> Self {
        Self::new(Collection::of_memory(memory))
    }

    fn new(collection: Collection) -> Self {
        Self {
            collection,
            file: None,
            connection: None,
            deadline: None,
            progress: Box::new(|_, _| {}),
        }
    }

    /// With a status file that is kept outside the memory.
    pub fn with_status(mut self, location: Location, text: Text) -> Self {
        self.collection.add_status(location, text);
        self
    }

    /// Calling `progress` with the files indexed so far and the number in all.
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Never waiting for another process, and starting no more indexing after `deadline`.
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// The best hits. They are the same whether the index is kept, rebuilt or in memory.
    pub fn search(&mut self, query: &Query) -> Result<Found, Error> {
        if query.regex {
            return exact::search(&self.collection, query);
        }
        let mut was_rebuilt = false;
        loop {
            let error = match self.attempt(query) {
                Ok(found) => return found.ok_or(Error::NotReady),
                Err(error) => error,
            };
            self.connection = None;
            let Some(file) = &self.file else { return Err(Error::Index(error.to_string())) };
            let is_busy = matches!(
                error.sqlite_error_code(),
                Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked)
            );
            if is_busy && self.deadline.is_some() {
                return Err(Error::NotReady);
            }
            tracing::warn!(%error, file = %file.display(), "the search index cannot be used");
            // A damaged file is built again, once. Otherwise the index is kept in memory.
            let can_rebuild = !is_busy && !was_rebuilt && discard(file);
            was_rebuilt = true;
            if !can_rebuild {
                self.file = None;
            }
        }
    }

    /// `None` if the deadline came first.
    fn attempt(&mut self, query: &Query) -> rusqlite::Result<Option<Found>> {
        let connection = match &mut self.connection {
            Some(connection) => connection,
            unopened => unopened.insert(open(
                self.file.as_deref(),
                self.deadline.map_or(LOCK_WAIT, |_| Duration::ZERO),
            )?),
        };
        let reading = connection.transaction()?;
        // Taking the read lock here tells a busy file from one that only needs an update.
        reading.query_row("PRAGMA schema_version", [], |_| Ok(()))?;
        if Index(&reading).is_current(&self.collection) {
            return retrieve(&Index(&reading), &self.collection, query).map(Some);
        }
        drop(reading);
        let done = AtomicUsize::new(0);
        while self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let (index, before, progress) =
                (Index(&writing), done.load(Ordering::Relaxed), &self.progress);
            let tick =
                |left: usize| progress(done.fetch_add(1, Ordering::Relaxed) + 1, before + left);
            let left = index.update(
                &self.collection,
                self.deadline.map_or(BATCH, |_| BATCH_IN_A_HURRY),
                &tick,
            )?;
            // The query shares the transaction, so no other process can update in between.
            let found =
                (left == 0).then(|| retrieve(&index, &self.collection, query)).transpose()?;
            writing.commit()?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

fn open(file: Option<&Path>, wait: Duration) -> rusqlite::Result<Connection> {
    let connection = file.map_or_else(Connection::open_in_memory, Connection::open)?;
    connection.busy_timeout(wait)?;
    // A deleted note's terms are overwritten. A write-ahead log would keep them, and needs a writable folder.
    connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -65536;")?;
    Ok(connection)
}

/// Deletes a damaged index. Whether that worked.
fn discard(file: &Path) -> bool {
    // There is seldom a journal, and without the file it is ignored.
    fs::remove_file(file.with_extension("sqlite-journal")).ok();
    fs::remove_file(file).is_ok()
}
