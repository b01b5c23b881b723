//! Markdown as the words that a reader sees.

use comrak::Arena;
use comrak::nodes::NodeValue;

use super::Markdown;
use super::source::Source;
use crate::{LinkKind, Splice, one_line, splice};

/// `markdown` on one line, without emphasis, link targets, comments and the marks of its blocks.
///
/// Code keeps its backticks, since those say that a word is meant exactly. A `;` divides items and rows.
///
/// ```
/// let words = floppy_model::plain_text("- **Never** run `rm -r` on [the store](a.md) <!-- x -->");
/// assert_eq!(words, "Never run `rm -r` on the store");
/// ```
pub fn plain_text(markdown: &str) -> String {
    let structure = Markdown::parse(markdown);
    let wikilinks = structure.links().iter().filter(|link| link.kind() == LinkKind::Wiki);
    let text =
        splice(markdown, wikilinks.map(|link| Splice::new(link.span(), link.label(markdown))));
    let arena = Arena::new();
    let Some(source) = Source::parse(&arena, &text, 0..text.len()) else { return one_line(&text) };
    let mut words = String::new();
    for node in source.root.descendants() {
        match &node.data().value {
            NodeValue::Text(text) => words.push_str(text),
            NodeValue::Code(code) => words.extend(["`", &code.literal, "`"]),
            NodeValue::HtmlInline(html) if is_placeholder(html) => words.push_str(html),
            NodeValue::SoftBreak | NodeValue::LineBreak => words.push(' '),
            NodeValue::CodeBlock(code) => words.extend([" `", code.literal.trim(), "`"]),
            NodeValue::Item(_) | NodeValue::TableRow(_) => {
                let is_closed =
                    words.trim_end().is_empty() || words.trim_end().ends_with([':', ';', '.']);
                words.truncate(words.trim_end().len());
                words.push_str(if is_closed { " " } else { "; " });
            }
            NodeValue::TableCell if node.previous_sibling().is_some() => words.push_str(" | "),
            other if other.block() => words.push(' '),
            _ => {}
        }
    }
    one_line(&words)
}

/// Whether what was read as a tag is more likely a word, as in `Vec<T>` or `<name>`.
fn is_placeholder(html: &str) -> bool {
    const TAGS: [&str; 10] = ["b", "i", "u", "br", "em", "strong", "code", "kbd", "sub", "sup"];
    let name = html.trim_matches(['<', '>']);
    !name.contains(['/', '!', '=']) && !TAGS.contains(&name)
}
