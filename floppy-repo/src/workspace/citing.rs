//! Finds the notes that cite a file, without reading the others.
//!
//! A hook asks this after every file that an agent opens. The cache holds only hashes: for each
//! version of each note, those of the paths that it cites.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{File, Note, RelPath, Role, Unreadable};
use foldhash::HashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Entry, Listing, Site, files};

/// Change the number when the records or the reading of citations change.
const CACHE_FILE: &str = "cited-by-1";
/// The cache is saved after this many notes, so that a hook which runs out of time has not worked in vain.
const BATCH: usize = 20_000;
/// What a record has in place of a path, to say only that its note has been read.
const WAS_READ: u64 = 0;

/// One version of one note, and one path that it cites.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Record {
    note: u64,
    cited: u64,
}

pub(super) fn notes(site: &Site, listing: &Listing, cited_files: &[&RelPath]) -> Vec<Note> {
    let cache: Option<PathBuf> = site.cache_dir().ok().map(|dir| dir.join(CACHE_FILE));
    let mut records = cache.as_deref().and_then(load).unwrap_or_default();
    let wanted: Vec<u64> = cited_files.iter().map(|path| path_hash(path)).collect();
    let known: HashSet<u64> = records.iter().map(|record| record.note).collect();
    let matching = records.iter().filter(|record| wanted.contains(&record.cited));
    let citing: HashSet<u64> = matching.map(|record| record.note).collect();

    let mut current = HashSet::default();
    let mut unread = Vec::new();
    for entry in listing.entries() {
        let key = note_key(entry);
        current.extend(key);
        let is_ruled_out = key.is_some_and(|key| known.contains(&key) && !citing.contains(&key));
        if !is_ruled_out && site.layout().role(entry.path()) == Role::Note {
            unread.push(entry);
        }
    }
    tracing::debug!(read = unread.len(), "looked for the notes that cite a file");
    records.retain(|record| current.contains(&record.note));

    let mut found = Vec::new();
    for batch in unread.chunks(BATCH) {
        let files: Vec<File> = batch.par_iter().map(|entry| entry.read(site.layout())).collect();
        let records_before = records.len();
        for (entry, file) in batch.iter().zip(&files) {
            let citations = file.note().map(Note::citations).unwrap_or_default();
            if citations.iter().any(|citation| cited_files.contains(&citation.path())) {
                found.extend(file.note().cloned());
            }
            // A file that could not be opened may open next time.
            let is_lasting = !matches!(file.unreadable(), Some(Unreadable::Access(_)));
            if let Some(note) = note_key(entry)
                && is_lasting
                && !known.contains(&note)
            {
                records.push(Record { note, cited: WAS_READ });
                for citation in &citations {
                    records.push(Record { note, cited: path_hash(citation.path()) });
                }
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

fn path_hash(path: &RelPath) -> u64 {
    xxh3_64(path.as_str().as_bytes())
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
    let record = |[note, cited]: &[[u8; 8]; 2]| Record {
        note: u64::from_le_bytes(*note),
        cited: u64::from_le_bytes(*cited),
    };
    Some(pairs.iter().map(record).collect())
}

fn save(cache: &Path, records: &[Record]) {
    let mut bytes = Vec::new();
    for record in records {
        bytes.extend(record.note.to_le_bytes());
        bytes.extend(record.cited.to_le_bytes());
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    if let Err(error) = files::replace(cache, &bytes) {
        tracing::warn!(%error, "the table of cited files was not saved");
    }
}
