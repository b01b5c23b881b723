//! Finds the notes that cite a file, are pinned or have triggers, without reading the others.
//!
//! A hook asks this after every tool that an agent uses. The cache holds only hashes: for each
//! version of each note, those of the paths that it cites and of the fields that it has.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{File, Note, RelPath, Role, TriggerKind, Unreadable};
use foldhash::HashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Entry, Listing, Site, files};

/// Change the number when the records or the reading of notes change.
const CACHE_FILE: &str = "cited-by-2";
/// The cache is saved after this many notes, so that a hook which runs out of time has not worked in vain.
const BATCH: usize = 20_000;
/// What a record has in place of a feature, to say only that its note has been read.
const WAS_READ: u64 = 0;

/// What notes can be asked for without reading them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted<'a> {
    /// Those that cite this file of the project.
    Citing(&'a RelPath),
    /// Those with any trigger of this kind.
    Triggered(TriggerKind),
    /// Those that are pinned.
    Pinned,
}

impl Wanted<'_> {
    /// No path starts with `/`.
    fn hash(self) -> u64 {
        match self {
            Self::Citing(path) => xxh3_64(path.as_str().as_bytes()),
            Self::Triggered(kind) => xxh3_64(format!("/{}", kind.key()).as_bytes()),
            Self::Pinned => xxh3_64(b"/pinned"),
        }
    }
}

/// One version of one note, and the hash of one [`Wanted`] that it answers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Record {
    note: u64,
    feature: u64,
}

pub(super) fn notes(site: &Site, listing: &Listing, wanted: &[Wanted]) -> Vec<Note> {
    let cache: Option<PathBuf> = site.cache_dir().ok().map(|dir| dir.join(CACHE_FILE));
    let mut records = cache.as_deref().and_then(load).unwrap_or_default();
    let wanted: Vec<u64> = wanted.iter().map(|wanted| wanted.hash()).collect();
    let known: HashSet<u64> = records.iter().map(|record| record.note).collect();
    let matching = records.iter().filter(|record| wanted.contains(&record.feature));
    let answering: HashSet<u64> = matching.map(|record| record.note).collect();

    let mut current = HashSet::default();
    let mut unread = Vec::new();
    for entry in listing.entries() {
        let key = note_key(entry);
        current.extend(key);
        let is_ruled_out = key.is_some_and(|key| known.contains(&key) && !answering.contains(&key));
        if !is_ruled_out && site.layout().role(entry.path()) == Role::Note {
            unread.push(entry);
        }
    }
    tracing::debug!(read = unread.len(), "looked for the notes that apply");
    records.retain(|record| current.contains(&record.note));

    let mut found = Vec::new();
    for batch in unread.chunks(BATCH) {
        let files: Vec<File> = batch.par_iter().map(|entry| entry.read(site.layout())).collect();
        let records_before = records.len();
        for (entry, file) in batch.iter().zip(&files) {
            let features = file.note().map(features).unwrap_or_default();
            if features.iter().any(|feature| wanted.contains(feature)) {
                found.extend(file.note().cloned());
            }
            // A file that could not be opened may open next time.
            let is_lasting = !matches!(file.unreadable(), Some(Unreadable::Access(_)));
            if let Some(note) = note_key(entry)
                && is_lasting
                && !known.contains(&note)
            {
                records.push(Record { note, feature: WAS_READ });
                records.extend(features.into_iter().map(|feature| Record { note, feature }));
            }
        }
        if let Some(cache) = &cache
            && records.len() > records_before
        {
            save(cache, &records);
        }
    }
    found
}

fn note_key(entry: &Entry) -> Option<u64> {
    Some(xxh3_64_with_seed(entry.path().as_str().as_bytes(), entry.version()?))
}

fn features(note: &Note) -> Vec<u64> {
    let citations = note.citations();
    let mut features: Vec<Wanted> = citations.iter().map(|it| Wanted::Citing(it.path())).collect();
    let kinds = TriggerKind::ALL.iter().filter(|kind| note.field(kind.key()).is_some());
    features.extend(kinds.copied().map(Wanted::Triggered));
    features.extend(note.is_pinned().then_some(Wanted::Pinned));
    features.into_iter().map(Wanted::hash).collect()
}

/// The records, unless the file is missing or damaged.
fn load(cache: &Path) -> Option<Vec<Record>> {
    let bytes = fs::read(cache).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    if xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let (numbers, _) = body.as_chunks();
    let (pairs, _) = numbers.as_chunks();
    let record = |[note, feature]: &[[u8; 8]; 2]| Record {
        note: u64::from_le_bytes(*note),
        feature: u64::from_le_bytes(*feature),
    };
    Some(pairs.iter().map(record).collect())
}

fn save(cache: &Path, records: &[Record]) {
    let mut bytes = Vec::new();
    for record in records {
        bytes.extend(record.note.to_le_bytes());
        bytes.extend(record.feature.to_le_bytes());
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    if let Err(error) = files::replace(cache, &bytes) {
        tracing::warn!(%error, "the table of cited files was not saved");
    }
}
