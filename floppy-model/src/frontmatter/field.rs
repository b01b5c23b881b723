//! One key of frontmatter and its value.

use std::ops::Range;

use super::hazard::Hazard;

/// Whether a key holds prose, where `#`, `:` and `[` are the author's words.
pub(super) fn is_prose(key: &str) -> bool {
    ["name", "description", "title", "abstract"].iter().any(|prose| key.eq_ignore_ascii_case(prose))
}

/// One key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub(super) key: String,
    pub(super) nested: bool,
    pub(super) value: Value,
    pub(super) colon: usize,
    pub(super) value_span: Range<usize>,
    pub(super) lines: Range<usize>,
    pub(super) hazard: Option<Hazard>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Scalar(String),
    List(Vec<(String, Range<usize>)>),
    Map,
}

impl Field {
    /// The key, as written.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether it stands under `metadata`.
    pub fn is_nested(&self) -> bool {
        self.nested
    }

    /// The value, if it is a scalar that is not empty.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) if !text.trim().is_empty() => Some(text),
            _ => None,
        }
    }

    /// A list's items, or a scalar as the only item, each with its bytes.
    pub fn items(&self) -> Vec<(&str, Range<usize>)> {
        match &self.value {
            Value::List(items) => {
                items.iter().map(|(text, span)| (&**text, span.clone())).collect()
            }
            _ => self.text().map(|text| (text, self.span())).into_iter().collect(),
        }
    }

    /// The value's bytes, with its quotes and without a comment after it.
    pub fn span(&self) -> Range<usize> {
        self.value_span.clone()
    }

    /// The bytes of the whole entry, from its indentation to its last line end.
    pub fn entry_span(&self) -> Range<usize> {
        self.lines.clone()
    }
}
