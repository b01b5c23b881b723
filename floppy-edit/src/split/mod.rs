//! Groups an overfull index into sub-indexes.

mod blocks;
mod steps;
mod topics;

use std::collections::{BTreeMap, BTreeSet};

use blocks::{Block, Kind};
use floppy_index::{DEPTH_MAX, Index, Load, NewPointer};
use floppy_model::{INDEX_FILE, Memory, Plan, ROUTER_FILE, RelPath};
use floppy_quota::Quota;
use steps::Group;

use crate::folders::folder_name;
use crate::repairs::{Fate, rebased_part};
use crate::route::index_of;
use crate::{EditError, Editor};

/// The pointers in an index where no quota says otherwise.
const POINTERS_USUAL: usize = 40;

/// Three quarters of each ceiling, which leaves room to grow.
#[derive(Clone, Copy)]
struct Target {
    pointers: usize,
    /// For a router, its `index_chars_max`.
    chars_max: Option<usize>,
}

impl Target {
    fn is_met(self, text: &str, pointers: usize) -> bool {
        let is_loaded = |chars_max: usize| {
            let load = Load::by_host(text);
            [(load.chars, chars_max), (load.lines, Load::LINES_MAX), (load.units, Load::UNITS_MAX)]
                .iter()
                .all(|(used, cap)| used * 4 <= cap * 3)
        };
        pointers <= self.pointers && self.chars_max.is_none_or(is_loaded)
    }
}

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
        self.all_or_none(|editor| {
            let mut made = editor.split_once(&path)?;
            // A very long index gives halves that are too long themselves.
            let cap = Quota::of(editor.memory())
                .and_then(|quota| quota.pointers_max())
                .unwrap_or(Load::LINES_MAX);
            let mut next = 0;
            while let Some(path) = made.get(next).cloned() {
                let memory = editor.memory();
                if memory.document(path.as_str()).is_some_and(|new| {
                    Index::new(memory, new).entries().count() * 100 > cap.max(4) * 96
                }) {
                    made.extend(editor.split_once(&path)?);
                }
                next += 1;
            }
            Ok(made)
        })
    }

    fn split_once(&mut self, path: &RelPath) -> Result<Vec<RelPath>, EditError> {
        let (memory, line_max) = (self.memory(), self.line_max());
        let document =
            memory.document(path.as_str()).ok_or_else(|| EditError::Damaged(path.clone()))?;
        let index = Index::new(memory, document);
        let cap = Quota::of(memory).and_then(|quota| quota.pointers_max());
        let target = Target {
            pointers: cap
                .or((!index.is_router()).then_some(POINTERS_USUAL))
                .map_or(usize::MAX, |cap| (cap * 3 / 4).max(3)),
            chars_max: index.is_router().then(|| memory.config().index_chars_max()),
        };
        // A group has no room below it, so it gets siblings.
        let is_lowest = path.depth() >= DEPTH_MAX;
        let home = if is_lowest { floppy_model::parent_dir(path.dir()) } else { path.dir() };
        let blocks = blocks::read(memory, &index);
        let mut layout =
            Regrouping { index: &index, blocks: &blocks, groups: Vec::new(), is_lowest, line_max };
        let mut taken: BTreeSet<String> = memory
            .files()
            .iter()
            .filter_map(|file| Some(file.path().inside(home)?.split('/').next()?.to_lowercase()))
            .collect();
        taken.extend(
            ["root", "common", "machines", "workplaces", memory.config().private_dir()]
                .map(str::to_owned),
        );
        let mut topics: BTreeMap<usize, usize> = BTreeMap::new();
        for group in steps::groups(memory, &blocks, target.pointers, is_lowest) {
            if target.is_met(&layout.remainder(), layout.pointers_left()) {
                break;
            }
            if let Some(known) =
                group.topic.and_then(|topic| topics.get(&topic)).filter(|_| group.is_remainder)
            {
                layout.groups[*known].1.blocks.extend(group.blocks);
                continue;
            }
            let name = folder_name(&group.title).unwrap_or_else(|| "more".to_owned());
            let name = name.split('-').take(4).collect::<Vec<_>>().join("-");
            let mut names = std::iter::once(name.clone())
                .chain((2_usize..).map(|number| format!("{name}-{number}")));
            let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            if let Some(topic) = group.topic {
                topics.entry(topic).or_insert(layout.groups.len());
            }
            layout.groups.push((
                RelPath::resolve(home, &format!("{name}/{INDEX_FILE}"))
                    .ok_or(EditError::BadHalf(name))?,
                group,
            ));
        }

        let (mut step, mut fates) = (Plan::new(), BTreeMap::new());
        step.write(path, Some(document.text()), &layout.remainder());
        for (new, group) in &layout.groups {
            step.write(
                new,
                None,
                &document.text().with_newlines(&layout.sub_index(memory, new, group)),
            );
            let notes = group
                .blocks
                .iter()
                .filter_map(|block| blocks[*block].note)
                .filter(|note| note.path().dir() == path.dir());
            for note in notes.filter(|_| !memory.layout().is_plain()) {
                fates.extend(
                    RelPath::resolve(new.dir(), note.path().file_name())
                        .map(|to| (note.path().clone(), Fate::Moved(to))),
                );
            }
        }
        let siblings = layout
            .groups
            .iter()
            .filter(|_| is_lowest)
            .map(|(new, group)| group.pointer(new, &blocks))
            .collect();
        let made = layout.groups.into_iter().map(|(new, _)| new).collect();
        self.apply(step)?;
        self.point(siblings)?;
        if !fates.is_empty() {
            self.relink(fates)?;
        }
        Ok(made)
    }
}

