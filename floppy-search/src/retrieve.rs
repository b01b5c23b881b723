//! Picks candidates from the index, and has them read and ranked.

use floppy_text::{Analyzer, Term};
use foldhash::{HashMap, HashSet};
use rusqlite::Result;

use crate::bm25::saturation;
use crate::collection::{Collection, Item};
use crate::concepts::{Concept, Reader};
use crate::index::Index;
use crate::page::Analysis;
use crate::rank::{Ranker, add_grams, order};
use crate::{Found, Query};

/// Past three candidates for each hit asked for, more are read until they hold this many words.
const WORDS_READ: u32 = 6000;
const CANDIDATES_MAX: usize = 200;

pub(crate) fn retrieve(index: &Index, collection: &Collection, query: &Query) -> Result<Found> {
    let mut analyzer = Analyzer::new(collection.layout.config().language());
    let (pages, mean_length) = index.size()?;
    let reading = Reader { index, analyzer: &mut analyzer, pages }.read(&query.text)?;
    let scores = whole_note_scores(&reading.concepts, mean_length);
    let (phrases, has_other_words) = query.phrases();
    let in_order = |phrase: &str| {
        analyzer
            .tokens(phrase)
            .iter()
            .filter(|token| token.is_sequential())
            .map(|token| token.term)
            .collect()
    };
    let phrases: Vec<Vec<Term>> =
        phrases.into_iter().map(in_order).filter(|terms: &Vec<Term>| !terms.is_empty()).collect();

    let mut search = Search {
        index,
        collection,
        query,
        ranker: Ranker::new(&reading.concepts, mean_length),
        analyzer,
    };
    let mut found = Found {
        hits: search.rank(&scores, &phrases)?,
        respelled: reading.respelled,
        phrases_dropped: false,
    };
    // The quotes in a pasted error message were never meant as phrases.
    if found.hits.is_empty() && !phrases.is_empty() && has_other_words {
        found.hits = search.rank(&scores, &[])?;
        found.phrases_dropped = true;
    }
    Ok(found)
}

/// BM25 for each page that holds any form of any concept, best first.
fn whole_note_scores(concepts: &[Concept], mean_length: f64) -> Vec<(u32, f64)> {
    let mut scores: HashMap<u32, f64> = HashMap::default();
    for concept in concepts {
        let mut best: HashMap<u32, f64> = HashMap::default();
        for form in &concept.forms {
            for posting in &form.postings {
                let score = best.entry(posting.page).or_default();
                *score = score.max(
                    form.weight
                        * saturation(posting.count.into(), f64::from(posting.length) / mean_length),
                );
            }
        }
        best.into_iter().for_each(|(page, score)| *scores.entry(page).or_default() += score);
    }
    let mut scores: Vec<(u32, f64)> = scores.into_iter().collect();
    scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    scores
}

struct Search<'a> {
    index: &'a Index<'a>,
    collection: &'a Collection,
    query: &'a Query,
    ranker: Ranker<'a>,
    analyzer: Analyzer,
}

impl<'a> Search<'a> {
    fn rank(&mut self, scores: &[(u32, f64)], phrases: &[Vec<Term>]) -> Result<Vec<crate::Hit>> {
        let mut required: Vec<HashSet<u32>> = Vec::new();
        for term in phrases.iter().flatten().collect::<HashSet<_>>() {
            required.push(
                self.index
                    .postings(self.analyzer.text(*term))?
                    .iter()
                    .map(|posting| posting.page)
                    .collect(),
            );
        }
        let (mut ranked, mut words) = (Vec::new(), 0_u32);
        'candidates: for tied in scores.chunk_by(|a, b| a.1 == b.1) {
            let pages = tied
                .iter()
                .map(|(page, _)| *page)
                .filter(|page| required.iter().all(|pages| pages.contains(page)));
            for (item, length) in self.admitted(pages)? {
                if ranked.len() >= self.query.limit.saturating_mul(3)
                    && (words >= WORDS_READ || ranked.len() >= CANDIDATES_MAX)
                {
                    break 'candidates;
                }
                let Some(page) = item.read(&self.collection.layout) else { continue };
                let analysis = page.analyse(&mut self.analyzer);
                if phrases.iter().all(|phrase| holds(&analysis, phrase)) {
                    words = words.saturating_add(length);
                    ranked.push(self.ranker.rank(page, &analysis, tied[0].1));
                }
            }
        }
        add_grams(&self.query.text, &mut ranked);
        Ok(order(&self.collection.layout, ranked, self.query.limit))
    }

    /// The pages that pass the filter, by path: ids depend on the order of past edits.
    fn admitted(&self, pages: impl Iterator<Item = u32>) -> Result<Vec<(&'a Item, u32)>> {
        let mut admitted = Vec::new();
        for page in pages {
            let (key, length, facets) = self.index.page(page)?;
            // Only a damaged index knows a page that the collection lacks.
            let item = self.collection.item(&key).ok_or(rusqlite::Error::InvalidQuery)?;
            if self.query.filter.admits(&self.collection.layout, &item.location(), facets) {
                admitted.push((item, length));
            }
        }
        admitted.sort_by_key(|(item, _)| item.key());
        Ok(admitted)
    }
}

fn holds(analysis: &Analysis, phrase: &[Term]) -> bool {
    [&analysis.title, &analysis.body].iter().any(|tokens| {
        // A single character of a script without spaces is in no sequence.
        let terms: Vec<Term> = tokens
            .iter()
            .filter(|token| token.is_sequential() || phrase.len() == 1)
            .map(|token| token.term)
            .collect();
        terms.windows(phrase.len()).any(|window| window == phrase)
    })
}
