//! Everything that could be proposed for a memory, and the choice among it.

use std::collections::BTreeSet;

use floppy_index::Tree;
use floppy_model::{Memory, Note};
use foldhash::HashMap;

use crate::candidates::candidates;
use crate::cover::{Coverage, Rules};
use crate::judge::{Case, Judge, ordered};
use crate::proposal::id_of;
use crate::{Kind, Options};

/// How close two notes must be to be worth reading side by side.
const RELATED_MIN: f32 = 0.15;

/// The notes of a whole memory, judged once. Every half's pass chooses from the same cases.
pub(crate) struct Cases<'a> {
    pub(crate) judge: Judge<'a>,
    /// Best first, each with the id under which it is declined.
    pub(crate) ranked: Vec<(String, Case)>,
    /// Best first.
    pub(crate) hints: Vec<Hint>,
}

/// Two notes that are close, or one that is close to a rule file.
pub(crate) struct Hint {
    pub(crate) notes: Vec<usize>,
    pub(crate) score: f32,
    /// Those of a pair are worked out only if it is shown.
    pub(crate) reasons: Vec<String>,
}

/// The cases of one pass.
#[derive(Default)]
pub(crate) struct Choice<'c> {
    /// Those that can all be carried out, best first.
    pub(crate) chosen: Vec<&'c Case>,
    pub(crate) declined: Vec<&'c Case>,
}

impl<'a> Cases<'a> {
    pub(crate) fn new(memory: &'a Memory, tree: &Tree, options: &'a Options) -> Self {
        let is_judged =
            |note: &&Note| note.scope().is_corpus() && tree.index(note.path().as_str()).is_none();
        let notes: Vec<&Note> = memory.notes().filter(is_judged).collect();
        let mut judge = Judge::new(memory, options, &notes);

        let mut hints = Vec::new();
        let mut pairs = Vec::new();
        for (a, b) in likely_pairs(&judge) {
            let score = judge.closeness(a, b);
            pairs.extend(judge.pair(a, b, score));
            if score >= RELATED_MIN {
                hints.push(Hint { notes: vec![a, b], score, reasons: Vec::new() });
            }
        }
        let mut cases = with_clusters(&judge, pairs);

        let rules = Rules::new(&mut judge);
        for number in 0..notes.len() {
            cases.extend(judge.single(number));
            match rules.coverage(&mut judge, number) {
                Some(Coverage::Whole(case)) => cases.push(case),
                // Halved, it is about the closeness of a pair that is as well worth reading.
                Some(Coverage::Part { share, reasons }) => {
                    hints.push(Hint { notes: vec![number], score: share / 2.0, reasons });
                }
                None => {}
            }
        }
        rank(&mut cases);
        hints.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.notes.cmp(&b.notes)));
        let with_id = |case: Case| {
            let replacement = judge.rule_file(&case).map(|file| file.path());
            (id_of(&judge.notes(&case.notes), replacement), case)
        };
        let ranked = cases.into_iter().map(with_id).collect();
        Self { judge, ranked, hints }
    }

    /// The cases of `half`. Each note is acted on once, and one that goes is nobody's replacement.
    pub(crate) fn choose(&self, half: Option<&str>) -> Choice<'_> {
        let mut acted_on: BTreeSet<&usize> = BTreeSet::new();
        let mut going: BTreeSet<&usize> = BTreeSet::new();
        let mut staying: BTreeSet<&usize> = BTreeSet::new();
        let mut choice = Choice::default();
        for (id, case) in self.ranked.iter().filter(|(_, case)| self.is_in(half, &case.notes)) {
            let (changed, kept) = match &case.notes[..] {
                [changed @ .., kept] if !changed.is_empty() => (changed, Some(kept)),
                alone => (alone, None),
            };
            let goes = case.kind != Kind::Rewrite;
            let is_in_the_way = case.notes.iter().any(|number| going.contains(number))
                || changed.iter().any(|it| acted_on.contains(it) || goes && staying.contains(it));
            if is_in_the_way {
                continue;
            }
            if self.judge.options.record.is_declined(id) {
                choice.declined.push(case);
                continue;
            }
            acted_on.extend(changed);
            if goes {
                going.extend(changed);
            }
            staying.extend(kept);
            choice.chosen.push(case);
        }
        choice
    }

    /// Whether one of `notes` is in a half or a group. `None` stands for the whole memory.
    pub(crate) fn is_in(&self, half: Option<&str>, notes: &[usize]) -> bool {
        let Some(half) = half else { return true };
        let layout = self.judge.memory.layout();
        let mut paths = notes.iter().map(|number| self.judge.note(*number).path());
        paths.any(|path| layout.half(path) == Some(half) || path.inside(half).is_some())
    }
}

/// The pairs that are worth a close look, each once.
fn likely_pairs(judge: &Judge) -> Vec<(usize, usize)> {
    let mut pairs = candidates(&judge.profiles);
    pairs.extend(judge.links.pairs());
    pairs.extend(judge.alike.keys());
    // A note that is true on one machine says nothing of another.
    pairs.retain(|&(a, b)| judge.note(a).scope() == judge.note(b).scope());
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// The cases for clusters, and those of `pairs` that are not inside one.
fn with_clusters(judge: &Judge, mut pairs: Vec<Case>) -> Vec<Case> {
    rank(&mut pairs);
    let mut clusters = judge.finished_works();
    drop_inside(&mut pairs, &clusters);
    clusters.extend(judge.clusters(&pairs));
    drop_inside(&mut pairs, &clusters);
    pairs.append(&mut clusters);
    pairs
}

fn drop_inside(pairs: &mut Vec<Case>, clusters: &[Case]) {
    let mut cluster_of = HashMap::default();
    for (cluster, case) in clusters.iter().enumerate() {
        cluster_of.extend(case.notes.iter().map(|note| (*note, cluster)));
    }
    pairs.retain(|case| {
        let first = cluster_of.get(&case.notes[0]);
        first.is_none() || first != cluster_of.get(&case.notes[1])
    });
}

fn rank(cases: &mut [Case]) {
    cases.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.notes.cmp(&b.notes)));
}

impl Choice<'_> {
    /// Those of `hints` that no case has answered, and no better hint has led to.
    pub(crate) fn open_hints<'h>(&self, hints: impl Iterator<Item = &'h Hint>) -> Vec<&'h Hint> {
        // The notes of one merge or deletion count as the one that stays.
        let mut heirs = HashMap::default();
        for case in self.chosen.iter().filter(|case| case.kind != Kind::Rewrite) {
            if let [gone @ .., kept] = &case.notes[..] {
                heirs.extend(gone.iter().map(|note| (*note, *kept)));
            }
        }
        let key = |a: usize, b: usize| {
            ordered(*heirs.get(&a).unwrap_or(&a), *heirs.get(&b).unwrap_or(&b))
        };
        let mut met = BTreeSet::new();
        for case in self.chosen.iter().chain(&self.declined) {
            for (position, a) in case.notes.iter().enumerate() {
                met.extend(case.notes[..position].iter().map(|b| key(*a, *b)));
            }
        }
        let is_open = |hint: &&Hint| match hint.notes[..] {
            [a, b] => met.insert(key(a, b)),
            _ => true,
        };
        hints.filter(is_open).collect()
    }
}
