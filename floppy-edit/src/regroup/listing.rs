//! Where the notes are listed before a regrouping, and what follows from that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use floppy_index::{Index, NewPointer, Pointer, Tree};
use floppy_model::{INDEX_FILE, Memory, Note, Plan, RelPath, Splice, dir_and_parents, splice};

use super::{Folder, is_within};
use crate::repairs::rebased_part;
use crate::route::index_of;
use crate::rules::rule_of;
use crate::shelves::{folder_title, last_name};
use crate::slug::{is_same, title_of};
use crate::{StandingRule, pointer_for};

/// One pointer line, and the index that has it.
pub(super) type Entry<'a> = (&'a Index<'a>, &'a Pointer<'a>);

pub(super) struct Listing<'a> {
    memory: &'a Memory,
    tree: &'a Tree<'a>,
    /// The pointer lines to each note and index.
    entries: BTreeMap<&'a RelPath, Vec<Entry<'a>>>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(memory: &'a Memory, tree: &'a Tree<'a>) -> Self {
        let mut entries: BTreeMap<&RelPath, Vec<Entry>> = BTreeMap::new();
        for index in tree.indexes() {
            // In a plain folder the wikilink of a standing rule counts as a pointer.
            let rules: BTreeSet<usize> =
                index.rule_lines().iter().map(|it| it.item.start).collect();
            for entry in index.sole_entries().filter(|entry| !rules.contains(&entry.line().start)) {
                if let Some(target) = entry.target() {
                    entries.entry(target).or_default().push((index, entry));
                }
            }
        }
        Self { memory, tree, entries }
    }

    /// The shared project notes that are no lists themselves.
    pub(super) fn notes(&self) -> impl Iterator<Item = &'a Note> {
        let is_listed = |note: &&Note| {
            note.scope().is_corpus() && self.tree.index(note.path().as_str()).is_none()
        };
        self.memory.notes().filter(is_listed)
    }

    /// A note's folder. A split in a plain folder moves only pointers, and then it is that of its index.
    pub(super) fn home<'p>(&self, note: &'p RelPath) -> &'p str
    where
        'a: 'p,
    {
        let lists = self.entries_to(note).iter().map(|(index, _)| index.path());
        let mut below = lists.filter(|index| index.file_name() == INDEX_FILE).map(RelPath::dir);
        let found = below.find(|dir| self.memory.layout().is_plain() && is_within(dir, note.dir()));
        found.unwrap_or(note.dir())
    }

    /// The pointer to a note in the index of its folder, or else any.
    pub(super) fn entry(&self, note: &RelPath) -> Option<Entry<'a>> {
        let entries = self.entries_to(note);
        let own = entries.iter().find(|(index, _)| index.path().dir() == self.home(note));
        own.or(entries.first()).copied()
    }

    pub(super) fn has_index(&self, dir: &str) -> bool {
        index_of(self.memory, dir).is_some()
    }

    /// The pointer to the index of the folder `dir`.
    pub(super) fn folder_entry(&self, dir: &str) -> Option<&'a Pointer<'a>> {
        let index = self.tree.index_of(dir)?;
        self.entries_to(index.path()).first().map(|(_, entry)| *entry)
    }

    /// For each folder that loses all its notes, the one that gets most of them.
    pub(super) fn heirs(&self, moved: &BTreeMap<RelPath, RelPath>) -> BTreeMap<String, String> {
        let mut filled = BTreeSet::new();
        let mut destinations: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in self.notes().map(|note| note.path()) {
            let Some(to) = moved.get(path) else {
                filled.extend(dir_and_parents(self.home(path)));
                continue;
            };
            filled.extend(dir_and_parents(to.dir()));
            for dir in dir_and_parents(self.home(path)) {
                // A half's groups keep their names, and those are no part of its new place.
                let group = &self.home(path)[dir.len()..];
                let place = to
                    .dir()
                    .strip_suffix(group)
                    .or((to.dir() == group.trim_start_matches('/')).then_some(""));
                destinations.entry(dir).or_default().push(place.unwrap_or(to.dir()));
            }
        }
        let mut heirs = BTreeMap::new();
        for (dir, mut places) in destinations {
            let has_index = self.tree.index_of(dir).is_some_and(|index| !index.is_router());
            places.sort_unstable();
            let commonest = places.chunk_by(|a, b| a == b).min_by_key(|run| Reverse(run.len()));
            if let Some(run) = commonest.filter(|_| has_index && !filled.contains(dir)) {
                heirs.insert(dir.to_owned(), run[0].to_owned());
            }
        }
        heirs
    }

    /// The rules that the router states in pointers which go with their notes.
    pub(super) fn rules_leaving(&self, moved: &BTreeMap<RelPath, RelPath>) -> Vec<StandingRule> {
        let mut rules = BTreeMap::new();
        for path in moved.keys().filter(|path| self.home(path).is_empty()) {
            if let Some(((index, entry), note)) =
                self.entry(path).zip(self.memory.note(path.as_str()))
                && let Some(rule) = rule_of(index, entry, note)
            {
                rules.insert(entry.line().start, rule);
            }
        }
        rules.into_values().collect()
    }

    /// The plan that takes the pointers to `moved` notes out, and the pointers that their new folders need.
    ///
    /// A pointer stays in an index that is `renamed` to its note's new folder, and in the router if
    /// someone raised it there.
    pub(super) fn take_pointers(
        &self,
        moved: &BTreeMap<RelPath, RelPath>,
        renamed: &BTreeMap<String, String>,
    ) -> (Plan, Vec<NewPointer>) {
        let mut removals: BTreeMap<&RelPath, Vec<Splice>> = BTreeMap::new();
        let mut pointers = Vec::new();
        for (from, to) in moved {
            let mut is_listed = false;
            for (index, entry) in self.entries_to(from) {
                let dir = index.path().dir();
                if renamed.get(dir).map_or(dir, String::as_str) == to.dir() {
                    is_listed = true;
                } else if !dir.is_empty() || self.home(from).is_empty() {
                    removals.entry(index.path()).or_default().push(Splice::new(entry.item(), ""));
                }
            }
            if let Some(note) = self.memory.note(from.as_str()).filter(|_| !is_listed) {
                pointers.push(self.carried(note, to));
            }
        }
        let mut plan = Plan::new();
        for (path, splices) in removals {
            if let Some(index) = self.memory.document(path.as_str()) {
                plan.write(path, Some(index.text()), &splice(index.as_str(), splices));
            }
        }
        (plan, pointers)
    }

    /// The title and line of the folder `old` once it is `new`. A title that was only its name follows.
    pub(super) fn label_after_renaming(&self, old: &str, new: &str) -> Folder {
        let is_name = is_same(&folder_title(self.memory, old), last_name(old));
        Folder { title: is_name.then(|| title_of(last_name(new))), ..Folder::default() }
    }

    fn carried(&self, note: &Note, to: &RelPath) -> NewPointer {
        let Some((index, entry)) = self.entry(note.path()) else {
            return pointer_for(note).leading_to(to.clone());
        };
        let hook = entry.hook_span().start..entry.item().end;
        let hook = rebased_part(self.memory, index.document(), hook, to.dir());
        NewPointer::new(to.clone(), entry.title(), "").with_markdown(&hook).among(note.note_type())
    }

    fn entries_to(&self, target: &RelPath) -> &[Entry<'a>] {
        self.entries.get(target).map_or(&[], Vec::as_slice)
    }
}
