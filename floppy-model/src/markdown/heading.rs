//! Headings and their sections.

use std::ops::Range;

use comrak::Node;
use comrak::nodes::{NodeHeading, NodeValue};

use super::source::{line_end, trimmed};

/// A heading and the section under it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// From 1 to 6.
    pub level: usize,
    /// Its words, without markup.
    pub title: String,
    /// The bytes of its words as they are written, without the `#` marks or the underline.
    pub title_span: Range<usize>,
    /// The bytes from the heading's line to the next heading of its level or above.
    pub section: Range<usize>,
    /// Where the text under the heading starts.
    pub content_start: usize,
}

/// The heading that is written at `span`. Its section is only itself until [`end_sections`].
pub(super) fn read(text: &str, span: Range<usize>, node: Node, form: &NodeHeading) -> Heading {
    let line_start = text[..span.start].trim_end_matches(' ').len();
    let content_start = line_end(text, span.end);
    Heading {
        level: usize::from(form.level),
        title: plain_words(node),
        title_span: title_span(text, span, form),
        section: line_start..content_start,
        content_start,
    }
}

fn plain_words(heading: Node) -> String {
    let mut words = String::new();
    for node in heading.descendants() {
        match &node.data().value {
            NodeValue::Text(text) => words.push_str(text),
            NodeValue::Code(code) => words.push_str(&code.literal),
            NodeValue::HtmlInline(html) => words.push_str(html),
            NodeValue::FootnoteReference(note) => words.extend(["[^", &note.name, "]"]),
            NodeValue::SoftBreak | NodeValue::LineBreak => words.push(' '),
            _ => {}
        }
    }
    words
}

fn title_span(text: &str, span: Range<usize>, form: &NodeHeading) -> Range<usize> {
    let written = &text[span.clone()];
    if form.setext {
        let above_underline = written.rfind('\n').unwrap_or(written.len());
        return trimmed(text, span.start..span.start + above_underline);
    }
    let after_marks = written.trim_start_matches('#');
    let title = if form.closed { after_marks.trim_end_matches('#') } else { after_marks };
    let start = span.end - after_marks.len();
    trimmed(text, start..start + title.len())
}

/// Lets each section run to the next heading of its level or above, or else to `text_end`.
pub(super) fn end_sections(headings: &mut [Heading], text_end: usize) {
    let mut open: Vec<usize> = Vec::new();
    for number in 0..headings.len() {
        let level = headings[number].level;
        while let Some(ended) = open.pop_if(|last| headings[*last].level >= level) {
            headings[ended].section.end = headings[number].section.start;
        }
        headings[number].section.end = text_end;
        open.push(number);
    }
}
