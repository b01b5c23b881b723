//! Keeps the blocks of comrak's tree as spans, so that the tree can be dropped.

use std::ops::Range;

use comrak::Node;
use comrak::arena_tree::NodeEdge;
use comrak::nodes::{NodeHtmlBlock, NodeValue};

use super::block::{Block, BlockKind};
use super::heading::{self, Heading};
use super::inline::Inlines;
use super::source::{Source, trimmed};
use super::table;

/// What has been read of a text so far.
#[derive(Default)]
pub(super) struct Structure {
    pub(super) blocks: Vec<Block>,
    pub(super) outline: Vec<Heading>,
    pub(super) nested_headings: Vec<Heading>,
    pub(super) inlines: Inlines,
    /// The place in `blocks` of a list that goes on in the next piece.
    cut_list: Option<usize>,
}

impl Structure {
    /// Adds the blocks of `source` that start before the offset `cut`.
    pub(super) fn read(&mut self, source: &Source, cut: usize) {
        for top in source.root.children() {
            if source.line_start(top) >= cut {
                return;
            }
            let is_list = matches!(top.data().value, NodeValue::List(_));
            if is_list {
                self.read_top_list(source, top, cut);
            } else {
                self.cut_list = None;
                self.read_tree(source, top, 0);
            }
        }
    }

    pub(super) fn add_unparsed(&mut self, text: &str, span: Range<usize>) {
        let span = trimmed(text, span);
        self.cut_list = None;
        if !span.is_empty() {
            self.blocks.push(Block::new(BlockKind::Unparsed, span.clone(), 0));
            self.inlines.unparsed.push(span);
        }
    }

    fn read_top_list(&mut self, source: &Source, list: Node, cut: usize) {
        let place = self.cut_list.take().unwrap_or_else(|| {
            self.blocks.push(Block::new(BlockKind::List, source.span(list), 0));
            self.blocks.len() - 1
        });
        for item in list.children() {
            if source.line_start(item) >= cut {
                self.cut_list = Some(place);
                return;
            }
            self.blocks[place].span.end = source.span(item).end;
            self.read_tree(source, item, 1);
        }
    }

    /// Reads `top` and all that it holds, with no recursion, since blocks nest without limit.
    fn read_tree(&mut self, source: &Source, top: Node, top_depth: u32) {
        let mut depth = top_depth;
        for edge in top.traverse() {
            match edge {
                NodeEdge::Start(node) => {
                    self.read_node(source, node, depth);
                    depth += 1;
                }
                NodeEdge::End(_) => depth -= 1,
            }
        }
    }

    fn read_node(&mut self, source: &Source, node: Node, depth: u32) {
        let value = &node.data().value;
        let Some(kind) = kind_of(value) else { return };
        let span = source.span(node);
        let mut block = Block::new(kind, span.clone(), depth);
        match value {
            NodeValue::Paragraph => {
                self.inlines.read(source, node);
                if let Some(table) = table::without_header(source.text, span, depth) {
                    self.blocks.extend(table);
                    return;
                }
            }
            NodeValue::TableRow(_) => {
                self.read_row(source, node, block);
                return;
            }
            NodeValue::Heading(form) => {
                let headings =
                    if depth == 0 { &mut self.outline } else { &mut self.nested_headings };
                headings.push(heading::read(source.text, span, node, form));
                self.inlines.read(source, node);
            }
            NodeValue::CodeBlock(code) => block.is_unclosed = !code.closed,
            NodeValue::HtmlBlock(html) => {
                block.is_unclosed = is_unclosed(html);
                self.inlines.read_html(source.text, &[span]);
            }
            NodeValue::LinkReferenceDefinition(definition) => {
                self.inlines.read_definition(source.text, span, &definition.url);
            }
            _ => {}
        }
        self.blocks.push(block);
    }

    fn read_row(&mut self, source: &Source, node: Node, row: Block) {
        let cells = table::cells(source, node, &row);
        if cells.overflow {
            self.inlines.read_line(source.text, row.span());
        } else {
            self.inlines.read(source, node);
        }
        self.blocks.push(row);
        self.blocks.extend(cells.filled);
    }
}

/// `None` for what is no block, and for a cell, which is read with its row.
fn kind_of(value: &NodeValue) -> Option<BlockKind> {
    Some(match value {
        NodeValue::Heading(_) => BlockKind::Heading,
        NodeValue::Paragraph => BlockKind::Paragraph,
        NodeValue::CodeBlock(code) if code.fenced => BlockKind::FencedCode,
        NodeValue::CodeBlock(_) => BlockKind::IndentedCode,
        NodeValue::BlockQuote => BlockKind::Quote,
        NodeValue::List(_) => BlockKind::List,
        NodeValue::Item(_) => BlockKind::Item,
        NodeValue::Table(_) => BlockKind::Table,
        NodeValue::TableRow(row) if row.header => BlockKind::HeaderRow,
        NodeValue::TableRow(_) => BlockKind::Row,
        NodeValue::HtmlBlock(_) => BlockKind::Html,
        NodeValue::ThematicBreak(_) => BlockKind::Rule,
        NodeValue::LinkReferenceDefinition(_) => BlockKind::LinkDefinition,
        NodeValue::FootnoteDefinition(_) => BlockKind::Footnote,
        _ => return None,
    })
}

/// CommonMark numbers seven kinds of HTML block. A blank line ends only the last two.
fn is_unclosed(html: &NodeHtmlBlock) -> bool {
    let closers: &[&str] = match html.block_type {
        1 => &["</pre>", "</script>", "</style>", "</textarea>"],
        2 => &["-->"],
        3 => &["?>"],
        4 => &[">"],
        5 => &["]]>"],
        _ => return false,
    };
    let last_line = html.literal.lines().next_back().unwrap_or_default().to_ascii_lowercase();
    !closers.iter().any(|closer| last_line.contains(closer))
}
