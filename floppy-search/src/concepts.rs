//! What a query asks for, term by term, and how rare each term is.

use floppy_text::{Analyzer, Slip, Term, Token, TokenKind};
use foldhash::HashSet;
use rusqlite::Result;

use crate::dates;
use crate::index::Index;
use crate::postings::Posting;

/// A pasted stack trace or note keeps only its rarest words.
const CONCEPTS_MAX: usize = 48;
/// Up to this many words, a query is typed, so its words may be inflected or misspelt.
const TYPED_WORDS_MAX: usize = 32;
const TYPOS_MAX: usize = 3;
/// A typo is not taken for a word that more than one note in this many has, unless they are only a few.
const COMMON_ONE_IN: f64 = 5.0;
const FEW_NOTES: f64 = 3.0;

/// What each kind of stand-in is worth, against 1 for the word itself.
const TYPO_WEIGHT: f64 = 0.6;
const RELATIVE_WEIGHT: f64 = 0.7;
const EXTRA_WEIGHT: f64 = 0.4;
const DATE_WEIGHT: f64 = 1.5;
const LIKENESS_MIN: f64 = 0.7;
/// Below 1, so that one rare word does not outweigh several common ones that all match.
const RARITY_POWER: f64 = 0.7;

/// One word or date of the query, with the terms that can stand for it.
pub(crate) struct Concept {
    pub(crate) forms: Vec<Form>,
    /// What a full match is worth.
    pub(crate) weight: f64,
    pub(crate) is_word: bool,
}

pub(crate) struct Form {
    pub(crate) term: Term,
    pub(crate) weight: f64,
    pub(crate) postings: Vec<Posting>,
}

/// A query's concepts in the order of its words, and the words that were taken for typos.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) concepts: Vec<Concept>,
    pub(crate) respelled: Vec<(String, String)>,
}

pub(crate) struct Reader<'a> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) analyzer: &'a mut Analyzer,
    pub(crate) pages: f64,
}

