//! Groups an overfull index into sub-indexes.

mod blocks;
mod moves;
mod outline;

use std::collections::{BTreeMap, BTreeSet};

use blocks::Kind;
use floppy_index::{DEPTH_MAX, Index, Load, NewPointer, Tree, escape};
use floppy_model::{
    Document, INDEX_FILE, Memory, Plan, ROUTER_FILE, RelPath, clip, parent_dir, plain_text,
};
use floppy_quota::Quota;
use floppy_topics::Room;
use moves::{Fit, moves};
use outline::Outline;

use crate::limits::{has_room, index_limit, is_full};
use crate::repairs::Fate;
use crate::route::index_of;
use crate::shelves::{Shelves, folder_line};
use crate::{EditError, Editor, StandingRule};

impl Editor<'_> {
    /// Brings the index of the folder `dir` down to three quarters of its ceilings, and gives
    /// the new indexes. In a floppy memory notes move with their pointers, and in a plain folder never.
    pub fn split(&mut self, dir: &str) -> Result<Vec<RelPath>, EditError> {
        let missing = || {
            RelPath::resolve(dir, INDEX_FILE)
                .filter(|_| !dir.is_empty())
                .unwrap_or(RelPath::fixed(ROUTER_FILE))
        };
        let path = index_of(self.memory(), dir).ok_or_else(|| EditError::Missing(missing()))?;
        let before = self.memory().clone();
        self.all_or_none(|editor| {
            // A very long index gives halves that are too long themselves.
            let mut pending = BTreeSet::from([path]);
            let mut done = BTreeSet::new();
            while let Some(path) = pending.pop_first() {
                let filled = editor.split_once(&path)?;
                done.insert(path);
                let memory = editor.memory();
                let is_too_long = |path: &RelPath| {
                    let index = memory.document(path.as_str()).map(|new| Index::new(memory, new));
                    index.is_some_and(|index| index.entries().count() > index_limit(memory).full)
                };
                pending.extend(
                    filled.into_iter().filter(|path| !done.contains(path) && is_too_long(path)),
                );
            }
            let paths = editor.memory().files().iter().map(|file| file.path());
            let is_new = |path: &&RelPath| {
                path.file_name() == INDEX_FILE && before.file(path.as_str()).is_none()
            };
            Ok(paths.filter(is_new).cloned().collect())
        })
    }

    /// Splits each index that is nearly at a ceiling or over it, and gives those that it changed.
    pub fn split_full(&mut self) -> Result<Vec<RelPath>, EditError> {
        let mut split = Vec::new();
        let mut tried = BTreeSet::new();
        // A group's siblings fill the index above it, so the deepest goes first.
        loop {
            let tree = Tree::new(self.memory());
            let untried = tree.indexes().iter().filter(|index| !tried.contains(index.path()));
            let is_own = |index: &&Index| {
                index_of(self.memory(), index.path().dir()).as_ref() == Some(index.path())
            };
            let full = untried.filter(is_own).filter(|index| is_full(self.memory(), index));
            let Some(index) = full.max_by_key(|index| index.path().depth()) else {
                return Ok(split);
            };
            let before = index.document().clone();
            let path = before.path();
            self.split(path.dir())?;
            if self
                .memory()
                .document(path.as_str())
                .is_none_or(|now| now.as_str() != before.as_str())
            {
                split.push(path.clone());
            }
            tried.insert(path.clone());
        }
    }

    /// Gives the indexes that were made or added to.
    fn split_once(&mut self, path: &RelPath) -> Result<Vec<RelPath>, EditError> {
        let memory = &self.memory().clone();
        let document =
            memory.document(path.as_str()).ok_or_else(|| EditError::Damaged(path.clone()))?;
        let index = Index::new(memory, document);
        let outline = Outline::new(memory, &index);
        let split = Split::choose(memory, &outline, self.line_max());

        let mut step = Plan::new();
        step.write(path, Some(document.text()), &outline.remainder(&split.gone));
        let mut fates = BTreeMap::new();
        let mut pointers = Vec::new();
        let mut filled = Vec::new();
        for (dir, part) in &split.parts {
            let old = index_of(memory, dir).and_then(|path| memory.document(path.as_str()));
            let new =
                RelPath::resolve(dir, INDEX_FILE).ok_or_else(|| EditError::BadHalf(dir.clone()))?;
            let new = old.map_or(new, |old| old.path().clone());
            let heading = document.text().with_newlines(&format!("# {}\n", escape(&part.title)));
            let stub = Document::parse(new.clone(), heading.into());
            let [opening, sections] = outline.excerpt(memory, &part.blocks, part.heading, dir);
            let text = Index::new(memory, old.unwrap_or(&stub)).with_parts(&opening, &sections);
            step.write(&new, old.map(Document::text), &text);
            if old.is_none() {
                let line = folder_line(memory, dir, &part.title, &part.entries(&outline));
                pointers.push(NewPointer::new(new.clone(), &part.title, &line));
            }
            let notes = part.blocks.iter().filter_map(|block| outline.blocks[*block].note);
            for note in
                notes.filter(|note| !memory.layout().is_plain() && note.path().dir() == path.dir())
            {
                let to = RelPath::resolve(dir, note.path().file_name());
                fates.extend(to.map(|to| (note.path().clone(), Fate::Moved(to))));
            }
            filled.push(new);
        }
        self.apply(step)?;
        self.point(pointers)?;
        if !fates.is_empty() {
            self.relink(fates)?;
        }
        // In a plain folder a rule's line would be a pointer again, and take the room that was made.
        if !memory.layout().is_plain() && path.depth() == 0 {
            let rules = split.gone.iter().filter_map(|block| outline.blocks[*block].rule.clone());
            self.keep_rules(rules.collect::<Vec<StandingRule>>())?;
        }
        Ok(filled)
    }
}

