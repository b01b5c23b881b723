//! The one model of markdown: blocks, headings, code and links, each with its bytes.
//!
//! comrak reads the syntax, which is CommonMark with GitHub's tables and footnotes. Its tree is
//! large, so a text goes through it in [`pieces`], and the [`reader`] keeps only spans.

mod block;
mod destination;
mod header_links;
mod heading;
mod html;
mod inline;
mod links;
mod pieces;
mod plain;
mod reader;
mod source;
mod table;
mod wikilink;

use std::ops::Range;

pub use block::{Block, BlockKind};
pub use heading::Heading;
pub(crate) use links::{Links, links_without_parser};
pub use plain::plain_text;
pub(crate) use source::may_exceed_limits;

use crate::{Header, Link, lines};

/// The structure of a markdown text. Every span is a range of that text's bytes.
///
/// A [`Document`](crate::Document) keeps its own. This is for a caller that has only a string:
///
/// ```
/// use floppy_model::{BlockKind, Markdown};
///
/// let text = "# Deploy\n\n- Run `make`.\n\n~~~\n# not a heading\n~~~\n";
/// let markdown = Markdown::parse(text);
///
/// let kinds: Vec<BlockKind> = markdown.top_blocks().map(|block| block.kind()).collect();
/// assert_eq!(kinds, [BlockKind::Heading, BlockKind::List, BlockKind::FencedCode]);
/// assert_eq!(markdown.outline()[0].title, "Deploy");
/// assert_eq!(&text[markdown.code_spans()[0].clone()], "make");
/// ```
#[derive(Clone, Debug)]
pub struct Markdown {
    blocks: Vec<Block>,
    outline: Vec<Heading>,
    nested_headings: Vec<Heading>,
    code_spans: Vec<Range<usize>>,
    html_ids: Vec<String>,
    links: Links,
    unparsed: Vec<Range<usize>>,
}

impl Markdown {
    /// Parses a text that has no frontmatter, such as a note's body or a message.
    pub fn parse(text: &str) -> Self {
        Self::after_header(text, &Header::Absent)
    }

    /// Parses a whole file. Its frontmatter may hold links, but is no block.
    pub fn parse_file(text: &str) -> Self {
        Self::after_header(text, &Header::parse(text))
    }

    pub(crate) fn after_header(text: &str, header: &Header) -> Self {
        let mut found = pieces::read(text, header.end());
        heading::end_sections(&mut found.outline, text.len());
        let parsed_links = std::mem::take(&mut found.inlines.links);
        let links = links::all(text, header, parsed_links, |offset| {
            let in_block = last_begun(&found.blocks, offset).is_some_and(Block::is_code);
            in_block || found.inlines.hides(offset)
        });
        Self {
            blocks: found.blocks,
            outline: found.outline,
            nested_headings: found.nested_headings,
            code_spans: found.inlines.code_spans,
            html_ids: found.inlines.html_ids,
            links,
            unparsed: found.inlines.unparsed,
        }
    }

