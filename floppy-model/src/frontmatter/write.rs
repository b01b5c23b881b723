//! Edits to frontmatter that change only the bytes they must.

use super::{Field, Frontmatter, Header, Value, is_prose, yaml_scalar};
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
                let indent = sibling.map_or("  ", |field| {
                    let entry = &text[field.entry_span()];
                    &entry[..entry.len() - entry.trim_start().len()]
                });
                at(map.lines.end, format!("{indent}{line}"))
            }
            // `metadata` holds something else, and keys are read at either level.
            Some(_) => at(self.inner.end, line),
        }
    }
}

fn set_yaml(text: &str, key: &str, yaml: &str) -> String {
    let Header::Present(frontmatter) = Header::parse(text) else {
        let newline = newline_of(text);
        let gap = if text.is_empty() { "" } else { newline };
        return set_yaml(&format!("---{newline}---{newline}{gap}{text}"), key, yaml);
    };
    let usual = match frontmatter.get(key) {
        Some(field) => splice(text, [field.with_yaml(yaml)]),
        None => splice(text, [frontmatter.insertion(text, key, yaml)]),
    };
    let reads_back = |new: &String| matches!(Header::parse(new), Header::Present(fields) if fields.get(key).is_some_and(|field| new[field.span()] == *yaml));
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
