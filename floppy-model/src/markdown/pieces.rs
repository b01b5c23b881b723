//! Parses a text in pieces, so that the parser's tree stays small however long the text is.
//!
//! A piece may end in the middle of a block, so its last block is dropped, and the next piece
//! starts with that block. The parser thus finds each place to cut, and no syntax is guessed at.

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use super::reader::Structure;
use super::source::{Source, line_end};
use crate::limits::FILE_ELEMENTS;
use crate::lines;

const PIECE_BYTES: usize = 32 << 10;
/// The search for a length that fits stops when its bounds are an eighth and this much apart.
const SLACK_BYTES: usize = 64;

/// The structure of `text` from the offset `start`.
pub(super) fn read(text: &str, start: usize) -> Structure {
    let mut pieces = Pieces { text, found: Structure::default(), elements: 0 };
    let mut start = start;
    while start < text.len() {
        start = pieces.read_from(start);
    }
    pieces.found
}

struct Pieces<'t> {
    text: &'t str,
    found: Structure,
    /// How many elements the parser has made, in pieces that were kept or not.
    elements: usize,
}

enum Attempt {
    /// Everything before this offset was read.
    ReadTo(usize),
    /// The piece holds one block, which may go on after it.
    TooShort,
    /// The piece holds too many elements.
    TooLong,
}

impl Pieces<'_> {
    /// Reads one piece, and gives the start of the next.
    ///
    /// The piece grows until a second block starts in it, and shrinks if it holds too much.
    fn read_from(&mut self, start: usize) -> usize {
        let mut length = PIECE_BYTES;
        let mut too_short = 0;
        let mut too_long = None;
        while self.elements <= FILE_ELEMENTS {
            let end = self.end_after(start + length);
            match self.attempt(start, end) {
                Attempt::ReadTo(next) => return next,
                Attempt::TooShort => too_short = end - start,
                Attempt::TooLong => too_long = Some(length),
            }
            length = match too_long {
                None => too_short * 2,
                Some(long) if long > too_short + too_short / 8 + SLACK_BYTES => {
                    too_short.midpoint(long)
                }
                Some(_) => return self.skip(start, after_next_gap(self.text, start + too_short)),
            };
        }
        self.skip(start, self.text.len())
    }

    /// The end of the line at `offset`. Of a very long line, its start shows what block it opens.
    fn end_after(&self, offset: usize) -> usize {
        let latest = self.text.floor_char_boundary(offset + PIECE_BYTES);
        line_end(&self.text[..latest], offset)
    }

    fn attempt(&mut self, start: usize, end: usize) -> Attempt {
        let arena = Arena::new();
        let parsed = Source::parse(&arena, self.text, start..end);
        self.elements += arena.len();
        let Some(source) = parsed else { return Attempt::TooLong };
        if end == self.text.len() {
            self.found.read(&source, end);
            return Attempt::ReadTo(end);
        }
        let Some(last) = source.root.last_child() else { return Attempt::ReadTo(end) };
        let cut = source.line_start(last_part(last));
        if cut <= start {
            return Attempt::TooShort;
        }
        self.found.read(&source, cut);
        Attempt::ReadTo(cut)
    }

    fn skip(&mut self, start: usize, end: usize) -> usize {
        self.found.add_unparsed(self.text, start..end);
        end
    }
}

/// The last part of `block` that reads the same at the start of a text: an item, or else all of it.
fn last_part(block: Node<'_>) -> Node<'_> {
    match block.data().value {
        NodeValue::List(_) => block.last_child().unwrap_or(block),
        _ => block,
    }
}

/// The next line after `offset` that follows a blank line and is not indented.
///
/// Such a line ends every paragraph, table, quotation and list item.
fn after_next_gap(text: &str, offset: usize) -> usize {
    let offset = line_end(text, offset.saturating_sub(1));
    let mut follows_blank = false;
    for (start, line) in lines(&text[offset..]) {
        let is_blank = line.trim().is_empty();
        if follows_blank && !is_blank && !line.starts_with([' ', '\t']) {
            return offset + start;
        }
        follows_blank = is_blank;
    }
    text.len()
}
