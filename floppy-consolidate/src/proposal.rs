//! Ranks what is worth a person's look.

use std::collections::BTreeSet;
use std::fmt;

use floppy_edit::joined_body;
use floppy_heat::HeatLog;
use floppy_index::Tree;
use floppy_model::{Date, Memory, Note, RelPath, Thousands, fingerprint, one_line, size};
use floppy_quota::Quota;
use serde::{Deserialize, Serialize};

use crate::Record;
use crate::candidates::candidates;
use crate::diff::short_diff;
use crate::graph::Links;
use crate::profile::Profiles;

/// What is proposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Fold the first note into the second.
    Merge,
    /// Bring the first note up to date. A second is the one that seems to have overtaken it.
    Rewrite,
    /// Remove the first note. The second replaces it.
    Delete,
}

/// One thing that could be done.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Proposal {
    /// Its name, which changes when the text of its notes does.
    pub id: String,
    /// Its place in the list, from 1.
    pub number: usize,
    /// What is proposed.
    pub kind: Kind,
    /// The note that would change or go, then the one that stays.
    pub notes: Vec<RelPath>,
    /// The `rev` of each.
    pub revs: Vec<String>,
    /// From 0 to 1. It orders the list, and is no probability.
    pub score: f64,
    /// Why.
    pub reasons: Vec<String>,
    /// How the notes differ, in a few lines.
    pub diff: String,
    /// The characters that it gives back with no new text.
    pub chars_saved: usize,
    /// Those that it gives back if nothing of the first note is kept.
    pub chars_saved_max: usize,
}

/// What a pass looks at, and what is known besides the notes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Only proposals with a note in this half or group.
    pub half: Option<String>,
    /// The most proposals; all of them if `None`.
    pub limit: Option<usize>,
    /// Today's date. Without it no note is stale.
    pub today: Option<Date>,
    /// The heat log.
    pub heat: HeatLog,
    /// The notes whose cited code has changed.
    pub drifted: BTreeSet<RelPath>,
    /// What was declined before.
    pub record: Record,
}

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
    /// How many were left out because they were declined.
    pub declined: usize,
}

/// A proposal before it is ranked. Its notes are positions in [`Judge::profiles`].
pub(crate) struct Case {
    pub(crate) kind: Kind,
    pub(crate) notes: Vec<usize>,
    pub(crate) score: f32,
    pub(crate) reasons: Vec<String>,
}

pub(crate) struct Judge<'a> {
    pub(crate) memory: &'a Memory,
    pub(crate) options: &'a Options,
    pub(crate) quota: Quota,
    pub(crate) profiles: Profiles<'a>,
    pub(crate) links: Links<'a>,
}

impl Judge<'_> {
    pub(crate) fn reads(&self, number: usize) -> usize {
        self.options.heat.heat_of(self.profiles.all[number].note).reads
    }
}

