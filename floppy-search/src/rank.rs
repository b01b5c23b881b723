//! Scores a candidate by its best passage.

use std::ops::Range;

use floppy_text::{Term, Token, TokenKind};
use foldhash::HashMap;

use crate::Fit;
use crate::bm25::PASSAGE;
use crate::concepts::Concept;
use crate::page::{Analysis, Page};

/// Each signal's weight, against 1 for the whole note's BM25.
const PASSAGE_WEIGHT: f64 = 1.0;
const PAIR_WEIGHT: f64 = 0.5;
const GRAM_WEIGHT: f64 = 0.1;

const PASSAGE_LINES: usize = 5;
/// A line with more words than this is a paragraph, and is taken in pieces.
const LINE_WORDS_MAX: usize = 40;
const PASSAGE_WORDS_USUAL: f64 = 65.0;
/// A token has no length, so a piece of a long line ends this far past its last one.
const WORD_BYTES_USUAL: usize = 24;
/// Two words of the query are a pair when this few words lie from one to the other.
const PAIR_DISTANCE: usize = 3;

pub(crate) struct Ranked {
    pub(crate) page: Page,
    pub(crate) score: f64,
    /// Where its snippet lies.
    pub(crate) focus: usize,
    pub(crate) passage: Range<usize>,
    pub(crate) coverage: f64,
    pub(crate) matched: usize,
    pub(crate) fit: Fit,
}

/// A form of a concept at a place in a page.
#[derive(Clone, Copy)]
struct Match {
    concept: usize,
    weight: f64,
    offset: usize,
    /// How many words come before it.
    position: usize,
}

#[derive(Default)]
struct Line {
    matches: Vec<Match>,
    words: usize,
    span: Range<usize>,
}

pub(crate) struct Ranker<'a> {
    concepts: &'a [Concept],
    /// For each term, the concepts that it can stand for and how well.
    meanings: HashMap<Term, Vec<(usize, f64)>>,
    usual_words: f64,
}

impl<'a> Ranker<'a> {
    pub(crate) fn new(concepts: &'a [Concept], mean_length: f64) -> Self {
        let mut meanings: HashMap<Term, Vec<(usize, f64)>> = HashMap::default();
        for (number, concept) in concepts.iter().enumerate() {
            concept.forms.iter().for_each(|form| {
                meanings.entry(form.term).or_default().push((number, form.weight))
            });
        }
        Self { concepts, meanings, usual_words: mean_length.min(PASSAGE_WORDS_USUAL) }
    }

    pub(crate) fn rank(&self, page: Page, analysis: &Analysis, whole_score: f64) -> Ranked {
        let text = page.note.text();
        let body = self.lines(&analysis.body, |offset| text.whole_line(offset).end);
        // The title and the dates are the context of every passage.
        let mut title: Vec<Match> = self
            .lines(&analysis.title, |_| usize::MAX)
            .into_iter()
            .flat_map(|line| line.matches)
            .collect();
        let title_pairs = self.pairs(&title);
        title.extend(analysis.dates.iter().flat_map(|term| self.matches(*term, 0, 0)));

        let passages = body
            .windows(PASSAGE_LINES.min(body.len()).max(1))
            .filter(|lines| lines.iter().any(|line| !line.matches.is_empty()));
        let score = |lines: &[Line]| {
            let matches: Vec<Match> =
                lines.iter().flat_map(|line| line.matches.iter().copied()).collect();
            let words = lines.iter().map(|line| line.words).sum::<usize>() as f64;
            let length = if lines.is_empty() { 1.0 } else { words / self.usual_words };
            let tallies = self.tally(matches.iter().chain(&title));
            let bm25: f64 = tallies
                .iter()
                .map(|(count, weight)| weight * PASSAGE.saturation(*count, length))
                .sum();
            PASSAGE_WEIGHT * bm25 + PAIR_WEIGHT * self.pairs(&matches).max(title_pairs)
        };
        let scored = passages.map(|lines| (score(lines), lines));
        let (passage_score, passage) = scored
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .unwrap_or((score(&[]), &[]));

        let strength = |line: &Line| {
            self.tally(line.matches.iter()).iter().map(|(_, weight)| weight).sum::<f64>()
        };
        let best_line = passage.iter().rev().max_by(|a, b| strength(a).total_cmp(&strength(b)));
        let rarest = best_line.and_then(|line| {
            line.matches.iter().rev().max_by(|a, b| a.weight.total_cmp(&b.weight))
        });
        let held = self.tally(passage.iter().flat_map(|line| &line.matches).chain(&title));
        let words = || self.concepts.iter().zip(&held).filter(|(concept, _)| concept.is_word);
        let asked: f64 = words().map(|(concept, _)| concept.weight).sum();
        let anywhere = self.tally(body.iter().flat_map(|line| &line.matches).chain(&title));
        let all: f64 = self.concepts.iter().map(|concept| concept.weight).sum();
        let fit = Fit {
            share: anywhere.iter().map(|(_, weight)| weight).sum::<f64>()
                / all.max(f64::MIN_POSITIVE),
            length: analysis.length() as usize,
            ..Fit::default()
        };
        Ranked {
            fit,
            score: whole_score + passage_score,
            passage: passage
                .first()
                .zip(passage.last())
                .map_or(0..0, |(first, last)| first.span.start..last.span.end),
            focus: rarest.map_or(page.note.body_start(), |rarest| rarest.offset),
            coverage: words().map(|(_, (_, weight))| weight).sum::<f64>()
                / asked.max(f64::MIN_POSITIVE),
            matched: words().filter(|(_, (count, _))| *count > 0.0).count(),
            page,
        }
    }