    /// Every block in the order of its start, each container before what it holds.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The blocks that no other block holds.
    pub fn top_blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.depth == 0)
    }

    /// The blocks that start within `range`. For the span of a row they include its cells.
    pub fn blocks_starting_in(&self, range: Range<usize>) -> &[Block] {
        let first = self.blocks.partition_point(|block| block.span.start < range.start);
        let rest = &self.blocks[first..];
        &rest[..rest.partition_point(|block| block.span.start < range.end)]
    }

    /// The list item or table row that the line at `line` of `text` opens with.
    ///
    /// An item inside a quotation is none, since its line opens with the quotation's mark. Nor is
    /// a line of prose that lacks a `|`, which markdown takes for a row if it touches a table.
    pub fn entry_on(&self, text: &str, line: Range<usize>) -> Option<&Block> {
        let written = text.get(line.clone())?.trim_start();
        let start = line.end - written.len();
        let mut opened = self.blocks_starting_in(start..line.end.min(start + 1)).iter();
        opened
            .find(|block| block.kind == BlockKind::Item || block.is_row() && written.contains('|'))
    }

    /// Whether the line at `line` is the first of a heading that stands in no other block.
    pub fn is_heading_line(&self, line: Range<usize>) -> bool {
        let first = self.blocks_starting_in(line).first();
        first.is_some_and(|block| block.kind == BlockKind::Heading && block.depth == 0)
    }

    /// Whether the byte at `offset` is in a block of code or HTML, which a blank line may not end.
    pub fn is_verbatim(&self, offset: usize) -> bool {
        let block = last_begun(&self.blocks, offset);
        block.is_some_and(|block| block.is_code() || block.kind == BlockKind::Html)
    }

    /// The fenced or indented code that holds the byte at `offset`.
    pub fn code_block_at(&self, offset: usize) -> Option<&Block> {
        last_begun(&self.blocks, offset).filter(|block| block.is_code())
    }

    /// Whether it ends inside a code fence or raw HTML, which would swallow any text added to it.
    pub fn ends_unclosed(&self) -> bool {
        self.top_blocks().next_back().is_some_and(Block::is_unclosed)
    }

    /// The headings that divide the text into sections.
    pub fn outline(&self) -> &[Heading] {
        &self.outline
    }

    /// The headings inside quotations, lists and footnotes. Each one's section is only itself.
    pub fn nested_headings(&self) -> &[Heading] {
        &self.nested_headings
    }

    /// The bytes inside each code span, without its backticks and the spaces next to them.
    pub fn code_spans(&self) -> &[Range<usize>] {
        &self.code_spans
    }

    /// The `id` of each HTML element and the `name` of each `<a>`, which a fragment may name.
    pub fn html_ids(&self) -> &[String] {
        &self.html_ids
    }

    /// The links to other files, outside code and comments, in order.
    pub fn links(&self) -> &[Link] {
        &self.links.to_files
    }

    /// The links that are only a [fragment](Link::fragment), in order.
    pub fn anchor_links(&self) -> &[Link] {
        &self.links.to_anchors
    }

    /// The parts that are past [`BLOCK_ELEMENTS`](crate::limits::BLOCK_ELEMENTS) or
    /// [`FILE_ELEMENTS`](crate::limits::FILE_ELEMENTS).
    ///
    /// Nothing is known of them but their wikilinks, which count even if they stand in code.
    pub fn unparsed(&self) -> &[Range<usize>] {
        &self.unparsed
    }
}

/// The block that began last at or before `offset`, if it reaches that far.
fn last_begun(blocks: &[Block], offset: usize) -> Option<&Block> {
    let begun = blocks.partition_point(|block| block.span.start <= offset);
    blocks[..begun].last().filter(|block| offset < block.span.end)
}

/// The headings of `text`, leaving out its frontmatter, code, quotations and lists.
pub fn outline(text: &str) -> Vec<Heading> {
    Markdown::parse_file(text).outline
}

/// The first line of `text` that says something, without the marks of a heading, item or quotation.
///
/// Rules, comments and the lines that fence code say nothing. Only the start of the text is read.
///
/// ```
/// assert_eq!(floppy_model::first_words("---\n\n> ## Oven *heat*\n"), Some("Oven *heat*"));
/// assert_eq!(floppy_model::first_words("#4812 broke it"), Some("#4812 broke it"));
/// ```
pub fn first_words(text: &str) -> Option<&str> {
    const LINES_MAX: usize = 40;
    let filled = lines(text).filter(|(_, line)| !line.trim().is_empty());
    let mut in_comment = false;
    for (_, line) in filled.take(LINES_MAX) {
        let line = line.trim();
        if in_comment {
            in_comment = !line.contains("-->");
            continue;
        }
        // No block's mark starts with a letter, so most lines need no parser.
        if line.starts_with(char::is_alphabetic) {
            return Some(line);
        }
        let found = pieces::read(line, 0);
        in_comment = line.starts_with("<!--") && found.blocks.iter().any(Block::is_unclosed);
        let words = words_of_line(line, &found);
        if !words.is_empty() {
            return Some(words);
        }
    }
    None
}

fn words_of_line<'t>(line: &'t str, found: &reader::Structure) -> &'t str {
    if let Some(heading) = found.outline.first().or(found.nested_headings.first()) {
        return &line[heading.title_span.clone()];
    }
    for block in &found.blocks {
        let holds_words = match block.kind {
            BlockKind::Paragraph | BlockKind::Cell | BlockKind::IndentedCode => true,
            BlockKind::LinkDefinition | BlockKind::Unparsed => true,
            BlockKind::Html => !found.inlines.hides(block.span.start),
            _ => false,
        };
        if holds_words {
            return line[block.span.start..].trim_end_matches(['|', ' ']);
        }
    }
    ""
}
