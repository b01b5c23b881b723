//! Gathers a file's links, without the parser where that gives the same result.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr_iter, memrchr};

use super::source::with_stable_positions;
use super::{header_links, html, wikilink};
use crate::{Header, Link};

/// Lint parses a longer file in any case, to learn whether it is within the limits. Finding its
/// links without the parser as well would keep each of them twice.
const SHORTCUT_BYTES_MAX: usize = 1 << 20;

/// What may open a block of code or a comment.
static OPENERS: LazyLock<[Finder; 5]> =
    LazyLock::new(|| ["```", "~~~", "    ", "\t", "<!--"].map(Finder::new));
static BLANK_LINES: LazyLock<[Finder; 2]> = LazyLock::new(|| ["\n\n", "\n\r\n"].map(Finder::new));

/// The links of one file, each list in the order of the text.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    pub(crate) to_files: Vec<Link>,
    pub(crate) to_anchors: Vec<Link>,
}

/// The links that the parser found, with the wikilinks that are not hidden and those of `header`.
pub(super) fn all(
    text: &str,
    header: &Header,
    parsed: Vec<Link>,
    is_hidden: impl Fn(usize) -> bool,
) -> Links {
    let mut wikilinks = wikilink::find(text, header.end()..text.len());
    wikilinks.retain(|link| !is_hidden(link.span.start));
    if wikilinks.is_empty() {
        return with_header(text, header, parsed);
    }
    wikilinks.extend(parsed);
    with_header(text, header, wikilinks)
}

/// The links of `text`, unless its body may hold a path or one of its wikilinks may lie in code.
///
/// Most notes have neither, and parsing would be the largest cost of checking one.
pub(crate) fn links_without_parser(text: &str, header: &Header) -> Option<Links> {
    let body_start = header.end();
    if text.len() > SHORTCUT_BYTES_MAX || may_hold_path(&text[body_start..]) {
        return None;
    }
    let wikilinks = wikilink::find(text, body_start..text.len());
    if may_hide_one(text, body_start, &wikilinks) {
        return None;
    }
    Some(with_header(text, header, wikilinks))
}

fn with_header(text: &str, header: &Header, mut links: Vec<Link>) -> Links {
    if let Some(frontmatter) = header.frontmatter() {
        links.extend(header_links::find(text, frontmatter));
    }
    links.sort_by_key(|link| link.span.start);
    let to_anchors = links.extract_if(.., |link| link.target.is_empty()).collect();
    Links { to_files: links, to_anchors }
}

fn may_hold_path(body: &str) -> bool {
    let bytes = body.as_bytes();
    let leads_to_url = |bracket: usize| matches!(bytes.get(bracket + 1), Some(b'(' | b':'));
    memchr_iter(b']', bytes).any(leads_to_url) || html::may_hold_link(body)
}

/// Whether code or a comment may have opened before one of the wikilinks.
fn may_hide_one(text: &str, body_start: usize, wikilinks: &[Link]) -> bool {
    let Some(last) = wikilinks.last() else { return false };
    let before_last = with_stable_positions(&text[body_start..last.span.start]);
    if OPENERS.iter().any(|opener| opener.find(before_last.as_bytes()).is_some()) {
        return true;
    }
    // A code span ends with its paragraph, so only a backtick since the last blank line matters.
    let mut from = body_start;
    for link in wikilinks {
        let before = &text.as_bytes()[from..link.span.start];
        if let Some(backtick) = memrchr(b'`', before)
            && BLANK_LINES.iter().all(|blank| blank.find(&before[backtick..]).is_none())
        {
            return true;
        }
        from = link.span.start;
    }
    false
}
