//! The links in the values of frontmatter.

use std::ops::Range;

use super::inline::Inlines;
use super::wikilink;
use crate::{Field, Frontmatter, Link, LinkKind, lines};

/// The keys whose values name notes even without brackets.
const RELATIONS: [&str; 5] = ["superseded_by", "supersedes", "relates_to", "related", "links"];

pub(super) fn find(text: &str, frontmatter: &Frontmatter) -> Vec<Link> {
    let mut links = Vec::new();
    for field in frontmatter.fields() {
        // What it holds are fields of their own.
        if !field.is_nested() && field.key().eq_ignore_ascii_case("metadata") {
            continue;
        }
        for link in wikilink::find(text, field.span()) {
            links.push(Link { kind: LinkKind::Relation, ..link });
        }
        links.extend(markdown_links(text, field.span()));
        if RELATIONS.contains(&field.key()) {
            links.extend(bare_names(text, field));
        }
    }
    for link in &mut links {
        link.is_in_frontmatter = true;
    }
    links
}

fn markdown_links(text: &str, value: Range<usize>) -> Vec<Link> {
    if !text[value.clone()].contains("](") {
        return Vec::new();
    }
    let mut found = Inlines::default();
    // YAML's indentation would make code of a value, so each line is read without it.
    for (start, line) in lines(&text[value.clone()]) {
        let end = value.start + start + line.len();
        found.read_line(text, end - line.trim_start().len()..end);
    }
    // A value is plain text to most tools, and `handlers[kind](event)` names no file.
    found.links.retain(|link| !link.is_html && has_extension(&link.target));
    found.links
}

fn has_extension(path: &str) -> bool {
    let Some((_, extension)) = path.rsplit_once('.') else { return false };
    !extension.is_empty() && extension.chars().all(|c| c.is_ascii_alphanumeric())
}

fn bare_names(text: &str, field: &Field) -> Vec<Link> {
    let mut links = Vec::new();
    for (name, span) in field.items() {
        if name.is_empty() || name.contains('[') {
            continue;
        }
        let Some(at) = text[span.clone()].find(name) else { continue };
        let start = span.start + at;
        links
            .push(Link { span, ..Link::bare(LinkKind::Relation, name, start..start + name.len()) });
    }
    links
}
