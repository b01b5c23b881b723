//! Edits to frontmatter that change only the bytes they must.

use super::field::{Field, Value, is_prose};
use super::header::{Frontmatter, Header};
use super::scalar::yaml_scalar;
use crate::text::newline_of;
use crate::{Date, Splice, splice};

impl Field {
    /// The splice that gives this field a new text.
    pub fn replaced_by(&self, value: &str) -> Splice {
        self.with_yaml(&yaml_scalar(value))
    }

    fn with_yaml(&self, yaml: &str) -> Splice {
        let Self { colon, value_span: span, .. } = self;
        let is_inline = span.start > colon + 1 && self.text().is_some() && span.start <= colon + 3;
        if is_inline {
            return Splice::new(span.clone(), yaml);
        }
        Splice::new(colon + 1..span.end, format!(" {yaml}"))
    }
}

impl Frontmatter {
    /// `text` with the field `key` set, adding the field or the frontmatter if need be.
    ///
    /// A new `name` or `description` goes at the top level, and any other key under `metadata`.
    pub fn set(text: &str, key: &str, value: &str) -> String {
        set_yaml(text, key, &yaml_scalar(value))
    }

    /// `text` with the field `key` set to a date.
    pub fn set_date(text: &str, key: &str, date: Date) -> String {
        set_yaml(text, key, &date.to_string())
    }

    /// `text` with the field `key` set to YAML's `true`, where [`Frontmatter::set`] would quote the word.
    pub fn set_true(text: &str, key: &str) -> String {
        set_yaml(text, key, "true")
    }

    /// `text` with the field `key` set to a list, or without the field if the list is empty.
    pub fn set_list<S: AsRef<str>>(text: &str, key: &str, items: &[S]) -> String {
        if items.is_empty() {
            return Self::remove(text, key);
        }
        let in_flow = |item: &S| match yaml_scalar(item.as_ref()) {
            plain
                if !plain.starts_with('"')
                    && plain.contains([',', '[', ']', '{', '}', ':', '?']) =>
            {
                format!("\"{}\"", plain.replace('\\', "\\\\").replace('"', "\\\""))
            }
            safe => safe.into_owned(),
        };
        set_yaml(
            text,
            key,
            &format!("[{}]", items.iter().map(in_flow).collect::<Vec<_>>().join(", ")),
        )
    }

    /// `text` without the field `key`.
    pub fn remove(text: &str, key: &str) -> String {
        let Header::Present(frontmatter) = Header::parse(text) else { return text.to_owned() };
        let Some(mut span) = frontmatter.get(key).map(Field::entry_span) else {
            return text.to_owned();
        };
        // Inside `{…}` an entry takes its comma along.
        if !text[span.clone()].ends_with('\n') && text[span.end..].starts_with(',') {
            span.end += 1;
        }
        splice(text, [Splice::new(span, "")])
    }

    /// `text` with `field` just as `source` writes it, in place of any field with that key.
    ///
    /// `source` is the text that `field` was read from. A list, a map and a comment on the
    /// field's lines all carry over.
    pub fn copy_field(text: &str, source: &str, field: &Field) -> String {
        // Setting the field decides where it goes, and makes the frontmatter if need be.
        let with_text = Self::set(text, &field.key, field.text().unwrap_or_default());
        let header = Header::parse(&with_text);
        let (Some(frontmatter), None) = (header.frontmatter(), &field.hazard) else {
            return with_text;
        };
        let Some(placed) = frontmatter.get(&field.key) else { return with_text };
        let had_key =
            Header::parse(text).frontmatter().is_some_and(|old| old.get(&field.key).is_some());
        let old_entry = &with_text[placed.entry_span()];
        let entry = source.get(field.entry_span()).unwrap_or_default();
        let newline = newline_of(&with_text);
        if old_entry.ends_with('\n') && (had_key || placed.nested == field.nested) {
            let entry = reindented(entry, indentation(old_entry), newline);
            return splice(&with_text, [Splice::new(placed.entry_span(), entry)]);
        }
        // It stays at the top level, where other tools look for it. One that would stand inside
        // `metadata: {…}` goes there too, since keys are read at either level.
        let without = if had_key { Self::remove(text, &field.key) } else { with_header(text) };
        let end = Header::parse(&without).frontmatter().map_or(0, |rest| rest.inner.end);
        splice(&without, [Splice::new(end..end, reindented(entry, "", newline))])
    }

    fn insertion(&self, text: &str, key: &str, yaml: &str) -> Splice {
        let newline = newline_of(text);
        let at = |offset: usize, new: String| Splice::new(offset..offset, new);
        let top =
            |key: &str| self.fields.iter().find(|f| !f.nested && f.key.eq_ignore_ascii_case(key));
        let line = format!("{key}: {yaml}{newline}");
        if is_prose(key) {
            return at(top("name").map_or(self.inner.start, |name| name.lines.end), line);
        }
        match top("metadata") {
            None => at(self.inner.end, format!("metadata:{newline}  {line}")),
            Some(map) if map.value == Value::Map && text[map.span()].starts_with('{') => {
                let inside = text[..map.value_span.end - 1].trim_end();
                let comma = if inside.ends_with(['{', ',']) { "" } else { ", " };
                at(inside.len(), format!("{comma}{key}: {yaml}"))
            }
            Some(map) if map.value == Value::Map || map.value_span.is_empty() => {
                let sibling = self.fields.iter().find(|field| field.nested);
                let indent = sibling.map_or("  ", |field| indentation(&text[field.entry_span()]));
                at(map.lines.end, format!("{indent}{line}"))
            }
            // `metadata` holds something else, and keys are read at either level.
            Some(_) => at(self.inner.end, line),
        }
    }
}

/// `text` with empty frontmatter, unless it has some.
fn with_header(text: &str) -> String {
    if Header::parse(text).frontmatter().is_some() {
        return text.to_owned();
    }
    let newline = newline_of(text);
    let gap = if text.is_empty() { "" } else { newline };
    format!("---{newline}---{newline}{gap}{text}")
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The lines of `entry`, shifted so that the first one is indented by `indent`.
fn reindented(entry: &str, indent: &str, newline: &str) -> String {
    let old_indent = indentation(entry);
    let mut shifted = String::new();
    for line in entry.lines() {
        if !line.trim().is_empty() {
            shifted.extend([indent, line.strip_prefix(old_indent).unwrap_or(line)]);
        }
        shifted.push_str(newline);
    }
    shifted
}

fn set_yaml(text: &str, key: &str, yaml: &str) -> String {
    let Header::Present(frontmatter) = Header::parse(text) else {
        return set_yaml(&with_header(text), key, yaml);
    };
    let usual = match frontmatter.get(key) {
        Some(field) => splice(text, [field.with_yaml(yaml)]),
        None => splice(text, [frontmatter.insertion(text, key, yaml)]),
    };
    let reads_back = |new: &String| {
        let header = Header::parse(new);
        let field = header.frontmatter().and_then(|fields| fields.get(key));
        field.is_some_and(|field| new[field.span()] == *yaml)
    };
    if reads_back(&usual) {
        return usual;
    }
    // Among ragged lines it would be read as part of another value, or they as part of it.
    let rest = Frontmatter::remove(text, key);
    let Header::Present(Frontmatter { inner, .. }) = Header::parse(&rest) else { return usual };
    let line = format!("{key}: {yaml}{}", newline_of(text));
    let mut apart =
        [inner.end, inner.start].into_iter().map(|at| splice(&rest, [Splice::new(at..at, &*line)]));
    apart.find(reads_back).unwrap_or(usual)
}
