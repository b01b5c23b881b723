//! One block of a markdown text.

use std::ops::Range;

/// What sort of block it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockKind {
    /// A heading, written with `#` or underlined.
    Heading,
    /// A paragraph, also as the text of a list item.
    Paragraph,
    /// Code between two fences, with the fences.
    FencedCode,
    /// Code that is indented by four spaces or a tab.
    IndentedCode,
    /// A quotation, which holds other blocks.
    Quote,
    /// A list, which holds items.
    List,
    /// A list item, from its marker on. It holds other blocks.
    Item,
    /// A table, which holds rows.
    ///
    /// People also write rows without a header, so a paragraph counts as a table if each of its
    /// lines starts and ends with `|`.
    Table,
    /// The row that names a table's columns.
    HeaderRow,
    /// Any other row, which holds cells.
    Row,
    /// A cell that is not empty. The last cell of a row that is too long takes the rest of the row.
    Cell,
    /// Raw HTML, which may be a comment.
    Html,
    /// A horizontal rule.
    Rule,
    /// A link reference definition, as in `[name]: path`.
    LinkDefinition,
    /// A footnote's definition, which holds other blocks.
    Footnote,
    /// Text that is [too dense to parse](crate::Markdown::unparsed).
    Unparsed,
}

/// A heading, a paragraph, a list, a table row or another part of a text's layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub(super) kind: BlockKind,
    pub(super) span: Range<usize>,
    pub(super) depth: u32,
    pub(super) is_unclosed: bool,
}

impl Block {
    pub(super) fn new(kind: BlockKind, span: Range<usize>, depth: u32) -> Self {
        Self { kind, span, depth, is_unclosed: false }
    }

    /// What sort it is.
    pub fn kind(&self) -> BlockKind {
        self.kind
    }

    /// Its bytes, from its first visible character to its last.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// How many blocks hold it.
    pub fn depth(&self) -> usize {
        self.depth as usize
    }

    /// Whether it is fenced or indented code.
    pub fn is_code(&self) -> bool {
        matches!(self.kind, BlockKind::FencedCode | BlockKind::IndentedCode)
    }

    /// Whether it is a table's header or another of its rows.
    pub fn is_row(&self) -> bool {
        matches!(self.kind, BlockKind::HeaderRow | BlockKind::Row)
    }

    /// Whether it is a code fence, or HTML such as a comment, that lacks its closing mark.
    pub fn is_unclosed(&self) -> bool {
        self.is_unclosed
    }
}
