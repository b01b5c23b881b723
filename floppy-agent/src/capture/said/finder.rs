//! BM25 over turns that stream past. A word's rarity is known only at the end, so the best turns
//! so far are kept with their counts, and ranked again then.

use std::collections::BTreeSet;

use floppy_model::{clip, one_line};
use floppy_text::{Analyzer, Token, mask_secrets};

use crate::moments::all_sentences;
use crate::transcript::{Role, Turn};

const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;
/// A turn must have this share of the query's words, weighted by rarity.
const COVERAGE_MIN: f64 = 0.4;
/// Beyond the hits that are asked for.
const SPARE: usize = 500;
const EXCERPT_CHARS: usize = 300;
/// A longer turn is a paste, and is searched this far.
const TURN_BYTES_MAX: usize = 200_000;
/// An analyzer remembers each word that it has met, so a new one takes over after this much text.
const ANALYZER_BYTES_MAX: usize = 2 << 20;

/// A turn that has some of the query's words.
pub(super) struct Found {
    /// Its transcript's place among those that are searched.
    pub(super) transcript: usize,
    pub(super) line: usize,
    pub(super) role: Role,
    pub(super) excerpt: String,
    /// How often it has each of the query's terms.
    counts: Vec<usize>,
    length: usize,
}

pub(super) struct Finder<'a> {
    language: &'a str,
    analyzer: Analyzer,
    analyzed_bytes: usize,
    terms: Vec<String>,
    /// What stood in double quotes, in lower case.
    phrases: Vec<String>,
    limit: usize,
    found: Vec<Found>,
    turns: usize,
    total_length: usize,
    /// How many turns have each term.
    holders: Vec<usize>,
}

impl<'a> Finder<'a> {
    /// `None` if the query has no word.
    pub(super) fn new(query: &str, language: &'a str, limit: usize) -> Option<Self> {
        let mut analyzer = Analyzer::new(language);
        let mut tokens = analyzer.tokens(query);
        if tokens.iter().any(|token| token.kind.is_telling()) {
            tokens.retain(|token| token.kind.is_telling());
        }
        let terms: BTreeSet<String> =
            tokens.iter().map(|token| analyzer.text(token.term).to_owned()).collect();
        let parts: Vec<&str> = query.split(['"', '“', '”']).collect();
        let quoted = parts[..parts.len() - 1].iter().skip(1).step_by(2);
        (!terms.is_empty()).then(|| Self {
            language,
            analyzer,
            analyzed_bytes: 0,
            holders: vec![0; terms.len()],
            terms: Vec::from_iter(terms),
            phrases: quoted.map(|phrase| one_line(phrase).to_lowercase()).collect(),
            limit,
            found: Vec::new(),
            turns: 0,
            total_length: 0,
        })
    }

    pub(super) fn read(&mut self, transcript: usize, turn: &Turn) {
        // Masked first, so that a search cannot tell what a secret is either.
        let masked = mask_secrets(&turn.text);
        let text = &masked[..masked.floor_char_boundary(TURN_BYTES_MAX)];
        self.analyzed_bytes += text.len();
        if self.analyzed_bytes > ANALYZER_BYTES_MAX {
            self.analyzer = Analyzer::new(self.language);
            self.analyzed_bytes = 0;
        }
        let tokens = self.analyzer.tokens(text);
        let counts = self.counts(&tokens);
        self.turns += 1;
        self.total_length += tokens.len();
        for (holders, count) in self.holders.iter_mut().zip(&counts) {
            *holders += usize::from(*count > 0);
        }
        if counts.iter().all(|count| *count == 0) || !self.has_phrases(text) {
            return;
        }
        let Turn { line, role, .. } = *turn;
        let excerpt = self.excerpt(text);
        self.found.push(Found { transcript, line, role, excerpt, counts, length: tokens.len() });
        let kept = self.limit.saturating_add(SPARE);
        if self.found.len() / 2 > kept {
            self.keep_best(kept);
        }
    }

    /// The best turns, with their scores.
    pub(super) fn best(mut self) -> Vec<(Found, f64)> {
        let all = std::mem::take(&mut self.found);
        self.found =
            all.into_iter().filter(|it| self.coverage(&it.counts) >= COVERAGE_MIN).collect();
        self.keep_best(self.limit);
        let scores: Vec<f64> = self.found.iter().map(|found| self.score(found)).collect();
        self.found.into_iter().zip(scores).collect()
    }

