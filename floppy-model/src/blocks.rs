//! The top-level blocks of a markdown text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

/// What sort of block it is, as far as floppy needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockKind {
    /// A heading.
    Heading,
    /// A paragraph, whose line breaks mean nothing.
    Paragraph,
    /// Code, a list, a table, a quotation or anything else whose layout has a meaning.
    Other,
}

/// A part of a text that can stand alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// What sort it is.
    pub kind: BlockKind,
    /// Its bytes, from the start of its first line to its last visible character.
    pub span: Range<usize>,
}

/// Cuts `body` at each blank line that is not inside code, a list or another block.
///
/// Nothing but white space lies outside the blocks. Blocks with no blank line between them,
/// such as a sentence and the list that it introduces, count as one.
///
/// ```
/// let body = "Run:\n\n    make clean\n\n    make\n\nDone.";
/// let texts: Vec<&str> = floppy_model::blocks(body).into_iter().map(|block| &body[block.span]).collect();
/// assert_eq!(texts, ["Run:", "    make clean\n\n    make", "Done."]);
/// ```
pub fn blocks(body: &str) -> Vec<Block> {
    let mut parsed = parsed_blocks(body).into_iter().peekable();
    let mut blocks: Vec<Block> = Vec::new();
    let mut follows_blank_line = true;
    // Where the parsed block ends that the last visible line belongs to.
    let mut open_until = 0;
    for (start, line) in crate::lines(body) {
        if line.trim().is_empty() {
            follows_blank_line = true;
            continue;
        }
        let end = start + line.trim_end().len();
        let continues = end <= open_until;
        let mut kind = BlockKind::Other;
        while let Some(begun) = parsed.next_if(|block| block.span.start < end) {
            kind = begun.kind;
            open_until = begun.span.end;
        }
        match blocks.last_mut() {
            Some(last) if continues => last.span.end = end,
            Some(last) if !follows_blank_line => {
                last.kind = BlockKind::Other;
                last.span.end = end;
            }
            _ => blocks.push(Block { kind, span: start..end }),
        }
        follows_blank_line = false;
    }
    blocks
}

/// The parser's own top-level blocks. It reports none for a link reference definition.
fn parsed_blocks(body: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut depth = 0_usize;
    for (event, span) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                let kind = match tag {
                    Tag::Heading { .. } => BlockKind::Heading,
                    Tag::Paragraph => BlockKind::Paragraph,
                    _ => BlockKind::Other,
                };
                if depth == 0 {
                    blocks.push(Block { kind, span });
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks
}
