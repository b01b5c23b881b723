//! Picks candidates from the index, and has them read and ranked.

use floppy_text::{Analyzer, Term};
use foldhash::{HashMap, HashSet};
use rusqlite::Result;

use crate::bm25::NOTE;
use crate::collection::{Collection, Item};
use crate::concepts::{Concept, Reader};
use crate::index::Index;
use crate::page::Analysis;
use crate::rank::{Ranked, Ranker, add_grams};
use crate::{Found, Query};

/// Past three candidates for each hit asked for, more are read until they hold this many words.
const WORDS_READ: u32 = 6000;
const CANDIDATES_MAX: usize = 200;
/// Added to both lengths that BM25 compares. Among one-line notes, a few more words mean nothing.
const LENGTH_PADDING: f64 = 20.0;
/// With a lower cosine, a note that shares no word with the query is not about the same thing.
const SIMILARITY_MIN: f64 = 0.25;

/// Each page's cosine with the query, by its key.
pub(crate) type Similarities = HashMap<String, f64>;

/// The candidates, scored by their words, and the result that is still to be given its hits.
pub(crate) fn retrieve(
    index: &Index,
    collection: &Collection,
    query: &Query,
    similarities: &Similarities,
) -> Result<(Vec<Ranked>, Found)> {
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
        similarities,
        spread: Spread::of(&scores, pages),
    };
    let mut ranked = search.rank(&scores, &phrases)?;
    // The quotes in a pasted error message were never meant as phrases.
    let phrases_dropped = ranked.is_empty() && !phrases.is_empty() && has_other_words;
    if phrases_dropped {
        ranked = search.rank(&scores, &[])?;
    }
    let found = Found {
        phrases_dropped,
        respelled: reading.respelled,
        files: pages as usize,
        matching: scores.len(),
        ..Found::default()
    };
    Ok((ranked, found))
}

/// How the whole notes' scores lie, counting 0 for each note that holds no word of the query.
struct Spread {
    mean: f64,
    deviation: f64,
}

impl Spread {
    fn of(scores: &[(u32, f64)], pages: f64) -> Self {
        let mean_of =
            |power| scores.iter().map(|(_, it)| it.powi(power)).sum::<f64>() / pages.max(1.0);
        let mean = mean_of(1);
        Self { mean, deviation: (mean_of(2) - mean * mean).max(0.0).sqrt() }
    }

    fn prominence(&self, score: f64) -> f64 {
        if self.deviation < 1e-6 { 0.0 } else { (score - self.mean) / self.deviation }
    }
}

/// BM25 for each page that holds any form of any concept, best first.
fn whole_note_scores(concepts: &[Concept], mean_length: f64) -> Vec<(u32, f64)> {
    let mut scores: HashMap<u32, f64> = HashMap::default();
    for concept in concepts {
        let mut best: HashMap<u32, f64> = HashMap::default();
        for form in &concept.forms {
            for posting in &form.postings {
                let score = best.entry(posting.page).or_default();
                let length =
                    (f64::from(posting.length) + LENGTH_PADDING) / (mean_length + LENGTH_PADDING);
                *score = score.max(form.weight * NOTE.saturation(posting.count.into(), length));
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
    similarities: &'a Similarities,
    spread: Spread,
}

impl<'a> Search<'a> {
    fn rank(&mut self, scores: &[(u32, f64)], phrases: &[Vec<Term>]) -> Result<Vec<Ranked>> {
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
                if let Some(candidate) = self.read(item, tied[0].1, phrases) {
                    words = words.saturating_add(length);
                    ranked.push(candidate);
                }
            }
        }
        if phrases.is_empty() && !self.similarities.is_empty() {
            self.add_nearest(&mut ranked, scores)?;
        }
        add_grams(&self.query.text, &mut ranked);
        Ok(ranked)
    }

    /// Adds those of the pages nearest in meaning that their words have not brought in.
    fn add_nearest(&mut self, ranked: &mut Vec<Ranked>, scores: &[(u32, f64)]) -> Result<()> {
        let ids = self.index.ids()?;
        let mut nearest: Vec<(&String, &f64)> = self.similarities.iter().collect();
        nearest.retain(|(_, similarity)| **similarity >= SIMILARITY_MIN);
        nearest.sort_by(|a, b| b.1.total_cmp(a.1).then(a.0.cmp(b.0)));
        let mut room = self.query.limit;
        for id in nearest.into_iter().filter_map(|(key, _)| ids.get(key)) {
            if room == 0 {
                break;
            }
            let Some((item, _)) = self.admitted(std::iter::once(*id))?.pop() else { continue };
            if !ranked.iter().any(|known| known.page.location == item.location()) {
                let score = scores.iter().find(|(page, _)| page == id).map_or(0.0, |(_, it)| *it);
                let Some(candidate) = self.read(item, score, &[]) else { continue };
                ranked.push(candidate);
            }
            room -= 1;
        }
        Ok(())
    }

    /// Reads and scores one candidate, unless its text fails the filter or lacks a phrase.
    fn read(&mut self, item: &Item, whole_score: f64, phrases: &[Vec<Term>]) -> Option<Ranked> {
        let page = item.read(&self.collection.layout)?;
        if !self.query.filter.admits_text(&page.note) {
            return None;
        }
        let analysis = page.analyse(&mut self.analyzer);
        if !phrases.iter().all(|phrase| holds(&analysis, phrase)) {
            return None;
        }
        let mut ranked = self.ranker.rank(page, &analysis, whole_score);
        ranked.fit.prominence = self.spread.prominence(whole_score);
        ranked.fit.similarity = self.similarities.get(item.key()).copied();
        Some(ranked)
    }

    /// The pages that pass the filter, by path: ids depend on the order of past edits.
    fn admitted(&self, pages: impl Iterator<Item = u32>) -> Result<Vec<(&'a Item, u32)>> {
        let mut admitted = Vec::new();
        for page in pages {
            let (key, length, facets) = self.index.page(page)?;
            // Only a damaged index knows a page that the collection lacks.
            let item = self.collection.item(&key).ok_or(rusqlite::Error::InvalidQuery)?;
            if item.passes(&self.query.filter, &self.collection.layout, facets) {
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