/// The first words of each rule that the router of `before` loaded, and that of `after` does not.
pub fn rules_no_longer_loaded(before: &Memory, after: &Memory) -> Vec<String> {
    let Some((old, new)) = before.router().zip(after.router()) else { return Vec::new() };
    let index = Index::new(before, old);
    let left = plain_text(new.as_str());
    let mut lost = Vec::new();
    let cut = Load::by_host(old.as_str()).cut.unwrap_or(usize::MAX);
    for block in blocks::read(before, &index).into_iter().take_while(|block| block.start < cut) {
        let words = plain_text(block.text);
        let is_rule = block.kind == Kind::Rule || block.rule.is_some();
        let is_restated = block.rule.is_some_and(|rule| rule.is_stated_in(new.as_str()));
        if is_rule && !is_restated && !left.contains(&words) {
            lost.push(clip(&words, 120).into_owned());
        }
    }
    lost
}

/// The blocks that go to one folder.
struct Part {
    title: String,
    blocks: BTreeSet<usize>,
    heading: Option<usize>,
}

impl Part {
    /// What a reader finds in it: the titles of its pointers, or of its sections if it has none.
    fn entries<'a>(&self, outline: &'a Outline) -> Vec<&'a str> {
        let is_pointer = |block: &&usize| outline.blocks[**block].is_pointer();
        let mut named: BTreeSet<usize> = self.blocks.iter().filter(is_pointer).copied().collect();
        if named.is_empty() {
            let headings = self.blocks.iter().flat_map(|block| &outline.above[*block]);
            named.extend(headings.filter(|heading| Some(**heading) != self.heading));
        }
        named.into_iter().map(|block| outline.blocks[block].title.as_str()).collect()
    }
}

/// As many of an index's moves as it takes.
#[derive(Default)]
struct Split {
    parts: BTreeMap<String, Part>,
    gone: BTreeSet<usize>,
}

impl Split {
    fn choose(memory: &Memory, outline: &Outline, line_max: usize) -> Self {
        let index = outline.index;
        let limit = index_limit(memory);
        let cap = Quota::of(memory).and_then(|quota| quota.pointers_max());
        let pointers_max = match cap {
            Some(cap) => (cap * 3 / 4).max(limit.size),
            None if index.is_router() => usize::MAX,
            None => limit.size,
        };
        let depth = index.path().depth();
        let is_lowest = depth >= DEPTH_MAX && !index.is_router();
        let home = if is_lowest { parent_dir(index.path().dir()) } else { index.path().dir() };
        let branches = outline.blocks.iter().filter(|block| block.kind == Kind::Branch).count();
        let capacity = if depth == 0 { limit.size * limit.size } else { limit.size };
        let room = Room { places: limit.size.saturating_sub(branches).max(1), capacity };

        let mut shelves = Shelves::new(memory);
        let mut split = Self::default();
        for next in moves(memory, outline, Fit { room, is_lowest }) {
            let new = if is_lowest { 0 } else { shelves.new_folders().len() };
            let moved = split.gone.iter().filter(|block| outline.blocks[**block].is_pointer());
            let pointers = index.entries().count() - moved.count() + new;
            let text =
                outline.remainder(&split.gone) + &format!("{}\n", "-".repeat(line_max)).repeat(new);
            if pointers <= pointers_max && (!index.is_router() || has_room(memory, &text)) {
                break;
            }
            let dir = shelves.child(home, &next.title);
            if dir == home || dir == index.path().dir() {
                continue;
            }
            let title = shelves.new_folders().get(&dir).unwrap_or(&next.title).clone();
            let part = Part { title, blocks: BTreeSet::new(), heading: next.heading };
            split.parts.entry(dir).or_insert(part).blocks.extend(&next.blocks);
            split.gone.extend(next.blocks);
        }
        split
    }
}
