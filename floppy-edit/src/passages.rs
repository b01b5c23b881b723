//! Cuts a body into the parts that a merge keeps or drops whole.

use std::ops::Range;

use floppy_model::{BlockKind, Markdown, lines};

/// A part of a body that can stand alone.
pub(crate) struct Passage {
    /// The kind of its block, or `None` if it is made of several.
    pub(crate) kind: Option<BlockKind>,
    /// Its bytes, from the start of its first line to its last visible character.
    pub(crate) span: Range<usize>,
}

/// Cuts `body` at each blank line that is not inside code, a list or another block.
///
/// Nothing but white space lies outside the passages. Blocks with no blank line between them,
/// such as a sentence and the list that it introduces, count as one.
pub(crate) fn passages(body: &str) -> Vec<Passage> {
    let markdown = Markdown::parse(body);
    let mut blocks = markdown.top_blocks().peekable();
    let mut passages: Vec<Passage> = Vec::new();
    let mut follows_blank_line = true;
    // The end of the block that the last visible line belongs to.
    let mut open_until = 0;
    for (start, line) in lines(body) {
        if line.trim().is_empty() {
            follows_blank_line = true;
            continue;
        }
        let end = start + line.trim_end().len();
        let continues_block = end <= open_until;
        let mut kind = None;
        while let Some(begun) = blocks.next_if(|block| block.span().start < end) {
            kind = Some(begun.kind());
            open_until = begun.span().end;
        }
        match passages.last_mut() {
            Some(last) if continues_block => last.span.end = end,
            Some(last) if !follows_blank_line => {
                last.kind = None;
                last.span.end = end;
            }
            _ => passages.push(Passage { kind, span: start..end }),
        }
        follows_blank_line = false;
    }
    passages
}
