//! Keeps the vectors current, and compares a query with them.

use std::path::PathBuf;
use std::time::Duration;

use floppy_model::{RelPath, clip};
use foldhash::HashMap;

use crate::collection::Collection;
use crate::index::Gist;
use crate::page::gist_hash;
use crate::vectors::{Store, Vectors, similarity};
use crate::{Alike, Embedder, Error, alike, discard};

/// How many pages are embedded and saved together, so that an interrupted run loses little.
const BATCH: usize = 32;
/// The model would cut a longer query anyway.
pub(crate) const QUERY_CHARS: usize = 1000;

/// How far a memory's vectors are up to date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many notes and status files there are.
    pub files: usize,
    /// How many of them were embedded just now.
    pub embedded: usize,
    /// How many still have no vectors.
    pub missing: usize,
}

/// An embedder, and the vectors that it has made of one memory.
pub(crate) struct Meaning<'a> {
    embedder: &'a dyn Embedder,
    file: Option<PathBuf>,
    store: Option<Store>,
    /// By gist. They are read once, however many queries follow.
    vectors: Option<HashMap<i64, Vectors>>,
}

impl<'a> Meaning<'a> {
    pub(crate) fn new(embedder: &'a dyn Embedder, file: Option<PathBuf>) -> Self {
        Self { embedder, file, store: None, vectors: None }
    }

    /// The vectors that there are of `gists`. A store that cannot be read has none.
    fn vectors(&mut self, gists: &[Gist], wait: Duration) -> &HashMap<i64, Vectors> {
        if self.vectors.is_none() {
            let read = self.with_store(wait, |store| store.get(gists.iter().map(|it| it.hash)));
            self.vectors = read.inspect_err(|error| tracing::warn!(%error, "no vectors")).ok();
        }
        self.vectors.get_or_insert_default()
    }

    /// Each page's cosine with `query`, if it has vectors. The model is not run if none has.
    pub(crate) fn similarities(
        &mut self,
        gists: &[Gist],
        query: &str,
        wait: Duration,
    ) -> Result<HashMap<String, f64>, Error> {
        let embedder = self.embedder;
        let vectors = self.vectors(gists, wait);
        if vectors.is_empty() {
            return Ok(HashMap::default());
        }
        let query = embed(embedder, &[&clip(query, QUERY_CHARS)])?.concat();
        let of =
            |gist: &Gist| Some((gist.key.clone(), similarity(&query, vectors.get(&gist.hash)?)));
        Ok(gists.iter().filter_map(of).collect())
    }

    pub(crate) fn alike(&mut self, gists: &[Gist], wait: Duration) -> Result<Alike, Error> {
        // A page's vectors lie end to end, and only the model knows how long one is.
        let width = embed(self.embedder, &[""])?.concat().len().max(1);
        let vectors = self.vectors(gists, wait);
        let centre = |gist: &Gist| {
            Some((RelPath::new(&gist.key).ok()?, alike::centre(vectors.get(&gist.hash)?, width)))
        };
        let mut notes: Vec<(RelPath, Vec<f32>)> = gists.iter().filter_map(centre).collect();
        notes.sort_by(|a, b| a.0.cmp(&b.0));
        let without_vectors = gists.iter().filter(|it| !vectors.contains_key(&it.hash)).count();
        Ok(Alike { pairs: alike::pairs(&notes), without_vectors })
    }

    /// Embeds the pages that have no vectors, unless they are more than `most`.
    pub(crate) fn fill(
        &mut self,
        collection: &Collection,
        gists: &[Gist],
        most: usize,
        wait: Duration,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Coverage, Error> {
        let vectors = self.vectors(gists, wait);
        let missing: Vec<&Gist> =
            gists.iter().filter(|it| !vectors.contains_key(&it.hash)).collect();
        let mut coverage = Coverage { files: gists.len(), embedded: 0, missing: missing.len() };
        if missing.len() > most {
            return Ok(coverage);
        }
        for batch in missing.chunks(BATCH) {
            let items = batch.iter().filter_map(|gist| collection.item(&gist.key));
            let pages: Vec<Vec<String>> =
                items.filter_map(|item| Some(item.read(&collection.layout)?.gists())).collect();
            let texts: Vec<&str> = pages.iter().flatten().map(String::as_str).collect();
            let mut made = embed(self.embedder, &texts)?.into_iter();
            let mut new = Vec::new();
            for texts in &pages {
                new.push((gist_hash(texts), made.by_ref().take(texts.len()).flatten().collect()));
            }
            self.with_store(wait, |store| store.put(&new))?;
            coverage.embedded += new.len();
            coverage.missing -= new.len();
            self.vectors.get_or_insert_default().extend(new);
            progress(coverage.embedded, missing.len());
        }
        Ok(coverage)
    }

    pub(crate) fn prune(&mut self, gists: &[Gist], wait: Duration) -> Result<(), Error> {
        self.with_store(wait, |store| store.keep_only(gists.iter().map(|gist| gist.hash)))
    }

    /// A damaged file is started anew, once.
    fn with_store<T>(
        &mut self,
        wait: Duration,
        work: impl Fn(&mut Store) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        let mut may_discard = true;
        loop {
            let opened = match self.store.take() {
                Some(store) => Ok(store),
                None => Store::open(self.file.as_deref(), self.embedder.id(), wait),
            };
            let error = match opened.and_then(|mut store| Ok((work(&mut store)?, store))) {
                Ok((result, store)) => {
                    self.store = Some(store);
                    return Ok(result);
                }
                Err(error) => error,
            };
            let is_discarded = std::mem::take(&mut may_discard)
                && discard::is_damage(&error)
                && self.file.as_deref().is_some_and(discard::remove);
            if !is_discarded {
                return Err(Error::Vectors(error.to_string()));
            }
        }
    }
}

fn embed(embedder: &dyn Embedder, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
    let vectors = embedder.embed(texts).map_err(|error| Error::Model(error.to_string()))?;
    if vectors.len() != texts.len() {
        return Err(Error::Model("it did not give one vector for each text".to_owned()));
    }
    Ok(vectors)
}
