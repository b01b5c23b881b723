//! The sections of an index, and its text once some blocks have left.

use std::collections::BTreeSet;
use std::ops::Range;

use floppy_index::Index;
use floppy_model::Memory;

use super::blocks::{self, Block, Kind};
use crate::repairs::rebased_part;

/// An index's blocks, each under its headings. A block is its position in `blocks`.
pub(super) struct Outline<'a> {
    pub(super) index: &'a Index<'a>,
    pub(super) blocks: Vec<Block<'a>>,
    /// For each block, the headings that it stands under, from the top. The index's title is none.
    pub(super) above: Vec<Vec<usize>>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(memory: &'a Memory, index: &'a Index<'a>) -> Self {
        let blocks = blocks::read(memory, index);
        let mut above = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (number, block) in blocks.iter().enumerate() {
            if block.kind == Kind::Heading {
                open.retain(|outer| blocks[*outer].level < block.level);
            }
            above.push(open.clone());
            open.extend((block.kind == Kind::Heading).then_some(number));
        }
        Self { index, blocks, above }
    }

    /// The blocks under the heading `heading`, at any depth.
    pub(super) fn section(&self, heading: usize) -> Range<usize> {
        let inner = self.above[heading + 1..].iter().take_while(|above| above.contains(&heading));
        heading + 1..heading + 1 + inner.count()
    }

    /// The index without the blocks in `gone`, and without the headings that they leave empty.
    pub(super) fn remainder(&self, gone: &BTreeSet<usize>) -> String {
        let mut emptied: BTreeSet<usize> =
            gone.iter().flat_map(|it| &self.above[*it]).copied().collect();
        for (number, block) in self.blocks.iter().enumerate() {
            if block.is_content() && !gone.contains(&number) {
                for heading in &self.above[number] {
                    emptied.remove(heading);
                }
            }
        }
        let newline = self.index.document().text().newline();
        let mut left = String::new();
        let mut is_after_gap = false;
        for (number, block) in self.blocks.iter().enumerate() {
            let has_blank = left.is_empty() || left.ends_with("\n\n") || left.ends_with("\n\r\n");
            let is_spare_blank = block.kind == Kind::Blank && is_after_gap && has_blank;
            let is_gone = gone.contains(&number) || emptied.contains(&number);
            if is_gone || is_spare_blank {
                is_after_gap = true;
                continue;
            }
            // Prose would otherwise continue the list item above it.
            let is_paragraph = matches!(block.kind, Kind::Prose | Kind::Rule)
                && !block.is_item
                && !block.text.starts_with(' ');
            if is_after_gap && !has_blank && is_paragraph {
                left.push_str(newline);
            }
            left.push_str(block.text);
            is_after_gap = false;
        }
        if is_after_gap { left.trim_end().to_owned() + newline } else { left }
    }

    /// The blocks in `chosen` as they read in the folder `dir`, each under copies of its headings.
    ///
    /// The first text is what stood under no heading but `own`, which is the new index's title.
    pub(super) fn excerpt(
        &self,
        memory: &Memory,
        chosen: &BTreeSet<usize>,
        own: Option<usize>,
        dir: &str,
    ) -> [String; 2] {
        let headings_of = |number: usize| -> &[usize] {
            let above = &self.above[number];
            let own_at = above.iter().position(|heading| Some(*heading) == own);
            &above[own_at.map_or(0, |at| at + 1)..]
        };
        let mut shown = chosen.clone();
        shown.extend(chosen.iter().flat_map(|number| headings_of(*number)));
        let mut texts = [String::new(), String::new()];
        let mut last: [Option<&Block>; 2] = [None, None];
        for number in shown {
            let block = &self.blocks[number];
            let part = usize::from(block.kind == Kind::Heading || !headings_of(number).is_empty());
            let runs_on = last[part].is_none_or(|last| {
                last.start + last.text.len() == block.start
                    || last.is_pointer() && block.is_pointer()
            });
            let span = block.start..block.start + block.text.len();
            let moved = rebased_part(memory, self.index.document(), span, dir);
            texts[part].extend([
                if runs_on { "" } else { "\n" },
                moved.trim_end_matches(['\r', '\n']),
                "\n",
            ]);
            last[part] = Some(block);
        }
        texts
    }
}
