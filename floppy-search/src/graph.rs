//! The links between notes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use floppy_model::{Memory, Note, RelPath};
use serde::Serialize;

/// Which way a link runs, seen from the note that it was followed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// That note links here.
    Link,
    /// This note links there.
    Backlink,
    /// Each links to the other.
    Both,
}

/// A note that was reached by following links in either direction.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The note.
    pub note: &'a Note,
    /// The note before it on the way.
    pub from: &'a Note,
    /// How the two are linked.
    pub direction: Direction,
    /// How many links lie between it and the start.
    pub depth: usize,
}

/// Wikilinks, markdown links and relations, from note to note.
#[derive(Clone, Debug)]
pub struct Graph<'a> {
    neighbours: BTreeMap<&'a RelPath, BTreeMap<&'a RelPath, (&'a Note, Direction)>>,
}

impl<'a> Graph<'a> {
    /// The links between the notes that `admits` lets in.
    pub fn new(memory: &'a Memory, admits: impl Fn(&Note) -> bool) -> Self {
        let mut graph = Self { neighbours: BTreeMap::new() };
        for note in memory.notes().filter(|note| admits(note)) {
            let linked =
                note.links().iter().filter_map(|link| memory.linked_note(note.path(), link));
            for other in linked.filter(|other| other.path() != note.path() && admits(other)) {
                for (from, to, direction) in
                    [(note, other, Direction::Link), (other, note, Direction::Backlink)]
                {
                    let (_, known) = graph
                        .neighbours
                        .entry(from.path())
                        .or_default()
                        .entry(to.path())
                        .or_insert((to, direction));
                    *known = if *known == direction { direction } else { Direction::Both };
                }
            }
        }
        graph
    }

    /// The notes within `depth` links of `start`, nearest first.
    pub fn around(&self, start: &'a Note, depth: usize) -> Vec<Step<'a>> {
        let (mut steps, mut seen, mut pending) =
            (Vec::new(), BTreeSet::from([start.path()]), VecDeque::from([(start, 0)]));
        while let Some((from, reached)) = pending.pop_front_if(|(_, reached)| *reached < depth) {
            for &(note, direction) in
                self.neighbours.get(from.path()).into_iter().flat_map(BTreeMap::values)
            {
                if seen.insert(note.path()) {
                    steps.push(Step { note, from, direction, depth: reached + 1 });
                    pending.push_back((note, reached + 1));
                }
            }
        }
        steps
    }

    /// A shortest way from `start` to `end`; empty if there is none.
    pub fn path(&self, start: &'a Note, end: &Note) -> Vec<Step<'a>> {
        let reached: BTreeMap<&RelPath, Step> = self
            .around(start, usize::MAX)
            .into_iter()
            .map(|step| (step.note.path(), step))
            .collect();
        let mut way: Vec<Step> =
            std::iter::successors(reached.get(end.path()), |step| reached.get(step.from.path()))
                .copied()
                .collect();
        way.reverse();
        way
    }
}