    fn matches(&self, term: Term, offset: usize, position: usize) -> impl Iterator<Item = Match> {
        self.meanings.get(&term).into_iter().flatten().map(move |&(concept, weight)| Match {
            concept,
            weight,
            offset,
            position,
        })
    }

    /// The lines that hold any token. `end_of` gives the end of the line around an offset.
    fn lines(&self, tokens: &[Token], end_of: impl Fn(usize) -> usize) -> Vec<Line> {
        let (mut lines, mut line, mut end, mut position) = (Vec::new(), Line::default(), None, 0);
        for token in tokens {
            if end.is_some_and(|end| token.offset >= end) || line.words >= LINE_WORDS_MAX {
                lines.push(std::mem::take(&mut line));
                end = None;
            }
            if end.is_none() {
                line.span.start = token.offset;
            }
            let line_end = *end.get_or_insert_with(|| end_of(token.offset));
            line.span.end = line_end.min(token.offset + WORD_BYTES_USUAL);
            line.matches.extend(self.matches(token.term, token.offset, position));
            let is_word = usize::from(token.kind == TokenKind::Word);
            line.words += is_word;
            position += is_word;
        }
        lines.extend(end.map(|_| line));
        lines
    }

    /// For each concept, how often it is matched and the weight of its best form.
    fn tally<'m>(&self, matches: impl Iterator<Item = &'m Match>) -> Vec<(f64, f64)> {
        let mut tallies = vec![(0.0, 0.0_f64); self.concepts.len()];
        for found in matches {
            let (sum, best) = &mut tallies[found.concept];
            (*sum, *best) = (*sum + found.weight, best.max(found.weight));
        }
        // A weaker form counts as a part of an occurrence.
        tallies
            .into_iter()
            .map(|(sum, best)| (if best > 0.0 { sum / best } else { 0.0 }, best))
            .collect()
    }

    /// The weight of the query's neighbouring words that stand close together here too.
    fn pairs(&self, matches: &[Match]) -> f64 {
        let mut best = vec![0.0_f64; self.concepts.len()];
        for (at, first) in matches.iter().enumerate() {
            for second in matches[at + 1..]
                .iter()
                .take_while(|second| second.position - first.position <= PAIR_DISTANCE)
            {
                if first.concept.abs_diff(second.concept) == 1 && first.position != second.position
                {
                    let pair = &mut best[first.concept.min(second.concept)];
                    *pair = pair.max((first.weight + second.weight) / 2.0);
                }
            }
        }
        best.iter().sum()
    }
}

/// Adds how alike the query is, in runs of characters, to each description and best passage.
pub(crate) fn add_grams(query: &str, ranked: &mut [Ranked]) {
    let text = |Ranked { page, passage, .. }: &Ranked| {
        let whole = page.note.as_str();
        let passage = &whole[passage.start..whole.floor_char_boundary(passage.end)];
        format!("{} {passage}", page.note.description().unwrap_or_default())
    };
    let scores = crate::grams::scores(query, &ranked.iter().map(text).collect::<Vec<_>>());
    for (ranked, score) in ranked.iter_mut().zip(scores) {
        ranked.score += GRAM_WEIGHT * score;
        ranked.fit.words = ranked.score;
    }
}