/// An index with some of its blocks given to sub-indexes.
struct Regrouping<'a> {
    index: &'a Index<'a>,
    blocks: &'a [Block<'a>],
    groups: Vec<(RelPath, Group)>,
    is_lowest: bool,
    line_max: usize,
}

impl Regrouping<'_> {
    fn pointers_left(&self) -> usize {
        let moved = self
            .groups
            .iter()
            .flat_map(|(_, group)| &group.blocks)
            .filter(|block| self.blocks[**block].is_pointer());
        self.index.entries().count() - moved.count()
            + if self.is_lowest { 0 } else { self.groups.len() }
    }

    /// The index without what has moved. Each group's pointer stands where its first block did.
    fn remainder(&self) -> String {
        let text = self.index.document().text();
        let mut fates: Vec<Option<String>> = vec![None; self.blocks.len()];
        for (new, group) in &self.groups {
            group.blocks.iter().for_each(|block| fates[*block] = Some(String::new()));
            if let Some(first) = group.blocks.iter().min().filter(|_| !self.is_lowest) {
                fates[*first] = Some(
                    group.pointer(new, self.blocks).line(self.index.path().dir(), self.line_max)
                        + text.newline(),
                );
            }
        }
        let (mut left, mut after_gap) = (String::new(), false);
        for (block, fate) in self.blocks.iter().zip(&fates) {
            let has_blank = left.ends_with("\n\n") || left.ends_with("\n\r\n");
            match fate {
                Some(pointer) => left.push_str(pointer),
                None if block.kind == Kind::Blank && after_gap && has_blank => continue,
                None => {
                    // Prose would otherwise continue the list item above it.
                    let needs_blank = after_gap
                        && !has_blank
                        && !left.is_empty()
                        && block.kind == Kind::Prose
                        && !block.is_item
                        && !block.text.starts_with(' ');
                    left.extend([if needs_blank { text.newline() } else { "" }, block.text]);
                }
            }
            after_gap = fate.is_some();
        }
        left
    }

    fn sub_index(&self, memory: &Memory, new: &RelPath, group: &Group) -> String {
        let (document, mut numbers) = (self.index.document(), group.blocks.clone());
        numbers.sort_unstable();
        let mut text = format!("# {}\n", floppy_index::escape(&group.title));
        let mut last: Option<&Block> = None;
        for block in numbers.into_iter().map(|number| &self.blocks[number]) {
            let moved = rebased_part(
                memory,
                document,
                block.start..block.start + block.text.len(),
                new.dir(),
            );
            let runs_on = last.is_some_and(|last| {
                last.start + last.text.len() == block.start
                    || last.is_pointer() && block.is_pointer()
            });
            text.extend([
                if runs_on { "" } else { "\n" },
                moved.trim_end_matches(['\r', '\n']),
                "\n",
            ]);
            last = Some(block);
        }
        text
    }
}

impl Group {
    fn pointer(&self, path: &RelPath, blocks: &[Block]) -> NewPointer {
        NewPointer::new(
            path.clone(),
            &self.title,
            &topics::hook(&self.title, self.blocks.iter().map(|block| &blocks[*block])),
        )
    }
}
