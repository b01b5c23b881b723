//! Finds where the path of a link is written, since the parser gives only its decoded value.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use crate::link::Fragment;
use crate::{Link, LinkKind};

/// The link `[label](url)` or `![label](url)` at `span`, whose label's text ends at `label_end`.
pub(super) fn inline(text: &str, span: Range<usize>, label_end: usize, url: &str) -> Option<Link> {
    let close = label_end + text.get(label_end..span.end)?.find("](")?;
    let mut link = to_local_file(text, written_url(text, close + "](".len()..span.end), url)?;
    link.is_embed = text[span.clone()].starts_with('!');
    link.label_span = span.start + text.get(span.start..close)?.find('[')? + 1..close;
    link.span = span;
    Some(link)
}

/// The reference definition `[label]: url` at `span`.
pub(super) fn definition(text: &str, span: Range<usize>, url: &str) -> Option<Link> {
    let close = span.start + find_unescaped(&text[span.clone()], |byte| byte == b']')?;
    let after_colon = span.end - text[close..span.end].strip_prefix("]:")?.len();
    let mut link = to_local_file(text, written_url(text, after_colon..span.end), url)?;
    link.label_span = span.start + text[span.start..close].find('[')? + 1..close;
    link.span = span;
    Some(link)
}

/// A bare link to `url`, which is written at `written`. `None` if it leads to the web or nowhere.
pub(super) fn to_local_file(text: &str, written: Range<usize>, url: &str) -> Option<Link> {
    let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
    let path = address.split('?').next().unwrap_or_default();
    let has_scheme = path.split_once(':').is_some_and(|(scheme, _)| !scheme.contains('/'));
    if has_scheme || path.starts_with("//") || path.is_empty() && fragment.is_empty() {
        return None;
    }
    let raw = &text[written.clone()];
    let hash = find_hash(raw);
    let raw_address = &raw[..hash.unwrap_or(raw.len())];
    let mut raw_path = raw_address.split('?').next().unwrap_or_default();
    if raw_path.len() < raw.len() {
        // The backslash belongs to the `#` or `?` that follows.
        raw_path = raw_path.strip_suffix('\\').unwrap_or(raw_path);
    }
    let target_span = written.start..written.start + raw_path.len();
    let mut link = Link::bare(LinkKind::Markdown, &decoded(path), target_span);
    if !fragment.is_empty() {
        let start = hash.map_or(written.end, |hash| written.start + hash + 1);
        link.fragment =
            Some(Box::new(Fragment { text: decoded(fragment), span: start..written.end }));
    }
    Some(link)
}

fn decoded(part: &str) -> String {
    match percent_decode_str(part).decode_utf8() {
        Ok(text) => text.into_owned(),
        Err(_) => part.to_owned(),
    }
}

/// The first `#` that is not part of a character reference such as `&#39;`.
fn find_hash(raw: &str) -> Option<usize> {
    raw.match_indices('#').map(|(at, _)| at).find(|at| !raw[..*at].ends_with('&'))
}

/// The bytes of the URL that `rest` starts with, without any `<` and `>` around it.
fn written_url(text: &str, rest: Range<usize>) -> Range<usize> {
    let mut raw = text[rest.clone()].trim_start_matches([' ', '\t', '\r']);
    if let Some(next_line) = raw.strip_prefix('\n') {
        // Inside a quotation the next line starts with its marks.
        raw = next_line.trim_start_matches([' ', '\t', '>']);
    }
    if let Some(inside) = raw.strip_prefix('<') {
        let start = rest.end - inside.len();
        return start..start + find_unescaped(inside, |byte| byte == b'>').unwrap_or(inside.len());
    }
    let mut open_parentheses = 0;
    let length = find_unescaped(raw, |byte| {
        match byte {
            b'(' => open_parentheses += 1,
            b')' if open_parentheses == 0 => return true,
            b')' => open_parentheses -= 1,
            _ => {}
        }
        byte.is_ascii_whitespace()
    });
    let start = rest.end - raw.len();
    start..start + length.unwrap_or(raw.len())
}

/// The first byte that `is_wanted` and that no backslash escapes.
fn find_unescaped(text: &str, mut is_wanted: impl FnMut(u8) -> bool) -> Option<usize> {
    let mut follows_backslash = false;
    for (at, byte) in text.bytes().enumerate() {
        let is_escaped = follows_backslash && byte.is_ascii_punctuation();
        if !is_escaped && is_wanted(byte) {
            return Some(at);
        }
        follows_backslash = byte == b'\\' && !is_escaped;
    }
    None
}
