//! Search by regular expression, which needs no index.

use rayon::prelude::*;
use regex::RegexBuilder;

use crate::collection::Collection;
use crate::{Error, Found, Hit, Query};

/// The files that match, those with the most matches first.
pub(crate) fn search(collection: &Collection, query: &Query) -> Result<Found, Error> {
    let pattern = RegexBuilder::new(&query.text)
        .multi_line(true)
        .crlf(true)
        .build()
        .map_err(|error| Error::Pattern(error.to_string()))?;
    let hits = collection.items.par_iter().filter_map(|item| {
        let page = item.read(&collection.layout).filter(|page| {
            query.filter.admits(&collection.layout, &page.location, page.facets())
        })?;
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
    hits.truncate(query.limit);
    Ok(Found { hits, ..Found::default() })
}
