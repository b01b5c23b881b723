//! The pairs worth a close look, found without comparing all of them.

use floppy_text::Term;
use foldhash::HashMap;

use crate::profile::{Profiles, Vector};

/// How many of a note's weightiest terms stand for it.
const KEY_TERMS: usize = 24;
/// How many of the notes with a term each is paired with. It keeps the work linear.
const WINDOW: usize = 24;
const PARTNERS: usize = 4;

/// For each note, the few others that share the most of its key terms, and of its title's.
pub(crate) fn candidates(profiles: &Profiles) -> Vec<(usize, usize)> {
    let weightiest = |vector: &Vector, most: usize| {
        let is_shared = |(term, _): &(Term, f32)| profiles.holders[term.index()] > 1;
        let mut terms: Vec<(Term, f32)> = vector.0.iter().copied().filter(is_shared).collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.truncate(most);
        terms
    };
    // Apart, since one word of a short title weighs as much as many of a text.
    let all = profiles.all.iter();
    let texts: Vec<_> = all.clone().map(|profile| weightiest(&profile.lead, KEY_TERMS)).collect();
    let titles: Vec<_> = all.map(|profile| weightiest(&profile.title, KEY_TERMS / 4)).collect();
    [partners(&texts, PARTNERS), partners(&titles, PARTNERS / 2)].concat()
}

fn partners(keys: &[Vec<(Term, f32)>], most: usize) -> Vec<(usize, usize)> {
    let mut holders: HashMap<Term, Vec<(usize, f32)>> = HashMap::default();
    for (number, terms) in keys.iter().enumerate() {
        for (term, weight) in terms {
            holders.entry(*term).or_default().push((number, *weight));
        }
    }
    let mut pairs = Vec::new();
    let mut sums = vec![0.0_f32; keys.len()];
    for (number, terms) in keys.iter().enumerate() {
        let mut met: Vec<usize> = Vec::new();
        for (term, weight) in terms {
            let holding = &holders[term];
            let own = holding.partition_point(|(other, _)| *other < number);
            for (other, theirs) in
                holding.iter().skip(own.saturating_sub(WINDOW)).take(2 * WINDOW + 1)
            {
                if sums[*other] == 0.0 {
                    met.push(*other);
                }
                sums[*other] += weight * theirs;
            }
        }
        let mut overlaps: Vec<(usize, f32)> = met
            .into_iter()
            .map(|other| (other, std::mem::take(&mut sums[other])))
            .filter(|(other, _)| *other != number)
            .collect();
        if overlaps.len() > most {
            overlaps.select_nth_unstable_by(most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        pairs.extend(
            overlaps.iter().take(most).map(|(other, _)| (number.min(*other), number.max(*other))),
        );
    }
    pairs
}
