//! Ranks what is worth a person's look.

use std::collections::BTreeMap;

use floppy_index::Tree;
use floppy_model::Memory;
use floppy_quota::Usage;
use serde::Serialize;

use crate::cases::{Cases, Hint};
use crate::diff::{overview, short_diff};
use crate::judge::{Case, Judge};
use crate::proposal::id_of;
use crate::saving::Trials;
use crate::{Kind, Options, Proposal, Related};

/// The result of looking a memory over.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pass {
    /// How many notes were looked at.
    pub notes: usize,
    /// The proposals, best first.
    pub proposals: Vec<Proposal>,
    /// How many more there are past the limit.
    pub more: usize,
    /// The notes that are worth reading side by side, best first. Nothing is proposed for them.
    pub related: Vec<Related>,
    /// How many more of those there are past the limit.
    pub more_related: usize,
    /// How many proposals were left out because they were declined.
    pub declined: usize,
}

/// Ranks the proposals for the shared project notes. The same input always gives the same list.
pub fn propose(memory: &Memory, options: &Options) -> Pass {
    let half = options.half.as_deref();
    let limit = options.limit.unwrap_or(usize::MAX);
    let tree = Tree::new(memory);
    let trials = Trials::new(memory, &tree);
    let mut cases = Cases::new(memory, &tree, options);
    let choice = cases.choose(half);
    let mut pass = Pass { declined: choice.declined.len(), ..Pass::default() };
    pass.notes = (0..cases.judge.profiles.all.len()).filter(|it| cases.is_in(half, &[*it])).count();
    for (number, case) in (1..).zip(&choice.chosen).take(limit) {
        pass.proposals.push(proposal(&cases.judge, &trials, number, case));
    }
    pass.more = choice.chosen.len() - pass.proposals.len();

    let is_declined = |hint: &Hint| hint.notes.len() == 2 && cases.judge.is_declined(&hint.notes);
    let asked = cases.hints.iter().filter(|it| cases.is_in(half, &it.notes) && !is_declined(it));
    let hints = choice.open_hints(asked);
    for hint in hints.iter().take(limit) {
        let reasons = match hint.notes[..] {
            [a, b] => cases.judge.reasons_to_compare(a, b),
            _ => hint.reasons.clone(),
        };
        let notes = hint.notes.iter().map(|it| cases.judge.note(*it).path().clone()).collect();
        pass.related.push(Related { notes, score: rounded(hint.score), reasons });
    }
    pass.more_related = hints.len() - pass.related.len();
    pass
}

/// The proposals with these ids, from a pass over the whole memory or over any one half.
///
/// A pass over one half can have a proposal that a better one hides in a pass over all. The notes
/// are judged only once for all those passes. The `half` and `limit` of `options` are not used, and
/// an id that no pass has is not in the result.
pub fn find_proposals(
    memory: &Memory,
    options: &Options,
    ids: &[&str],
) -> BTreeMap<String, Proposal> {
    let tree = Tree::new(memory);
    let cases = Cases::new(memory, &tree, options);
    let mut wanted: Vec<&Case> = Vec::new();
    for (id, case) in &cases.ranked {
        let is_wanted = match case.cover {
            Some(_) => ids.contains(&shown_id(&cases.judge, case).as_str()),
            None => ids.contains(&id.as_str()),
        };
        if is_wanted {
            wanted.push(case);
        }
    }

    let trials = Trials::new(memory, &tree);
    let usage = Usage::of(memory);
    let mut found = BTreeMap::new();
    for half in std::iter::once(None).chain(usage.halves().map(Some)) {
        if !wanted.iter().any(|case| cases.is_in(half, &case.notes)) {
            continue;
        }
        for (number, case) in (1..).zip(cases.choose(half).chosen) {
            if let Some(position) = wanted.iter().position(|it| std::ptr::eq(*it, case)) {
                wanted.swap_remove(position);
                let proposal = proposal(&cases.judge, &trials, number, case);
                found.insert(proposal.id.clone(), proposal);
            }
        }
    }
    found
}

/// An approval must not outlive a change to the replacement, so its `rev` is a part of the id.
fn shown_id(judge: &Judge, case: &Case) -> String {
    let replacement = judge.rule_file(case).map(|file| format!("{} {}", file.path(), file.rev()));
    id_of(&judge.notes(&case.notes), replacement.as_deref())
}

fn proposal(judge: &Judge, trials: &Trials, number: usize, case: &Case) -> Proposal {
    let notes = judge.notes(&case.notes);
    let rule_file = judge.rule_file(case);
    let diff = match (&notes[..], rule_file.zip(case.cover.as_ref())) {
        (_, Some((file, cover))) => overview(&notes, &file.text.as_str()[cover.span.clone()]),
        ([first, second], _) => short_diff(first, second),
        ([] | [_], _) => String::new(),
        ([gone @ .., kept], _) => overview(gone, kept.summary()),
    };
    let mut proposal = Proposal {
        id: shown_id(judge, case),
        number,
        kind: case.kind,
        notes: notes.iter().map(|note| note.path().clone()).collect(),
        replacement: rule_file.map(|file| file.path().to_owned()),
        replacement_rev: rule_file.map(|file| file.rev()),
        revs: notes.iter().map(|note| note.rev()).collect(),
        score: rounded(case.score),
        reasons: case.reasons.clone(),
        diff,
        chars_saved: 0,
        chars_added: 0,
        chars_saved_max: 0,
    };
    let (before, after) = trials.chars(&proposal);
    proposal.chars_saved = before.saturating_sub(after);
    proposal.chars_added = after.saturating_sub(before);
    proposal.chars_saved_max = proposal.chars_saved;
    if case.kind != Kind::Delete {
        let changed = &notes[..(notes.len() - 1).max(1)];
        let chars: usize = changed.iter().map(|note| note.size()).sum();
        proposal.chars_saved_max = chars.max(proposal.chars_saved);
    }
    proposal
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}
