//! What a new topic is called.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use floppy_text::Term;

use crate::spelling::spelled;
use crate::subject::{Profile, term_counts};
use crate::words::capitalised;

/// The title of `members`, which gathered around `label`.
///
/// `everywhere` counts the terms of all the subjects that were divided, and `spent` are no names.
pub(crate) fn title(
    label: Term,
    members: &[&Profile],
    everywhere: &BTreeMap<Term, usize>,
    spent: &BTreeSet<Term>,
) -> String {
    let mut title = spelling(label, members);
    let next = usual_next(label, members).filter(|next| !spent.contains(next));
    if let Some(next) = next {
        title = format!("{title} {}", spelling(next, members));
    }
    // If many joined for their texts, the label alone would not lead a reader to them.
    let others: Vec<&Profile> =
        members.iter().copied().filter(|member| !member.terms().contains(&label)).collect();
    if others.len() * 3 >= members.len() {
        let here = term_counts(members.iter().copied());
        let is_own = |term: &Term| here[term] * 2 >= everywhere[term] && !spent.contains(term);
        let mut seconds = term_counts(others);
        seconds.retain(|term, count| *count >= 2 && is_own(term) && Some(*term) != next);
        let named = |term: Term| {
            let in_name = |member: &&&Profile| member.name_words.iter().any(|it| it.term == term);
            members.iter().filter(in_name).count()
        };
        let ranked = seconds.into_iter().map(|(term, count)| (named(term), count, Reverse(term)));
        if let Some((named @ 2.., _, Reverse(second))) = ranked.max()
            && named * 4 >= members.len()
        {
            title = format!("{title} and {}", spelling(second, members));
        }
    }
    let openings: Vec<&str> = members.iter().map(|member| member.opening.as_str()).collect();
    capitalised(&spelled(&title, &openings))
}

/// The word that follows `label` in most names that have it, as "review" follows "code".
fn usual_next(label: Term, members: &[&Profile]) -> Option<Term> {
    let mut counts: BTreeMap<Option<Term>, usize> = BTreeMap::new();
    for words in members.iter().map(|member| &member.name_words) {
        if let Some(at) = words.iter().position(|word| word.term == label) {
            *counts.entry(words.get(at + 1).map(|word| word.term)).or_default() += 1;
        }
    }
    let holders: usize = counts.values().sum();
    let (next, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    next.filter(|next| *next != label && count >= 2 && count * 4 >= holders * 3)
}

/// The commonest form of a term.
fn spelling(term: Term, members: &[&Profile]) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for word in members.iter().flat_map(|member| member.words()).filter(|word| word.term == term) {
        *counts.entry(word.written.to_lowercase()).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(word, _)| word).unwrap_or_default()
}

/// The titles of runs of sorted names, as on the volumes of an encyclopedia: "Apple to fig".
pub(crate) fn range_titles(runs: &[Vec<&str>]) -> Vec<String> {
    let words = |name: &str| -> Vec<String> {
        let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        parts.map(str::to_lowercase).collect()
    };
    let ends = runs.iter().filter_map(|run| Some([words(run.first()?), words(run.last()?)]));
    let ends: Vec<[Vec<String>; 2]> = ends.collect();
    let longest = ends.iter().flatten().map(Vec::len).max().unwrap_or(0);
    let cut = |name: &[String], length: usize| name[..length.min(name.len())].join(" ");
    let tells_apart = |length: &usize| {
        ends.windows(2).all(|pair| cut(&pair[0][1], *length) != cut(&pair[1][0], *length))
    };
    let length = (1..longest).find(tells_apart).unwrap_or(longest);
    let title = |[first, last]: &[Vec<String>; 2]| match (cut(first, length), cut(last, length)) {
        (first, last) if first == last => capitalised(&first),
        (first, last) => capitalised(&format!("{first} to {last}")),
    };
    ends.iter().map(title).collect()
}
