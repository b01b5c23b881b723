//! What the text of a block holds: links, code spans and HTML.

use std::ops::Range;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use super::source::{Source, trimmed};
use super::{destination, html};
use crate::Link;

/// What has been found so far, each list in the order of the text.
#[derive(Default)]
pub(super) struct Inlines {
    /// The links that are written as markdown or HTML. The parser does not know wikilinks.
    pub(super) links: Vec<Link>,
    pub(super) code_spans: Vec<Range<usize>>,
    pub(super) html_ids: Vec<String>,
    pub(super) unparsed: Vec<Range<usize>>,
    comments: Vec<Range<usize>>,
}

impl Inlines {
    /// Reads a paragraph, a heading or a table row.
    pub(super) fn read(&mut self, source: &Source, block: Node) {
        let mut tags = Vec::new();
        for node in block.descendants() {
            match &node.data().value {
                NodeValue::Code(code) => {
                    let span = source.span(node);
                    let inside = span.start + code.num_backticks
                        ..span.end.saturating_sub(code.num_backticks);
                    if source.text.get(inside.clone()).is_some() {
                        self.code_spans.push(trimmed(source.text, inside));
                    }
                }
                NodeValue::HtmlInline(_) => tags.push(source.span(node)),
                // A reference has no path of its own. Its definition is the link.
                NodeValue::Link(link) | NodeValue::Image(link) if link.reference.is_none() => {
                    let span = source.span(node);
                    let label_end =
                        node.last_child().map_or(span.start, |last| source.span(last).end);
                    self.links.extend(destination::inline(source.text, span, label_end, &link.url));
                }
                _ => {}
            }
        }
        self.read_html(source.text, &tags);
    }

    /// Parses one line by itself.
    pub(super) fn read_line(&mut self, text: &str, line: Range<usize>) {
        let arena = Arena::new();
        match Source::parse(&arena, text, line.clone()) {
            Some(source) => self.read(&source, source.root),
            None => self.unparsed.push(line),
        }
    }

    pub(super) fn read_definition(&mut self, text: &str, span: Range<usize>, url: &str) {
        self.links.extend(destination::definition(text, span, url));
    }

    /// Reads the parts of one block that are HTML.
    pub(super) fn read_html(&mut self, text: &str, parts: &[Range<usize>]) {
        if parts.is_empty() {
            return;
        }
        let found = html::read(text, parts);
        self.links.extend(found.links);
        self.html_ids.extend(found.ids);
        self.comments.extend(found.comments);
        self.unparsed.extend(found.unparsed);
    }

    /// Whether the byte at `offset` lies in a code span or a comment.
    pub(super) fn hides(&self, offset: usize) -> bool {
        holds(&self.code_spans, offset) || holds(&self.comments, offset)
    }
}

fn holds(sorted: &[Range<usize>], offset: usize) -> bool {
    let next = sorted.partition_point(|range| range.end <= offset);
    sorted.get(next).is_some_and(|range| range.start <= offset)
}
