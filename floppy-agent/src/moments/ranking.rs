//! Picks the best moments, so that one subject does not take every place.

use std::collections::{BTreeMap, BTreeSet};

use floppy_text::{Analyzer, Term};

use super::moment::Moment;

/// How many moments are kept in hand for each that is asked for, as some will prove to be repeats.
const POOL_FACTOR: usize = 15;
/// From this cosine on, a moment says again what a better one has said.
const RESTATING: f64 = 0.7;
const RESTATED_MAX: usize = 5;

/// The best moments so far. Its size does not grow with the transcripts'.
#[derive(Debug)]
pub struct Pool {
    moments: Vec<Moment>,
    size_max: usize,
}

impl Pool {
    /// A pool from which `wanted` moments will be picked.
    pub fn new(wanted: usize) -> Self {
        Self { moments: Vec::new(), size_max: wanted.saturating_mul(POOL_FACTOR) }
    }

    /// Adds moments, and forgets the worst.
    pub fn extend(&mut self, moments: impl IntoIterator<Item = Moment>) {
        self.moments.extend(moments);
        if self.moments.len() / 2 > self.size_max {
            self.trim();
        }
    }

    /// The best first. A text that came many times is there once.
    pub fn into_moments(mut self) -> Vec<Moment> {
        self.trim();
        self.moments
    }

    fn trim(&mut self) {
        self.moments.sort_by(|a, b| b.worth.total_cmp(&a.worth).then(a.line.cmp(&b.line)));
        let mut seen = BTreeSet::new();
        self.moments.retain(|moment| seen.insert(moment.text()));
        self.moments.truncate(self.size_max);
    }
}

/// Gives the best moment that is left, with the lines of its session that say it again. Each that
/// is given lowers the worth of the others by how alike they are.
#[derive(Debug)]
pub struct Picker(Vec<Waiting>);

#[derive(Debug)]
struct Waiting {
    moment: Moment,
    /// Each stem's rarity in the pool, scaled to a length of 1.
    vector: BTreeMap<Term, f64>,
}

impl Picker {
    /// `language` is the memory's.
    pub fn new(pool: Pool, language: &str) -> Self {
        let moments = pool.into_moments();
        let mut analyzer = Analyzer::new(language);
        let mut stems = Vec::new();
        let mut counts: BTreeMap<Term, usize> = BTreeMap::new();
        for moment in &moments {
            let tokens = analyzer.tokens(&moment.text());
            let telling = tokens.iter().filter(|token| token.kind.is_telling());
            let own: BTreeSet<Term> = telling.map(|token| token.term).collect();
            for term in &own {
                *counts.entry(*term).or_default() += 1;
            }
            stems.push(own);
        }
        // Among a few moments no word is known to be common, so the pool counts as larger.
        let total = (moments.len() + POOL_FACTOR) as f64;
        let rarity = |term: &Term| (total / counts[term] as f64).ln();
        let mut waiting = Vec::new();
        for (moment, own) in moments.into_iter().zip(stems) {
            let length = own.iter().map(|term| rarity(term).powi(2)).sum::<f64>().sqrt();
            let vector = own.iter().map(|term| (*term, rarity(term) / length)).collect();
            waiting.push(Waiting { moment, vector });
        }
        Self(waiting)
    }
}

impl Iterator for Picker {
    type Item = (Moment, Vec<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let worth = |at: &usize| self.0[*at].moment.worth;
        // Of two that are worth the same, `max_by` takes the last that it sees.
        let place = (0..self.0.len()).rev().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        let best = self.0.remove(place);
        let mut restated = Vec::new();
        self.0.retain_mut(|Waiting { moment, vector }| {
            let shared = vector.iter().filter_map(|(term, own)| Some(own * best.vector.get(term)?));
            let cosine: f64 = shared.sum();
            moment.worth *= 1.0 - cosine;
            if cosine >= RESTATING && moment.source_start == best.moment.source_start {
                restated.push(moment.line);
            }
            cosine < RESTATING
        });
        restated.truncate(RESTATED_MAX);
        Some((best.moment, restated))
    }
}
