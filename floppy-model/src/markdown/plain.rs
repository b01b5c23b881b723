//! Markdown as the words that a reader sees.

use comrak::Arena;
use comrak::nodes::NodeValue;

use super::Markdown;
use super::source::Source;
use crate::{LinkKind, Splice, one_line, splice};

/// `markdown` on one line, without emphasis, link targets, comments and the marks of its blocks.
///
/// Code spans keep their backticks, since those say that a word is meant exactly.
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
