//! Search through its public interface, on snapshots and on real folders.
#![allow(clippy::unwrap_used)]

mod cache;
mod meaning;
mod neighbours;
mod ranking;

use floppy_search::{Found, Query, Searcher};

fn slugs(found: &Found) -> Vec<&str> {
    found.hits.iter().map(|hit| hit.slug.as_str()).collect()
}

fn ask(fixture: &str, query: &Query) -> Found {
    Searcher::of_memory(&floppy_testing::memory(fixture)).search(query).unwrap()
}