/// Ranks the proposals for the shared project notes. The same input always gives the same list.
pub fn propose(memory: &Memory, options: &Options) -> Pass {
    let tree = Tree::new(memory);
    let notes: Vec<&Note> = memory
        .notes()
        .filter(|note| note.scope().is_corpus() && tree.index(note.path().as_str()).is_none())
        .collect();
    let is_asked = |number: &usize| {
        let path = notes[*number].path();
        options.half.as_deref().is_none_or(|half| {
            memory.layout().half(path) == Some(half) || path.inside(half).is_some()
        })
    };
    let (quota, profiles, links) = (
        Quota::of(memory).unwrap_or_default(),
        Profiles::new(memory, &notes),
        Links::new(memory, &notes),
    );
    let mut pairs: Vec<(usize, usize)> =
        candidates(&profiles).into_iter().chain(links.pairs()).collect();
    // A note that is true on one machine says nothing of another.
    pairs.retain(|(a, b)| (is_asked(a) || is_asked(b)) && notes[*a].scope() == notes[*b].scope());
    pairs.sort_unstable();
    pairs.dedup();

    let mut judge = Judge { memory, options, quota, profiles, links };
    let mut cases: Vec<Case> = pairs.into_iter().filter_map(|(a, b)| judge.pair(a, b)).collect();
    cases.extend((0..notes.len()).filter(is_asked).filter_map(|number| judge.single(number)));
    cases.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.notes.cmp(&b.notes)));

    let mut pass = Pass { notes: (0..notes.len()).filter(is_asked).count(), ..Pass::default() };
    // Each note is acted on once, and one that goes is nobody's replacement.
    let (mut acted_on, mut going, mut staying) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for case in cases {
        let (first, named): (usize, Vec<&Note>) =
            (case.notes[0], case.notes.iter().map(|number| notes[*number]).collect());
        let (id, goes) = (id_of(&named), case.kind != Kind::Rewrite);
        if acted_on.contains(&first)
            || case.notes.iter().any(|number| going.contains(number))
            || goes && staying.contains(&first)
        {
            continue;
        }
        if options.record.is_declined(&id) {
            pass.declined += 1;
            continue;
        }
        acted_on.insert(first);
        going.extend(goes.then_some(first));
        staying.extend(case.notes.get(1).copied());
        if options.limit.is_some_and(|limit| pass.proposals.len() >= limit) {
            pass.more += 1;
        } else {
            pass.proposals.push(Proposal::new(id, pass.proposals.len() + 1, case, &named));
        }
    }
    pass
}

/// It goes by slugs and words, so that a move or another checkout's line ends leave it as it is.
pub(crate) fn id_of(notes: &[&Note]) -> String {
    let said = |note: &&Note| {
        one_line(&format!("{} {} {:?} {}", note.slug(), note.summary(), note.as_of(), note.body()))
    };
    let parts: BTreeSet<String> = notes.iter().map(said).collect();
    fingerprint(Vec::from_iter(parts).join("\n").as_bytes())[..8].to_owned()
}

impl Proposal {
    fn new(id: String, number: usize, case: Case, notes: &[&Note]) -> Self {
        let (first, second) = (notes[0], notes.get(1));
        let chars_saved = match (case.kind, second) {
            (Kind::Merge, Some(kept)) => (first.size() + size(kept.body()))
                .saturating_sub(size(&joined_body(kept, &[first]))),
            (Kind::Delete, _) => first.size(),
            _ => 0,
        };
        Self {
            id,
            number,
            kind: case.kind,
            notes: notes.iter().map(|note| note.path().clone()).collect(),
            revs: notes.iter().map(|note| note.rev()).collect(),
            score: (f64::from(case.score) * 1000.0).round() / 1000.0,
            reasons: case.reasons,
            diff: second.map(|second| short_diff(first, second)).unwrap_or_default(),
            chars_saved,
            chars_saved_max: first.size(),
        }
    }
}

impl fmt::Display for Proposal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, relation) = match self.kind {
            Kind::Merge => ("merge", " into"),
            Kind::Rewrite => ("rewrite", ", given"),
            Kind::Delete => ("delete", ", replaced by"),
        };
        let other =
            self.notes.get(1).map(|other| format!("{relation} {other}")).unwrap_or_default();
        let first = self.notes.first().map_or("", RelPath::as_str);
        writeln!(
            f,
            "{}. {verb} {first}{other}  [id {}, score {:.2}]",
            self.number, self.id, self.score
        )?;
        writeln!(f, "   {}", self.reasons.join("; "))?;
        self.diff.lines().try_for_each(|line| writeln!(f, "   {line}"))?;
        let (least, most) = (Thousands(self.chars_saved), Thousands(self.chars_saved_max));
        match self.kind {
            Kind::Merge => writeln!(
                f,
                "   Gives back {least} characters as joined, and up to {most} with a merged text."
            ),
            Kind::Rewrite => writeln!(f, "   Gives back up to {most} characters."),
            Kind::Delete => writeln!(f, "   Gives back {least} characters."),
        }
    }
}
