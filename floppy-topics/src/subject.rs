//! The things that are sorted, and what is read from them.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{Memory, Note, RelPath};
use floppy_text::{Analyzer, Term, TokenKind};
use foldhash::HashMap;

use crate::vector::{Feature, Vector};
use crate::words::{Word, topic_words};

/// A note says what it is about early on.
const TEXT_BYTES_MAX: usize = 4000;
const OPENING_BYTES: usize = 400;
const FEATURES_MAX: usize = 64;
/// How many times a word of the name, a word of the summary and a link count.
const NAME_WEIGHT: usize = 3;
const SUMMARY_WEIGHT: usize = 2;
const LINK_WEIGHT: usize = 2;

/// A note, a section or a folder that is to be sorted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// Its file's name or its heading, which counts for most.
    pub name: String,
    /// What it is about, in a line.
    pub summary: String,
    /// Its text.
    pub text: &'a str,
    /// The notes that it is or links to.
    pub links: Vec<&'a RelPath>,
}

impl<'a> Subject<'a> {
    /// Something with no summary and no links.
    pub fn new(name: &str, text: &'a str) -> Self {
        Self { name: name.to_owned(), text, ..Self::default() }
    }

    /// A note of `memory`.
    pub fn of_note(memory: &'a Memory, note: &'a Note) -> Self {
        let linked = note.links().iter().filter_map(|link| memory.linked_note(note.path(), link));
        let title = note.value("title").or(note.name()).unwrap_or_default();
        Self {
            name: note.slug().to_owned(),
            summary: format!("{title} {}", note.summary()),
            text: note.body(),
            links: linked.chain([note]).map(|note| note.path()).collect(),
        }
    }
}

/// What a subject is compared by.
pub(crate) struct Profile {
    pub(crate) name: String,
    /// Its summary and the start of its text, as they are written.
    pub(crate) opening: String,
    pub(crate) name_words: Vec<Word>,
    pub(crate) summary_words: Vec<Word>,
    pub(crate) vector: Vector,
}

impl Profile {
    /// The words of its name, then those of its summary.
    pub(crate) fn words(&self) -> impl Iterator<Item = &Word> {
        self.name_words.iter().chain(&self.summary_words)
    }

    /// The terms of those words.
    pub(crate) fn terms(&self) -> BTreeSet<Term> {
        self.words().map(|word| word.term).collect()
    }
}

/// How many of `profiles` have each term in their name or summary.
pub(crate) fn term_counts<'a>(
    profiles: impl IntoIterator<Item = &'a Profile>,
) -> BTreeMap<Term, usize> {
    let mut counts = BTreeMap::new();
    for term in profiles.into_iter().flat_map(Profile::terms) {
        *counts.entry(term).or_default() += 1;
    }
    counts
}

pub(crate) fn profiles(analyzer: &mut Analyzer, subjects: &[Subject]) -> Vec<Profile> {
    let mut numbers: HashMap<&RelPath, usize> = HashMap::default();
    let mut holders: HashMap<Feature, usize> = HashMap::default();
    let mut profiles = Vec::new();
    let mut bags = Vec::new();
    for subject in subjects {
        let name_words = topic_words(analyzer, &subject.name);
        // Words take the even numbers, and notes the odd ones.
        let mut bag: Vec<Feature> = name_words.iter().map(|word| word.term.index() * 2).collect();
        bag = bag.repeat(NAME_WEIGHT);
        bag.extend(words_in(analyzer, &subject.summary).repeat(SUMMARY_WEIGHT));
        let text = &subject.text[..subject.text.floor_char_boundary(TEXT_BYTES_MAX)];
        bag.extend(words_in(analyzer, text));
        for path in &subject.links {
            let next = numbers.len();
            bag.extend([*numbers.entry(path).or_insert(next) * 2 + 1; LINK_WEIGHT]);
        }
        bag.sort_unstable();
        for run in bag.chunk_by(Feature::eq) {
            *holders.entry(run[0]).or_default() += 1;
        }
        bags.push(bag);
        profiles.push(Profile {
            name: subject.name.clone(),
            opening: format!(
                "{} {}",
                subject.summary,
                &text[..text.floor_char_boundary(OPENING_BYTES)]
            ),
            name_words,
            summary_words: topic_words(analyzer, &subject.summary),
            vector: Vector::default(),
        });
    }
    for (profile, bag) in profiles.iter_mut().zip(bags) {
        let shared = bag.chunk_by(Feature::eq).filter(|run| holders[&run[0]] > 1);
        let weights = shared.map(|run| {
            let rarity = ((subjects.len() + 1) as f32 / holders[&run[0]] as f32).ln();
            (run[0], (1.0 + (run.len() as f32).ln()) * rarity)
        });
        profile.vector = Vector::new(weights.collect(), FEATURES_MAX);
    }
    profiles
}

fn words_in(analyzer: &mut Analyzer, text: &str) -> Vec<Feature> {
    let mut features = Vec::new();
    for token in analyzer.tokens(text) {
        // Notes of one day share a date, and no topic.
        let is_number = analyzer.text(token.term).starts_with(|c: char| c.is_ascii_digit());
        if token.kind == TokenKind::Word && !is_number {
            features.push(token.term.index() * 2);
        }
    }
    features
}
