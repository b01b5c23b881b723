//! Runs comrak on a part of a text, and turns its lines and columns into offsets.

use std::borrow::Cow;
use std::ops::Range;

use comrak::nodes::LineColumn;
use comrak::{Arena, Node, Options, try_parse_document};
use memchr::{memchr, memchr_iter, memchr2_iter};

use crate::limits::BLOCK_ELEMENTS;

/// A parsed part of a text.
pub(super) struct Source<'a> {
    /// The whole text, from whose start all offsets count.
    pub(super) text: &'a str,
    pub(super) root: Node<'a>,
    line_starts: Vec<usize>,
    end: usize,
}

impl<'a> Source<'a> {
    /// Parses `text[part]`, unless it holds more than [`BLOCK_ELEMENTS`].
    pub(super) fn parse(arena: &'a Arena<'a>, text: &'a str, part: Range<usize>) -> Option<Self> {
        let mut options = Options::default();
        options.extension.table = true;
        options.extension.footnotes = true;
        options.parse.leave_footnote_definitions = true;
        options.parse.leave_link_reference_definitions = true;

        let input = with_stable_positions(&text[part.clone()]);
        let is_too_large = || arena.len() > BLOCK_ELEMENTS;
        let root = try_parse_document(arena, &input, &options, &is_too_large).ok()?;
        let mut line_starts = vec![part.start];
        line_starts.extend(memchr_iter(b'\n', input.as_bytes()).map(|at| part.start + at + 1));
        Some(Self { text, root, line_starts, end: part.end })
    }

    /// The bytes of `node` without white space at either end. They never split a character.
    pub(super) fn span(&self, node: Node) -> Range<usize> {
        let position = node.data().sourcepos;
        let start = self.offset(position.start.line, position.start.column.saturating_sub(1));
        let start = self.text.floor_char_boundary(start);
        trimmed(self.text, start..self.end_offset(position.end).max(start))
    }

    /// The offset of the line on which `node` starts.
    pub(super) fn line_start(&self, node: Node) -> usize {
        self.offset(node.data().sourcepos.start.line, 0)
    }

    /// comrak's end is the last byte of a node, and ours is the one after it.
    fn end_offset(&self, last: LineColumn) -> usize {
        self.text.ceil_char_boundary(self.offset(last.line, last.column))
    }

    fn offset(&self, line: usize, bytes_before: usize) -> usize {
        let start = self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.end);
        let next = self.line_starts.get(line).copied().unwrap_or(self.end);
        start.saturating_add(bytes_before).min(next)
    }
}

/// `text` with a space for each byte that would make comrak count lines or columns differently.
///
/// It would end a line at a carriage return alone, which git and floppy do not, and it would
/// widen a NUL to three bytes.
pub(super) fn with_stable_positions(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut stable = Cow::Borrowed(text);
    for at in memchr2_iter(b'\r', 0, bytes) {
        if !bytes[at..].starts_with(b"\r\n") {
            stable.to_mut().replace_range(at..=at, " ");
        }
    }
    stable
}

/// Whether `text` could hold more than [`BLOCK_ELEMENTS`], judged without parsing it.
pub(crate) fn may_exceed_limits(text: &str) -> bool {
    // No syntax makes as many as four elements from one byte, except that the parser fills up
    // each row of a table to the width of its header.
    let count = |byte: u8| memchr_iter(byte, text.as_bytes()).count();
    let filled_cells = count(b'|').saturating_mul(count(b'\n'));
    filled_cells.saturating_add(text.len() * 4) > BLOCK_ELEMENTS
}

/// `span` without white space at either end.
pub(super) fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let start = span.end - text[span.clone()].trim_ascii_start().len();
    start..start + text[start..span.end].trim_ascii_end().len()
}

/// The offset after the next line end at or after `offset`, or else the end of the text.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    memchr(b'\n', rest).map_or(text.len(), |at| offset + at + 1)
}
