//! Finds `[[wikilinks]]`.
//!
//! This needs no parser, which lets most notes do without one. It also knows the escaped forms
//! that formatters leave, and frontmatter is read the same way as the body.

use std::ops::Range;

use crate::link::Fragment;
use crate::{Link, LinkKind};

/// No file name is longer, and the bound keeps a run of `[[` linear.
const WIKILINK_BYTES_MAX: usize = 600;

/// The wikilinks within `range`, whether or not they stand in code.
pub(super) fn find(text: &str, range: Range<usize>) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    for at in memchr::memchr_iter(b'[', &text.as_bytes()[range.clone()]) {
        let at = range.start + at;
        if links.last().is_none_or(|last| last.span.end <= at) {
            links.extend(starting_at(&text[..range.end], at));
        }
    }
    links
}

fn starting_at(text: &str, bracket: usize) -> Option<Link> {
    let (mut span, inner) = brackets_at(text, bracket)?;
    let (destination, alias) = match text[inner.clone()].split_once('|') {
        Some((destination, alias)) => (destination, Some(alias)),
        None => (&text[inner.clone()], None),
    };
    let destination = without_end(destination);
    let (name, fragment) = destination.split_once('#').unwrap_or((destination, ""));
    let name = without_end(name);
    // `[[ -f x ]]` and `[[:digit:]]` are shell, and `[[1]](url)` is a markdown link.
    let is_shell = destination.starts_with([' ', '\t', ':']);
    let is_label = text[span.end..].starts_with("(http");
    if is_shell || is_label || name.is_empty() && fragment.is_empty() {
        return None;
    }

    let target_span = inner.start..inner.start + name.len();
    let mut link = Link::bare(LinkKind::Wiki, &name.replace('\\', ""), target_span);
    if !fragment.is_empty() {
        let end = inner.start + destination.len();
        let span = end - fragment.len()..end;
        if name.is_empty() {
            link.label_span = span.clone();
        }
        link.fragment = Some(Box::new(Fragment { text: fragment.replace('\\', ""), span }));
    }
    if let Some(alias) = alias {
        link.label_span = inner.end - alias.len()..inner.end;
    }
    link.is_embed = text[..span.start].ends_with('!');
    span.start -= usize::from(link.is_embed);
    link.span = span;
    Some(link)
}

/// The bytes of the double brackets that open at `bracket`, and the bytes between them.
fn brackets_at(text: &str, bracket: usize) -> Option<(Range<usize>, Range<usize>)> {
    // Formatters escape the brackets of a syntax that they do not know.
    let is_escaped = text[..bracket].ends_with('\\');
    let (open, close) = match (is_escaped, text[bracket..].starts_with("[[")) {
        (false, true) => ("[[", "]]"),
        (true, true) => ("[[", "]\\]"),
        (true, false) => ("[\\[", "\\]\\]"),
        (false, false) => return None,
    };
    let rest = text[bracket..].strip_prefix(open)?;
    let stop = rest.bytes().take(WIKILINK_BYTES_MAX).position(|byte| b"[]\n".contains(&byte))?;
    let length = stop.checked_sub(usize::from(close.starts_with('\\')))?;
    if !rest.get(length..)?.starts_with(close) {
        return None;
    }
    let inner = bracket + open.len()..bracket + open.len() + length;
    Some((bracket - usize::from(is_escaped)..inner.end + close.len(), inner))
}

/// In a table the `|` before an alias is escaped, and its backslash is no part of the name.
fn without_end(part: &str) -> &str {
    part.trim_end_matches('\\').trim_end()
}
