//! One YAML value as text, in both directions.

use std::borrow::Cow;

use super::hazard::Hazard;

pub(super) struct Scalar {
    pub(super) text: String,
    /// How much of the raw text is the value, and not a comment.
    pub(super) len: usize,
    pub(super) hazard: Option<Hazard>,
}

/// Reads a trimmed raw value. In `prose`, an unquoted `#` is part of the text.
pub(super) fn read(raw: &str, prose: bool) -> Scalar {
    if let Some(len) = quoted_len(raw).filter(|len| is_blank_or_comment(&raw[*len..])) {
        let inner = fold(&raw[1..len - 1], raw.starts_with('"'));
        let (text, hazard) =
            if raw.starts_with('"') { unescape(&inner) } else { (inner.replace("''", "'"), None) };
        let glued = raw[len..].starts_with('#').then_some(Hazard::Comment);
        return Scalar { text, len, hazard: hazard.or(glued) };
    }
    if let Some(text) = block(raw) {
        return Scalar { text, len: raw.len(), hazard: None };
    }
    let comment = raw.match_indices('#').map(|(at, _)| at).find(|at| {
        raw[..*at].chars().next_back().is_none_or(|before| matches!(before, ' ' | '\t' | '\n'))
    });
    let strict = raw[..comment.unwrap_or(raw.len())].trim_end();
    // A comment on a line of its own is one even in prose.
    let inline = comment.is_some_and(|at| !raw[strict.len()..at].contains('\n'));
    let kept = if prose && inline { raw } else { strict };
    let hazard = plain_hazard(strict).or((kept.len() > strict.len()).then_some(Hazard::Comment));
    let is_null = !prose && matches!(kept, "null" | "~");
    let text = if is_null { String::new() } else { fold(kept, false).into_owned() };
    Scalar { text, len: kept.len(), hazard }
}

/// The length of the quoted string that `raw` starts with.
pub(super) fn quoted_len(raw: &str) -> Option<usize> {
    let bytes = raw.as_bytes();
    let quote = *bytes.first().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\\' if quote == b'"' => at += 2,
            b'\'' if quote == b'\'' && bytes.get(at + 1) == Some(&b'\'') => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// What stops a strict parser from reading `raw` as the text it shows.
fn plain_hazard(raw: &str) -> Option<Hazard> {
    let mut chars = raw.chars();
    let first = chars.next()?;
    let alone = chars.next().is_none_or(|second| matches!(second, ' ' | '\t'));
    if "\"'[]{},&*!|>%@`".contains(first) || alone && "-?".contains(first) {
        return Some(Hazard::Indicator(first));
    }
    let ends_key =
        |(at, _)| raw[at + 1..].chars().next().is_none_or(|next| " \t\r\n".contains(next));
    raw.match_indices(':').any(ends_key).then_some(Hazard::Colon)
}

/// Joins the lines of a flow scalar: a break is a space, and a blank line a newline.
fn fold(raw: &str, escapes: bool) -> Cow<'_, str> {
    if !raw.contains('\n') {
        return Cow::Borrowed(raw);
    }
    let mut text = String::new();
    for line in raw.lines().map(str::trim) {
        let backslashes = text.bytes().rev().take_while(|byte| *byte == b'\\').count();
        if line.is_empty() {
            text.push('\n');
        } else if escapes && backslashes % 2 == 1 {
            text.pop();
        } else if !text.is_empty() && !text.ends_with('\n') {
            text.push(' ');
        }
        text.push_str(line);
    }
    Cow::Owned(text)
}

/// The text of a `|` or `>` block.
fn block(raw: &str) -> Option<String> {
    let (header, body) = raw.split_once('\n').unwrap_or((raw, ""));
    let options = header.strip_prefix(['|', '>'])?;
    if !is_blank_or_comment(options.trim_start_matches(|c: char| "+-123456789".contains(c))) {
        return None;
    }
    let literal = || body.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    Some(if raw.starts_with('|') { literal() } else { fold(body.trim(), false).into_owned() })
}

/// Decodes a double-quoted string. One bad escape means that none was meant, as in `C:\new\Users`.
fn unescape(inner: &str) -> (String, Option<Hazard>) {
    match decode_escapes(inner) {
        Some(text) => (text, None),
        None => (inner.replace("\\\"", "\""), Some(Hazard::Escape)),
    }
}

fn decode_escapes(inner: &str) -> Option<String> {
    let mut text = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }
        let code = chars.next()?;
        let mut hex = |digits: usize| {
            let mut digits = (0..digits).map(|_| chars.next()?.to_digit(16));
            char::from_u32(digits.try_fold(0, |sum, digit| Some(sum << 4 | digit?))?)
        };
        text.push(match code {
            'x' => hex(2)?,
            'u' => hex(4)?,
            'U' => hex(8)?,
            '"' | '\\' | '/' | ' ' | '\t' => code,
            _ => {
                let meanings = "\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029}";
                meanings.chars().nth("0abtnvfreN_LP".find(code)?)?
            }
        });
    }
    Some(text)
}

/// Whether YAML forbids a character, or takes it for a line break.
pub(super) fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as a one-line YAML value that every parser reads back as that same text.
///
/// ```
/// use floppy_model::yaml_scalar;
///
/// assert_eq!(yaml_scalar("Builds need 4 GB"), "Builds need 4 GB");
/// assert_eq!(yaml_scalar("Rule: see #12"), r#""Rule: see #12""#);
/// assert_eq!(yaml_scalar("no"), r#""no""#);
/// ```
pub fn yaml_scalar(text: &str) -> Cow<'_, str> {
    if is_plain_safe(text) {
        return Cow::Borrowed(text);
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            // Tools that scan the whole file would take `[[` and `](` for links.
            '[' if quoted.ends_with('[') => quoted.push_str("\\x5B"),
            '(' if quoted.ends_with(']') => quoted.push_str("\\x28"),
            _ if needs_escape(c) => quoted.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    Cow::Owned(quoted)
}

fn is_plain_safe(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["true", "false", "yes", "no", "on", "off", "null", "y", "n"];
    // Numbers, dates and times in any of YAML's spellings are made of these.
    let could_be_typed = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_hexdigit() || "xXoO_.:+-TtZ ".contains(c));
    text.starts_with(char::is_alphanumeric)
        && !text.ends_with(char::is_whitespace)
        && !could_be_typed
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
        && !text.contains(" #")
        && !text.contains("[[")
        && !text.contains("](")
        && !text.contains(needs_escape)
        && plain_hazard(text).is_none()
}

pub(super) fn is_blank_or_comment(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|first| first == '#')
}
