//! Search by regular expression, or by filters alone. Neither needs the index.

use rayon::prelude::*;
use regex::RegexBuilder;

use crate::collection::{Collection, Item};
use crate::page::Page;
use crate::{Error, Filter, Found, Hit, Query};

/// The files that match, those with the most matches first.
pub(crate) fn search(collection: &Collection, query: &Query) -> Result<Found, Error> {
    let pattern = RegexBuilder::new(&query.text)
        .multi_line(true)
        .crlf(true)
        .build()
        .map_err(|error| Error::Pattern(error.to_string()))?;
    let hits = collection.items.par_iter().filter_map(|item| {
        let page = admitted(collection, item, &query.filter)?;
        let text = page.note.as_str();
        let shown = pattern.find_at(text, page.note.body_start()).or_else(|| pattern.find(text))?;
        Some(Hit::new(
            &collection.layout,
            &page,
            pattern.find_iter(text).count() as f64,
            shown.start(),
        ))
    });
    let mut hits: Vec<Hit> = hits.collect();
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(first_of(hits, query.limit))
}

/// The notes that pass the filter, those with the latest evidence first.
pub(crate) fn list(collection: &Collection, filter: &Filter, limit: usize) -> Found {
    let hits = collection.items.par_iter().filter_map(|item| {
        let page = admitted(collection, item, filter).filter(|page| page.facets().is_note)?;
        Some(Hit::new(&collection.layout, &page, 0.0, page.note.body_start()))
    });
    let mut hits: Vec<Hit> = hits.collect();
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.as_of));
    first_of(hits, limit)
}

fn admitted(collection: &Collection, item: &Item, filter: &Filter) -> Option<Page> {
    let page = item.read(&collection.layout)?;
    let passes = item.passes(filter, &collection.layout, page.facets());
    (passes && filter.admits_text(&page.note)).then_some(page)
}

fn first_of(mut hits: Vec<Hit>, limit: usize) -> Found {
    let more = hits.len().saturating_sub(limit);
    hits.truncate(limit);
    Found { hits, more: Some(more), ..Found::default() }
}
