//! Splits frontmatter into fields by its indentation.

use std::ops::Range;

use super::field::{Field, Value, is_prose};
use super::hazard::Hazard;
use super::scalar::{self, Scalar, is_blank_or_comment};
use crate::text::lines;

/// A line with the offset where it starts.
type Line<'a> = (usize, &'a str);

/// The fields in `text[inner]`, and whether every line was a plain `key: scalar`.
pub(super) fn fields(text: &str, inner: Range<usize>) -> (Vec<Field>, bool) {
    let all: Vec<Line> =
        lines(&text[inner.clone()]).map(|(start, line)| (inner.start + start, line)).collect();
    let mut reader = Reader { text, fields: Vec::with_capacity(all.len()), regular: true };
    reader.block(&all, false);
    (reader.fields, reader.regular)
}

struct Reader<'a> {
    text: &'a str,
    fields: Vec<Field>,
    regular: bool,
}

impl Reader<'_> {
    fn block(&mut self, mut rest: &[Line], nested: bool) {
        let mut level = (!nested).then_some(0);
        while let [(_, line), after @ ..] = rest {
            let Some((key, colon)) = key_of(line) else {
                self.regular &= is_blank_or_comment(line);
                rest = after;
                continue;
            };
            let depth = indent(line);
            self.regular &= *level.get_or_insert(depth) == depth
                && line[..colon].trim_start_matches(' ') == key
                && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let opens_block = is_blank_or_comment(&line[colon + 1..]);
            let (entry, later) = rest.split_at(1 + continuation(after, depth, opens_block));
            self.entry(key, colon, entry, nested);
            rest = later;
        }
    }

    fn entry(&mut self, key: &str, colon: usize, entry: &[Line], nested: bool) {
        let ((start, first), (last_start, last)) = (entry[0], entry[entry.len() - 1]);
        let (colon, end) = (start + colon, last_start + last.trim_end().len());
        let line_end = self.text[end..].find('\n').map_or(end, |at| end + at + 1);
        let on_first_line = self.text[colon + 1..start + first.len()].trim();
        let below = &entry[1..];
        let first_below = below.iter().find(|(_, line)| !is_blank_or_comment(line));
        let is_metadata = !nested && key.eq_ignore_ascii_case("metadata");
        let opens_block =
            on_first_line.is_empty() || on_first_line.starts_with('#') && !is_prose(key);
        let from = match first_below {
            Some((start, line)) if opens_block => start + indent(line),
            None if opens_block => colon + 1,
            _ => end - self.text[colon + 1..end].trim_start().len(),
        };
        let raw = if opens_block && first_below.is_none() { "" } else { &self.text[from..end] };

        let whole = |value| (value, from..from + raw.len(), None);
        let (value, value_span, hazard) = match first_below {
            Some(_) if opens_block && is_metadata => whole(Value::Map),
            Some((_, line)) if opens_block && is_item(line) => {
                whole(Value::List(block_items(below)))
            }
            Some((_, line)) if opens_block && !is_prose(key) && is_mapping(line) => {
                whole(Value::Map)
            }
            _ if is_prose(key) => scalar_value(raw, from, true),
            _ => match flow_parts(raw) {
                Some((parts, len)) if raw.starts_with('[') => {
                    let items =
                        parts.into_iter().map(|part| item(&raw[part.clone()], from + part.start));
                    (Value::List(items.collect()), from..from + len, None)
                }
                Some((_, len)) => (Value::Map, from..from + len, None),
                None => scalar_value(raw, from, false),
            },
        };
        let is_open_metadata = is_metadata && opens_block;
        let is_one_line = below.is_empty() && !raw.starts_with(['|', '>']);
        self.regular &= is_open_metadata || is_one_line && matches!(value, Value::Scalar(_));
        self.regular &= !self.fields.iter().any(|field| field.key == key && field.nested == nested);
        let hazard = hazard.or((from == colon + 1 && !raw.is_empty()).then_some(Hazard::NoSpace));
        let is_flow_metadata = is_metadata && !opens_block && value == Value::Map;
        let lines = start..line_end;
        self.fields.push(Field {
            key: key.to_owned(),
            nested,
            value,
            colon,
            value_span,
            lines,
            hazard,
        });
        if is_open_metadata {
            self.block(below, true);
        } else if is_flow_metadata {
            self.flow_entries(raw, from);
        }
    }

    /// The entries of `metadata: {type: project, evidence: read}`.
    fn flow_entries(&mut self, raw: &str, from: usize) {
        let (parts, _) = flow_parts(raw).unwrap_or_default();
        for part in parts {
            let Some((key, colon)) = key_of(&raw[part.clone()]) else { continue };
            let raw_value = raw[part.start + colon + 1..part.end].trim_start();
            let value_from = from + part.end - raw_value.len();
            let (mut value, value_span, _) = scalar_value(raw_value, value_from, false);
            if let Some((items, _)) = flow_parts(raw_value) {
                let read = |at: Range<usize>| item(&raw_value[at.clone()], value_from + at.start);
                value = Value::List(items.into_iter().map(read).collect());
            }
            let (colon, lines) = (from + part.start + colon, from + part.start..from + part.end);
            let key = key.to_owned();
            self.fields.push(Field {
                key,
                nested: true,
                value,
                colon,
                value_span,
                lines,
                hazard: None,
            });
        }
    }
}