    /// A resumed session repeats its past in a new file, so the same words take one place.
    fn keep_best(&mut self, most: usize) {
        let all = std::mem::take(&mut self.found);
        let mut scored: Vec<(f64, Found)> =
            all.into_iter().map(|it| (self.score(&it), it)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = BTreeSet::new();
        scored.retain(|(_, found)| seen.insert(found.excerpt.clone()));
        self.found = scored.into_iter().take(most).map(|(_, found)| found).collect();
    }

    fn counts(&mut self, tokens: &[Token]) -> Vec<usize> {
        let mut counts = Vec::new();
        for text in &self.terms {
            let term = self.analyzer.term(text);
            counts.push(tokens.iter().filter(|token| token.term == term).count());
        }
        counts
    }

    fn has_phrases(&self, text: &str) -> bool {
        self.phrases.iter().all(|phrase| one_line(text).to_lowercase().contains(phrase))
    }

    fn rarity(&self, term: usize) -> f64 {
        // A word that nobody said counts as one that was said once, or it would outweigh all others.
        let holders = self.holders[term].max(1) as f64;
        ((self.turns as f64 - holders + 0.5) / (holders + 0.5)).ln_1p()
    }

    fn coverage(&self, counts: &[usize]) -> f64 {
        let all = 0..self.terms.len();
        let held: f64 = all.clone().filter(|at| counts[*at] > 0).map(|at| self.rarity(at)).sum();
        held / all.map(|at| self.rarity(at)).sum::<f64>()
    }

    fn score(&self, found: &Found) -> f64 {
        let relative_length = (found.length * self.turns) as f64 / self.total_length as f64;
        let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * relative_length);
        let mut score = 0.0;
        for (term, count) in found.counts.iter().enumerate() {
            let count = *count as f64;
            score += self.rarity(term) * count * (SATURATION + 1.0) / (count + damping);
        }
        score
    }

    /// The sentence with most of the query, and as many after it as fit.
    fn excerpt(&mut self, text: &str) -> String {
        let mut sentences = all_sentences(text);
        if sentences.is_empty() {
            sentences.push(one_line(text));
        }
        let mut best = (0, 0.0);
        for (at, sentence) in sentences.iter().enumerate() {
            let tokens = self.analyzer.tokens(sentence);
            let counts = self.counts(&tokens);
            let fit = self.coverage(&counts) + f64::from(self.has_phrases(sentence));
            if fit > best.1 {
                best = (at, fit);
            }
        }
        let mut excerpt = self.around_first_match(&sentences[best.0]);
        for next in &sentences[best.0 + 1..] {
            if excerpt.chars().count() + 1 + next.chars().count() > EXCERPT_CHARS {
                break;
            }
            excerpt = format!("{excerpt} {next}");
        }
        excerpt
    }

    fn around_first_match(&mut self, sentence: &str) -> String {
        const LEAD_BYTES: usize = 80;
        let tokens = self.analyzer.tokens(sentence);
        let is_asked =
            |token: &&Token| self.terms.iter().any(|it| it == self.analyzer.text(token.term));
        let first = tokens.iter().find(is_asked).map_or(0, |token| token.offset);
        if sentence.chars().count() <= EXCERPT_CHARS || first <= LEAD_BYTES {
            return clip(sentence, EXCERPT_CHARS).into_owned();
        }
        let rest = &sentence[sentence.floor_char_boundary(first - LEAD_BYTES)..];
        format!("…{}", clip(rest, EXCERPT_CHARS - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::Finder;
    use crate::transcript::{Role, Turn};

    fn found(query: &str, texts: &[&str]) -> Vec<String> {
        let mut finder = Finder::new(query, "en", 3).unwrap();
        for (line, text) in texts.iter().enumerate() {
            let (role, text) = (Role::User, (*text).to_owned());
            let turn = Turn { line, role, text, follows_failure: false, is_intervention: false };
            finder.read(0, &turn);
        }
        finder.best().into_iter().map(|(found, _)| found.excerpt).collect()
    }

    #[test]
    fn the_best_turn_is_found_among_more_than_are_kept() {
        let filler: Vec<String> = (0..3000).map(|it| format!("The upload {it} is done.")).collect();
        let mut texts: Vec<&str> = filler.iter().map(String::as_str).collect();
        texts.insert(1, "I looked. The proxy drops chunked uploads.");
        assert_eq!(
            found("uploading through proxies", &texts),
            ["The proxy drops chunked uploads."]
        );
    }

    #[test]
    fn a_phrase_must_be_there_and_a_repeat_takes_no_place() {
        let texts =
            ["Staging has a proxy.", "The Staging\nproxy is down.", "The staging proxy hangs."];
        assert_eq!(found("“staging proxy”", &[&texts[..], &texts[2..]].concat()).len(), 2);
    }

    #[test]
    fn a_match_late_in_a_long_sentence_is_shown() {
        let long = format!("{}the kestrel flag", "and so on ".repeat(100));
        assert!(found("kestrel", &[&long])[0].ends_with("the kestrel flag"));
    }
}
