//! Keeps the index current, and falls back when its file cannot be used.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use floppy_model::{Location, Memory, Note, Text};
use floppy_repo::{Entry, Site, Snapshot, Workspace};
use rusqlite::{Connection, TransactionBehavior};

use crate::collection::Collection;
use crate::index::{Gist, Index};
use crate::meaning::Meaning;
use crate::retrieve::{Similarities, retrieve};
use crate::{
    Alike, Coverage, Embedder, Error, Filter, Found, Query, Reranker, discard, exact, order,
};

/// The name of the file with a memory's vectors, in its [cache folder](Site::cache_dir).
pub const VECTORS_FILE: &str = "vectors.sqlite";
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
    meaning: Option<Meaning<'a>>,
    reranker: Option<&'a dyn Reranker>,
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
            meaning: None,
            reranker: None,
        }
    }

    /// With a status file that is kept outside the memory.
    pub fn with_status(mut self, location: Location, text: Text) -> Self {
        self.collection.add_status(location, text);
        self
    }

    /// Ranking these notes of other branches or memories among its own. The index is then kept in memory.
    ///
    /// [`Filter::place`] does not apply to them, since another memory may have other names for a place.
    pub fn with_other_notes(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.collection.add_others(notes);
        Self { file: None, connection: None, meaning: None, ..self }
    }

    /// Calling `progress` with the files indexed or embedded so far and the number in all.
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Never waiting for another process, and starting no more indexing after `deadline`.
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Ranking by meaning too, for the files that have [vectors](Searcher::update_vectors).
    ///
    /// A search embeds only its query. If that fails it goes by words, and [says so](Found::model_errors).
    pub fn with_embedder(self, embedder: &'a dyn Embedder) -> Self {
        let file = self.file.as_ref().map(|index| index.with_file_name(VECTORS_FILE));
        Self { meaning: Some(Meaning::new(embedder, file)), ..self }
    }

    /// Having the ten best hits read again beside the query.
    pub fn with_reranker(self, reranker: &'a dyn Reranker) -> Self {
        Self { reranker: Some(reranker), ..self }
    }

    /// The best hits. They are the same whether the index is kept, rebuilt or in memory.
    pub fn search(&mut self, query: &Query) -> Result<Found, Error> {
        if query.regex {
            return exact::search(&self.collection, query);
        }
        let mut model_errors = Vec::new();
        let similarities = match self.similarities(&query.text) {
            Err(Error::Model(reason)) => {
                model_errors.push(reason);
                Similarities::default()
            }
            other => other?,
        };
        let (mut ranked, mut found) =
            self.with_index(|index, collection| retrieve(index, collection, query, &similarities))?;
        if self.meaning.is_some() {
            found.without_vectors = found.files.saturating_sub(similarities.len());
            order::add_meaning(&mut ranked);
        }
        if let Some(dir) = &query.near {
            order::add_nearness(&mut ranked, dir);
        }
        if let Some(reranker) = self.reranker
            && let Err(error) = order::rerank(&mut ranked, &query.text, reranker)
        {
            model_errors.push(error.to_string());
        }
        let hits = order::hits(&self.collection.layout, ranked, query.limit);
        Ok(Found { hits, model_errors, ..found })
    }

    /// The notes that pass `filter`, those with the latest evidence first.
    pub fn list(&self, filter: &Filter, limit: usize) -> Found {
        exact::list(&self.collection, filter, limit)
    }

    /// Embeds the files that have no vectors yet, unless they are more than `most`. It does nothing without an embedder.
    pub fn update_vectors(&mut self, most: usize) -> Result<Coverage, Error> {
        let (gists, wait) = (self.gists()?, self.wait());
        match &mut self.meaning {
            Some(meaning) => meaning.fill(&self.collection, &gists, most, wait, &self.progress),
            None => Ok(Coverage::default()),
        }
    }

    /// Deletes the vectors of texts that the memory no longer has, and those of other models.
    pub fn prune_vectors(&mut self) -> Result<(), Error> {
        let (gists, wait) = (self.gists()?, self.wait());
        self.meaning.as_mut().map_or(Ok(()), |meaning| meaning.prune(&gists, wait))
    }

    /// For each file of the memory, the few others that are nearest in meaning. There are none without an embedder.
    pub fn alike_pairs(&mut self) -> Result<Alike, Error> {
        let (gists, wait) = (self.gists()?, self.wait());
        self.meaning.as_mut().map_or(Ok(Alike::default()), |meaning| meaning.alike(&gists, wait))
    }

    fn similarities(&mut self, query: &str) -> Result<Similarities, Error> {
        let (gists, wait) = (self.gists()?, self.wait());
        let meaning = self.meaning.as_mut();
        meaning.map_or(Ok(Similarities::default()), |it| it.similarities(&gists, query, wait))
    }

    /// Without an embedder nothing needs them, so the index is left alone.
    fn gists(&mut self) -> Result<Vec<Gist>, Error> {
        if self.meaning.is_none() {
            return Ok(Vec::new());
        }
        self.with_index(|index, _| index.gists())
    }

    fn wait(&self) -> Duration {
        self.deadline.map_or(LOCK_WAIT, |_| Duration::ZERO)
    }

    /// Does `work` on an index that is up to date.
    fn with_index<T>(
        &mut self,
        work: impl Fn(&Index, &Collection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        let mut was_rebuilt = false;
        loop {
            let error = match self.attempt(&work) {
                Ok(result) => return result.ok_or(Error::NotReady),
                Err(error) => error,
            };
            self.connection = None;
            let Some(file) = &self.file else { return Err(Error::Index(error.to_string())) };
            let is_busy = discard::is_busy(&error);
            if is_busy && self.deadline.is_some() {
                return Err(Error::NotReady);
            }
            tracing::warn!(%error, file = %file.display(), "the search index cannot be used");
            // A damaged file is built again, once. Otherwise the index is kept in memory.
            let can_rebuild = !is_busy && !was_rebuilt && discard::remove(file);
            was_rebuilt = true;
            if !can_rebuild {
                self.file = None;
            }
        }
    }

    /// `None` if the deadline came first.
    fn attempt<T>(
        &mut self,
        work: impl Fn(&Index, &Collection) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Option<T>> {
        let wait = self.wait();
        let connection = match &mut self.connection {
            Some(connection) => connection,
            unopened => unopened.insert(open(self.file.as_deref(), wait)?),
        };
        let reading = connection.transaction()?;
        // Taking the read lock here tells a busy file from one that only needs an update.
        reading.query_row("PRAGMA schema_version", [], |_| Ok(()))?;
        if Index(&reading).is_current(&self.collection) {
            return work(&Index(&reading), &self.collection).map(Some);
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
            // The work shares the transaction, so no other process can update in between.
            let result = (left == 0).then(|| work(&index, &self.collection)).transpose()?;
            writing.commit()?;
            if result.is_some() {
                return Ok(result);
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