fn scalar_value(raw: &str, from: usize, prose: bool) -> (Value, Range<usize>, Option<Hazard>) {
    let Scalar { text, len, hazard } = scalar::read(raw, prose);
    (Value::Scalar(text), from..from + len, hazard)
}

fn item(raw: &str, from: usize) -> (String, Range<usize>) {
    let Scalar { text, len, .. } = scalar::read(raw, false);
    (text, from..from + len)
}

fn block_items(lines: &[Line]) -> Vec<(String, Range<usize>)> {
    let items = lines.iter().filter(|(_, line)| is_item(line)).map(|(start, line)| {
        let raw = line.trim_start()[1..].trim_start();
        item(raw.trim_end(), start + line.len() - raw.len())
    });
    items.collect()
}

/// The comma-separated parts of `[a, b]` or `{a: b}`, and the length of the whole.
fn flow_parts(raw: &str) -> Option<(Vec<Range<usize>>, usize)> {
    if !raw.starts_with(['[', '{']) {
        return None;
    }
    let (mut parts, mut depth, mut start, mut skip_to) = (Vec::new(), 0, 1, 0);
    for (at, byte) in raw.bytes().enumerate() {
        match byte {
            _ if at < skip_to => {}
            b'"' | b'\'' if raw[..at].trim_end().ends_with(['[', '{', ',', ':']) => {
                skip_to = at + scalar::quoted_len(&raw[at..])?;
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 1 => depth -= 1,
            b',' | b']' | b'}' if depth == 1 => {
                let part = raw[start..at].trim_start();
                if !part.is_empty() {
                    parts.push(at - part.len()..at - part.len() + part.trim_end().len());
                }
                if byte != b',' {
                    return is_blank_or_comment(&raw[at + 1..]).then_some((parts, at + 1));
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    None
}

/// How many of the lines after an entry's first belong to it.
fn continuation(after: &[Line], depth: usize, opens_block: bool) -> usize {
    let mut taken = 0;
    for (number, (_, line)) in after.iter().enumerate() {
        let deeper = indent(line) > depth;
        if line.trim().is_empty() || !deeper && is_blank_or_comment(line) {
            continue;
        }
        // A scalar cannot hold a mapping, so a key here is a sibling with stray indentation.
        let stray = !opens_block && depth > 0 && is_mapping(line);
        if stray || !(deeper || opens_block && is_item(line)) {
            break;
        }
        taken = number + 1;
    }
    taken
}

/// A line's key and the offset of the colon after it.
fn key_of(line: &str) -> Option<(&str, usize)> {
    let colon = memchr::memchr(b':', line.as_bytes())?;
    let key = line[..colon].trim().trim_matches(['"', '\'']);
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ' '));
    is_key.then_some((key, colon))
}

fn is_mapping(line: &str) -> bool {
    key_of(line).is_some_and(|(key, colon)| {
        !key.contains(' ') && line[colon + 1..].chars().next().is_none_or(char::is_whitespace)
    })
}

pub(super) fn is_item(line: &str) -> bool {
    line.trim() == "-" || line.trim_start().starts_with("- ")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
