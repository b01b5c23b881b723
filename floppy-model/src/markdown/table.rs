//! Table rows as people write them: with too many cells, or with no header.

use std::ops::Range;

use comrak::Node;

use super::block::{Block, BlockKind};
use super::source::{Source, trimmed};
use crate::limits::BLOCK_ELEMENTS;
use crate::lines;

/// The cells of one row.
pub(super) struct Cells {
    /// Those that are not empty.
    pub(super) filled: Vec<Block>,
    /// Whether the row has more cells than the header, as when a code span holds a `|`.
    ///
    /// The parser drops those, though an agent that reads the file sees their links.
    pub(super) overflow: bool,
}

pub(super) fn cells(source: &Source, node: Node, row: &Block) -> Cells {
    let text = source.text;
    let mut filled = Vec::new();
    let mut overflow = false;
    for cell in node.children() {
        let mut span = source.span(cell);
        if cell.next_sibling().is_none() && span.end < row.span.end {
            let rest = text[span.end..row.span.end].trim_end_matches(['|', ' ', '\t']);
            overflow = !rest.is_empty();
            span.end += rest.len();
        }
        if !span.is_empty() {
            filled.push(Block::new(BlockKind::Cell, span, row.depth + 1));
        }
    }
    Cells { filled, overflow }
}

/// The blocks of a table, if each line of the paragraph at `span` starts and ends with `|`.
pub(super) fn without_header(text: &str, span: Range<usize>, depth: u32) -> Option<Vec<Block>> {
    let paragraph = &text[span.clone()];
    let is_row = |line: &str| line.len() > 2 && line.starts_with('|') && line.ends_with('|');
    if !paragraph.starts_with('|') || !paragraph.lines().map(str::trim_ascii).all(is_row) {
        return None;
    }
    let mut blocks = vec![Block::new(BlockKind::Table, span.clone(), depth)];
    let mut last_row: Option<usize> = None;
    for (start, line) in lines(paragraph) {
        let row = trimmed(text, span.start + start..span.start + start + line.len());
        // A delimiter row of the wrong width makes no table, but still marks the header.
        if line.contains('-') && line.chars().all(|c| "|-: \t".contains(c)) {
            if let Some(above) = last_row.take() {
                blocks[above].kind = BlockKind::HeaderRow;
            }
            continue;
        }
        last_row = Some(blocks.len());
        blocks.push(Block::new(BlockKind::Row, row.clone(), depth + 1));
        let mut cell_start = row.start + 1;
        for (at, _) in text[row.clone()].match_indices('|').skip(1) {
            let pipe = row.start + at;
            if text[..pipe].ends_with('\\') {
                continue;
            }
            let cell = trimmed(text, cell_start..pipe);
            if !cell.is_empty() {
                blocks.push(Block::new(BlockKind::Cell, cell, depth + 2));
            }
            if blocks.len() > BLOCK_ELEMENTS {
                return None;
            }
            cell_start = pipe + 1;
        }
    }
    Some(blocks)
}
