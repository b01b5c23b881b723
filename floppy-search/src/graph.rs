//! The links between notes.

use std::collections::BTreeMap;

use floppy_model::{LinkGraph, Memory, Note, RelPath};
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
    links: &'a LinkGraph,
    admitted: BTreeMap<&'a RelPath, &'a Note>,
}

impl<'a> Graph<'a> {
    /// The links between the notes that `admits` lets in.
    pub fn new(memory: &'a Memory, admits: impl Fn(&Note) -> bool) -> Self {
        let notes = memory.notes().filter(|note| admits(note));
        let admitted = notes.map(|note| (note.path(), note)).collect();
        Self { links: memory.link_graph(), admitted }
    }

    /// The notes within `depth` links of `start`, nearest first.
    pub fn around(&self, start: &'a Note, depth: usize) -> Vec<Step<'a>> {
        let is_admitted = |path: &RelPath| self.admitted.contains_key(path);
        if !is_admitted(start.path()) {
            return Vec::new();
        }
        let mut steps = Vec::new();
        for reached in self.links.neighbourhood(start.path(), depth, is_admitted) {
            steps.push(Step {
                note: self.admitted[reached.path],
                from: self.admitted[reached.from],
                direction: self.direction(reached.from, reached.path),
                depth: reached.depth,
            });
        }
        steps
    }

    /// A shortest way from `start` to `end`; empty if there is none.
    pub fn path(&self, start: &'a Note, end: &Note) -> Vec<Step<'a>> {
        let steps = self.around(start, usize::MAX);
        let step_to: BTreeMap<&RelPath, Step> =
            steps.into_iter().map(|step| (step.note.path(), step)).collect();
        let mut way = Vec::new();
        let mut at = end.path();
        while let Some(step) = step_to.get(at) {
            way.push(*step);
            at = step.from.path();
        }
        way.reverse();
        way
    }

    fn direction(&self, from: &RelPath, to: &RelPath) -> Direction {
        if !self.links.has_link(to, from) {
            Direction::Link
        } else if self.links.has_link(from, to) {
            Direction::Both
        } else {
            Direction::Backlink
        }
    }
}
