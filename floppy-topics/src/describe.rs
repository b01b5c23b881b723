//! The line that says what a folder holds.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{clip, one_line};
use floppy_text::{Analyzer, Term, is_unspaced};

use crate::words::{capitalised, topic_words, without_serials};

const SEPARATOR: &str = "; ";
const MORE: &str = "; and more";

/// The title of one entry.
struct Phrase {
    text: String,
    terms: BTreeSet<Term>,
    /// Whether it has a word of the folder's title, and so is no chance member.
    is_typical: bool,
}

impl Phrase {
    fn new(analyzer: &mut Analyzer, entry: &str, known: &BTreeSet<Term>) -> Self {
        let whole = without_serials(&one_line(entry));
        let terms: BTreeSet<Term> =
            topic_words(analyzer, &whole).iter().map(|it| it.term).collect();
        let mut text = whole.as_str();
        // The folder's title has said these words already. In Japanese a particle would be left behind.
        while let Some((first, rest)) = text.split_once(' ')
            && rest.contains(' ')
            && rest.starts_with(char::is_alphanumeric)
            && !rest.contains(is_unspaced)
            && let [word] = &topic_words(analyzer, first)[..]
            && word.written == first
            && known.contains(&word.term)
        {
            text = rest;
        }
        let is_cut = !entry.starts_with(text);
        let text = if is_cut { capitalised(text) } else { text.to_owned() };
        Self { text, is_typical: !terms.is_disjoint(known), terms }
    }

    fn cost(&self) -> usize {
        self.text.chars().count() + SEPARATOR.len()
    }
}

/// What a folder holds, in at most `room` characters: the titles of its entries, or as many as fit.
///
/// Those are chosen that together use the most of the entries' common words.
///
/// ```
/// let entries = ["Deploy 001 rollback steps", "Deploy only before noon", "Rollback of a migration"];
/// let line = floppy_topics::describe("Deploys", &entries, 100);
/// assert_eq!(line, "Rollback steps; Only before noon; Rollback of a migration");
/// assert_eq!(floppy_topics::describe("Deploys", &entries, 25), "Rollback steps; and more");
/// ```
pub fn describe(title: &str, entries: &[impl AsRef<str>], room: usize) -> String {
    let mut analyzer = Analyzer::new("en");
    let mut said: BTreeSet<Term> =
        topic_words(&mut analyzer, title).iter().map(|word| word.term).collect();
    let mut phrases: Vec<Phrase> =
        entries.iter().map(|entry| Phrase::new(&mut analyzer, entry.as_ref(), &said)).collect();
    let mut counts: BTreeMap<Term, usize> = BTreeMap::new();
    for term in phrases.iter().flat_map(|phrase| &phrase.terms) {
        *counts.entry(*term).or_default() += 1;
    }
    let mut seen = BTreeSet::new();
    phrases.retain(|phrase| seen.insert(phrase.text.to_lowercase()));
    let all = phrases.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(SEPARATOR);
    if all.chars().count() <= room {
        return all;
    }

    let mut chosen = Vec::new();
    let mut left = (room + SEPARATOR.len()).saturating_sub(MORE.len());
    loop {
        phrases.retain(|phrase| phrase.cost() <= left);
        let worth = |phrase: &Phrase| {
            let news: usize = phrase.terms.difference(&said).map(|term| counts[term]).sum();
            // A short title is cheap, but one word says less than a phrase.
            news * if phrase.is_typical { 3000 } else { 1000 } / (phrase.cost() + 20)
        };
        let Some(best) = (0..phrases.len()).rev().max_by_key(|at| worth(&phrases[*at])) else {
            break;
        };
        let phrase = phrases.remove(best);
        left -= phrase.cost();
        said.extend(phrase.terms);
        chosen.push(phrase.text);
    }
    if chosen.is_empty() {
        return clip(&all, room).into_owned();
    }
    chosen.join(SEPARATOR) + MORE
}