impl Reader<'_> {
    pub(crate) fn read(&mut self, query: &str) -> Result<Reading> {
        let mut tokens = self.analyzer.tokens(query);
        if tokens.iter().any(|token| token.kind != TokenKind::Stop) {
            tokens.retain(|token| token.kind != TokenKind::Stop);
        }
        let mut seen = HashSet::default();
        tokens.retain(|token| seen.insert(token.term));
        let is_typed =
            tokens.iter().filter(|token| token.is_sequential()).count() <= TYPED_WORDS_MAX;

        let (mut reading, mut typos) = (Reading::default(), 0);
        for token in &tokens {
            let stem = self.analyzer.text(token.term).to_owned();
            let own = self.index.postings(&stem)?;
            let mut others =
                if is_typed && token.is_sequential() { self.relatives(&stem)? } else { Vec::new() };
            if let Some(word) = spelling(query, token, &tokens)
                .filter(|_| is_typed && own.is_empty() && typos < TYPOS_MAX)
            {
                typos += 1;
                if let Some(meant) = self.meant(word)? {
                    reading.respelled.push((word.to_owned(), meant.clone()));
                    others.push((meant, TYPO_WEIGHT));
                }
            }
            let share = if token.kind == TokenKind::Extra { EXTRA_WEIGHT } else { 1.0 };
            reading.concepts.push(self.concept(
                (&stem, own),
                others,
                share,
                token.is_sequential(),
            )?);
        }
        for mention in dates::mentioned(query).into_iter().take(CONCEPTS_MAX) {
            let own = self.index.postings(&mention[0].0)?;
            let mut concept =
                self.concept((&mention[0].0, own), mention[1..].to_vec(), DATE_WEIGHT, false)?;
            concept.weight = concept.forms.iter().map(|form| form.weight).fold(0.0, f64::max);
            reading.concepts.push(concept);
        }
        keep_rarest(&mut reading.concepts);
        Ok(reading)
    }

    /// Always positive, unlike the classic form, so a word in half the notes still counts.
    fn rarity(&self, postings: &[Posting]) -> f64 {
        let holding = postings.len() as f64;
        (1.0 + ((self.pages - holding).max(0.0) + 0.5) / (holding + 0.5)).ln().powf(RARITY_POWER)
    }

    fn concept(
        &mut self,
        own: (&str, Vec<Posting>),
        others: Vec<(String, f64)>,
        share: f64,
        is_word: bool,
    ) -> Result<Concept> {
        let rarity = self.rarity(&own.1);
        let mut forms =
            vec![Form { term: self.analyzer.term(own.0), weight: share * rarity, postings: own.1 }];
        for (text, fit) in others {
            let postings = self.index.postings(&text)?;
            // A rare stand-in must not outweigh the word that was asked for.
            let weight = share * fit * self.rarity(&postings).min(rarity);
            forms.push(Form { term: self.analyzer.term(&text), weight, postings });
        }
        forms.retain(|form| !form.postings.is_empty());
        Ok(Concept { forms, weight: share * rarity, is_word })
    }

    /// The terms that start like `stem`, as `config` and `configur` do, with how alike each is.
    fn relatives(&self, stem: &str) -> Result<Vec<(String, f64)>> {
        const RELATIVES_MAX: usize = 6;
        let Some((last, letter)) =
            stem.char_indices().nth(3).filter(|_| !stem.starts_with(|c: char| c.is_numeric()))
        else {
            return Ok(Vec::new());
        };
        let likeness = |other: &str| {
            let shared = stem.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
            2.0 * shared as f64 / (stem.chars().count() + other.chars().count()) as f64
        };
        let terms = self
            .index
            .starting_with(&stem[..last + letter.len_utf8()])?
            .into_iter()
            .filter(|term| term != stem);
        let mut alike: Vec<(String, f64)> = terms
            .map(|term| (likeness(&term), term))
            .filter(|(likeness, _)| *likeness >= LIKENESS_MIN)
            .map(|(likeness, term)| (term, RELATIVE_WEIGHT * likeness))
            .collect();
        alike.sort_by(|a, b| b.1.total_cmp(&a.1));
        alike.truncate(RELATIVES_MAX);
        Ok(alike)
    }

    /// The commonest known stem that is a likely slip from `word`.
    ///
    /// An unknown word is as often a name that no note has. Only keys that are swapped or doubled
    /// are so clearly a slip that they may lead to a word which is all over the memory.
    fn meant(&self, word: &str) -> Result<Option<String>> {
        let common = (self.pages / COMMON_ONE_IN).max(FEW_NOTES);
        let mut best = (0, None);
        for (stem, slip) in self.analyzer.likely_respellings(word) {
            let pages = self.index.postings(&stem)?.len();
            if pages > best.0 && (slip == Slip::Fumbled || pages as f64 <= common) {
                best = (pages, Some(stem));
            }
        }
        Ok(best.1)
    }
}

/// The word that a token came from, if it is an ordinary word. A capital or a backtick marks a name.
fn spelling<'a>(query: &'a str, token: &Token, all: &[Token]) -> Option<&'a str> {
    let (before, rest) = query.split_at(token.offset);
    let word = rest.split(|c: char| !c.is_alphanumeric()).next()?;
    let beside = |other: &&Token| other.offset == token.offset && other.kind != TokenKind::Extra;
    let is_alone = all.iter().filter(beside).count() == 1;
    let is_name = before.ends_with(['`', '@']) || !word.chars().all(char::is_lowercase);
    (token.kind == TokenKind::Word && is_alone && !is_name).then_some(word)
}

fn keep_rarest(concepts: &mut Vec<Concept>) {
    if concepts.len() > CONCEPTS_MAX {
        concepts.retain(|concept| !concept.forms.is_empty());
        let mut weights: Vec<f64> = concepts.iter().map(|concept| concept.weight).collect();
        weights.sort_by(|a, b| b.total_cmp(a));
        let least = weights.get(CONCEPTS_MAX).copied().unwrap_or(0.0);
        concepts.retain(|concept| concept.weight >= least);
        concepts.truncate(2 * CONCEPTS_MAX);
    }
}
