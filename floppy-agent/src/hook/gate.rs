//! Decides whether the hits for a prompt are worth the agent's attention.
//!
//! A search always has a best hit. The gate is a logistic model of whether that hit serves the
//! prompt, and `cargo xtask questions --fit` gives its weights.

use floppy_search::{Error, Found, Hit, Query, Searcher};

use super::NOTES_MAX;

/// A longer prompt is searched in parts, since the gate was fitted to prompts of a few sentences.
const PART_BYTES: usize = 280;
const PARTS_MAX: usize = 4;
/// Each further part is one more chance of a false hit. The log odds fall by this times the log of their number.
const PARTS_HANDICAP: f64 = 2.0;
/// In a memory with fewer files no word is rare, so even the right note scores low.
const SMALL_MEMORY: f64 = 30.0;
const SMALL_MEMORY_ALLOWANCE: f64 = 1.25;
/// A hit after the first is shown only with this share of its score.
const SCORE_SHARE_MIN: f64 = 0.6;

/// The names of the [signals](Signals::values), in their order.
pub const SIGNAL_NAMES: [&str; 9] = [
    "words",
    "coverage",
    "share",
    "matched",
    "prominence",
    "reach",
    "length",
    "lead",
    "similarity",
];

#[expect(clippy::approx_constant, reason = "a fitted weight is near π by chance")]
const BY_WORDS: Gate =
    Gate { bias: -19.59, weights: [3.29, 3.14, 3.07, 1.47, 0.31, 4.6, -0.3, -0.86, 0.0] };
const BY_MEANING: Gate =
    Gate { bias: -20.47, weights: [2.74, 2.86, 2.23, 1.4, -0.04, 4.14, -0.13, 0.71, 9.74] };

/// A weight for each signal. It opens where the weighted sum and the bias come to 0 or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    /// What is added to the sum.
    pub bias: f64,
    /// In the order of [`SIGNAL_NAMES`].
    pub weights: [f64; SIGNAL_NAMES.len()],
}

impl Gate {
    /// The gate that the hook uses for such signals.
    pub fn fitted(signals: &Signals) -> Self {
        if signals.has_similarity { BY_MEANING } else { BY_WORDS }
    }

    /// How far it is open, or below 0 how far shut.
    pub fn margin(&self, signals: &Signals) -> f64 {
        let weighted =
            self.weights.iter().zip(signals.values).map(|(weight, value)| weight * value);
        self.bias + weighted.sum::<f64>() + signals.allowance
    }
}

/// What is known of the best hit of one search.
#[derive(Clone, Copy, Debug)]
pub struct Signals {
    /// In the order of [`SIGNAL_NAMES`].
    pub values: [f64; SIGNAL_NAMES.len()],
    has_similarity: bool,
    /// What the size of the memory and the length of the prompt add to the margin.
    allowance: f64,
}

impl Signals {
    fn of(found: &Found, parts: usize) -> Option<Self> {
        let best = found.hits.first()?;
        let files = found.files.max(1) as f64;
        let first_unshown = found.hits.get(NOTES_MAX).map_or(0.0, |hit| hit.score);
        let values = [
            best.fit.words.max(0.0).ln_1p(),
            best.coverage,
            best.fit.share,
            (best.matched as f64).ln_1p(),
            best.fit.prominence,
            found.matching as f64 / files,
            (best.fit.length as f64).ln_1p(),
            (1.0 - first_unshown / best.score.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0),
            best.fit.similarity.unwrap_or_default(),
        ];
        let allowance = SMALL_MEMORY_ALLOWANCE * (SMALL_MEMORY / files).ln().max(0.0)
            - PARTS_HANDICAP * (parts as f64).ln();
        Some(Self { values, has_similarity: best.fit.similarity.is_some(), allowance })
    }
}

/// The searches for the parts of one prompt.
#[derive(Debug)]
pub struct Lookup(Vec<Found>);

impl Lookup {
    /// Searches for the text of `prompt`, with its filter.
    pub fn of(searcher: &mut Searcher, prompt: &Query) -> Result<Self, Error> {
        let mut query = prompt.clone();
        // The first hit that is not shown tells how far the others stand out.
        query.limit = NOTES_MAX + 1;
        let mut results = Vec::new();
        for part in parts(&prompt.text) {
            query.text = part.to_owned();
            results.push(searcher.search(&query)?);
        }
        Ok(Self(results))
    }

    /// The result for each part.
    pub fn results(&self) -> impl Iterator<Item = &Found> {
        self.0.iter()
    }

    /// For each part with a hit: its signals, and the hits that an open gate lets through.
    pub fn candidates(&self) -> impl Iterator<Item = (Signals, &[Hit])> {
        self.results().filter_map(|found| {
            let signals = Signals::of(found, self.0.len())?;
            let floor = SCORE_SHARE_MIN * found.hits[0].score;
            let strong = found.hits.iter().take(NOTES_MAX).take_while(|hit| hit.score >= floor);
            Some((signals, &found.hits[..strong.count()]))
        })
    }

    /// The hits of the part for which the gate is widest open, if it is for any.
    pub fn passing(&self, gate_for: impl Fn(&Signals) -> Gate) -> &[Hit] {
        let judged =
            self.candidates().map(|(signals, hits)| (gate_for(&signals).margin(&signals), hits));
        let Some((margin, hits)) = judged.max_by(|a, b| a.0.total_cmp(&b.0)) else { return &[] };
        if let Some(best) = hits.first().filter(|_| margin < 0.0) {
            tracing::debug!(best = %best.location, margin, "too weak to show");
            return &[];
        }
        hits
    }
}

/// Whole sentences where they fit. Of a very long prompt the start and the end count, since a paste lies between.
fn parts(prompt: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = prompt.trim();
    while rest.len() > PART_BYTES {
        let head = &rest[..rest.floor_char_boundary(PART_BYTES)];
        let after = |marks: &[&str]| {
            marks.iter().filter_map(|mark| Some(head.rfind(mark)? + mark.len())).max()
        };
        let sentence = after(&[". ", "? ", "! ", "\n", "。"]).filter(|end| *end > PART_BYTES / 4);
        let (part, more) = rest.split_at(sentence.or_else(|| after(&[" "])).unwrap_or(head.len()));
        parts.push(part);
        rest = more.trim_start();
    }
    parts.push(rest);
    if parts.len() > PARTS_MAX {
        parts.drain(PARTS_MAX - 1..parts.len() - 1);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::{PART_BYTES, parts};

    #[test]
    fn a_long_prompt_is_cut_between_sentences_and_keeps_its_last_words() {
        assert_eq!(parts(" Why is it slow? "), ["Why is it slow?"]);
        let prompt = format!("{}So what now?", "A line of a pasted log is here. ".repeat(200));
        let cut = parts(&prompt);
        assert_eq!(cut.len(), 4);
        assert!(cut[0].ends_with("here. ") && cut[3].ends_with("So what now?"));
        assert!(parts(&"語".repeat(500)).iter().all(|part| part.len() <= PART_BYTES));
    }
}
