//! Ranks what is worth a person's look.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::joined_body;
use floppy_index::Tree;
use floppy_model::{Memory, Note, size};
use floppy_quota::Usage;
use serde::Serialize;

use crate::candidates::candidates;
use crate::diff::short_diff;
use crate::judge::{Case, Judge};
use crate::proposal::id_of;
use crate::{Kind, Options, Proposal, Record, Related};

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
    /// How many were left out because they were declined.
    pub declined: usize,
}

/// Ranks the proposals for the shared project notes. The same input always gives the same list.
pub fn propose(memory: &Memory, options: &Options) -> Pass {
    let half = options.half.as_deref();
    let cases = Cases::new(memory, options, half);
    let (chosen, declined) = cases.choose(half, &options.record);
    let shown = chosen.len().min(options.limit.unwrap_or(usize::MAX));
    let mut proposals = Vec::new();
    for (number, (id, case)) in (1..).zip(&chosen[..shown]) {
        proposals.push(cases.proposal(id, number, case));
    }
    Pass {
        notes: cases.notes.iter().filter(|note| is_in(memory, half, note)).count(),
        proposals,
        more: chosen.len() - shown,
        related: Vec::new(),
        declined,
    }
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
    let cases = Cases::new(memory, options, None);
    let usage = Usage::of(memory);
    let mut found = BTreeMap::new();
    for half in std::iter::once(None).chain(usage.halves().map(Some)) {
        if ids.iter().all(|id| found.contains_key(*id)) {
            break;
        }
        let (chosen, _) = cases.choose(half, &options.record);
        for (number, (id, case)) in (1..).zip(chosen) {
            if ids.contains(&id.as_str()) && !found.contains_key(&id) {
                let proposal = cases.proposal(&id, number, case);
                found.insert(id, proposal);
            }
        }
    }
    found
}

/// Every case that could be proposed, best first.
struct Cases<'a> {
    memory: &'a Memory,
    notes: Vec<&'a Note>,
    ranked: Vec<Case>,
}

impl<'a> Cases<'a> {
    /// Judges the notes of `half`, alone and each beside its likely partners in any half.
    fn new(memory: &'a Memory, options: &Options, half: Option<&str>) -> Self {
        let tree = Tree::new(memory);
        let is_judged =
            |note: &&Note| note.scope().is_corpus() && tree.index(note.path().as_str()).is_none();
        let notes: Vec<&Note> = memory.notes().filter(is_judged).collect();
        let is_asked = |number: usize| is_in(memory, half, notes[number]);
        let mut judge = Judge::new(memory, options, &notes);

        let mut pairs = candidates(&judge.profiles);
        pairs.extend(judge.links.pairs());
        pairs.extend(judge.alike.keys());
        // A note that is true on one machine says nothing of another.
        pairs
            .retain(|&(a, b)| (is_asked(a) || is_asked(b)) && notes[a].scope() == notes[b].scope());
        pairs.sort_unstable();
        pairs.dedup();

        let mut ranked: Vec<Case> =
            pairs.into_iter().filter_map(|(a, b)| judge.pair(a, b)).collect();
        for number in (0..notes.len()).filter(|number| is_asked(*number)) {
            ranked.extend(judge.single(number));
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.notes.cmp(&b.notes)));
        Self { memory, notes, ranked }
    }

    /// The cases of `half` that can all be carried out, with their ids, and how many were declined.
    ///
    /// Each note is acted on once, and one that goes is nobody's replacement.
    fn choose(&self, half: Option<&str>, record: &Record) -> (Vec<(String, &Case)>, usize) {
        let mut acted_on = BTreeSet::new();
        let mut going = BTreeSet::new();
        let mut staying = BTreeSet::new();
        let mut chosen = Vec::new();
        let mut declined = 0;
        for case in &self.ranked {
            let first = case.notes[0];
            let goes = case.kind != Kind::Rewrite;
            let is_asked =
                case.notes.iter().any(|number| is_in(self.memory, half, self.notes[*number]));
            let is_in_the_way = acted_on.contains(&first)
                || case.notes.iter().any(|number| going.contains(number))
                || goes && staying.contains(&first);
            if !is_asked || is_in_the_way {
                continue;
            }
            let id = id_of(&self.notes_of(case));
            if record.is_declined(&id) {
                declined += 1;
                continue;
            }
            acted_on.insert(first);
            if goes {
                going.insert(first);
            }
            staying.extend(case.notes.get(1).copied());
            chosen.push((id, case));
        }
        (chosen, declined)
    }

    fn proposal(&self, id: &str, number: usize, case: &Case) -> Proposal {
        let notes = self.notes_of(case);
        let first = notes[0];
        let second = notes.get(1);
        let chars_saved = match (case.kind, second) {
            (Kind::Merge, Some(kept)) => {
                let joined = size(&joined_body(kept, &[first]));
                (first.size() + size(kept.body())).saturating_sub(joined)
            }
            (Kind::Delete, _) => first.size(),
            _ => 0,
        };
        Proposal {
            id: id.to_owned(),
            number,
            kind: case.kind,
            notes: notes.iter().map(|note| note.path().clone()).collect(),
            replacement: None,
            revs: notes.iter().map(|note| note.rev()).collect(),
            score: (f64::from(case.score) * 1000.0).round() / 1000.0,
            reasons: case.reasons.clone(),
            diff: second.map(|second| short_diff(first, second)).unwrap_or_default(),
            chars_saved,
            chars_saved_max: first.size(),
        }
    }

    fn notes_of(&self, case: &Case) -> Vec<&'a Note> {
        case.notes.iter().map(|number| self.notes[*number]).collect()
    }
}

/// Whether `note` is in a half or a group. `None` stands for the whole memory.
fn is_in(memory: &Memory, half: Option<&str>, note: &Note) -> bool {
    let Some(half) = half else { return true };
    memory.layout().half(note.path()) == Some(half) || note.path().inside(half).is_some()
}
