//! Frontmatter, read the way its author meant it.
//!
//! Real notes are often not valid YAML, and YAML's typing changes values such as
//! `1.10` and `NO`. So this reader goes by lines and keeps every value as text. A
//! strict parser is asked only whether other tools would stumble.

mod read;
mod scalar;
mod strict;
mod write;

use std::ops::Range;

pub use scalar::yaml_scalar;
pub use strict::{Fragility, Hazard};

use crate::limits;
use crate::text::lines;

/// What the top of a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// No frontmatter.
    Absent,
    /// An opening `---` that nothing closes.
    Unclosed,
    /// Frontmatter past [`limits::FRONTMATTER_BYTES`].
    TooLarge,
    /// Frontmatter.
    Present(Frontmatter),
}

impl Header {
    /// Reads the top of any text.
    pub fn parse(text: &str) -> Self {
        let mut rest = lines(text).skip_while(|(_, line)| line.trim().is_empty());
        let Some((open, _)) = rest.next().filter(|(_, line)| line.trim_end() == "---") else {
            return Self::Absent;
        };
        let Some((close, _)) = rest.find(|(_, line)| matches!(line.trim_end(), "---" | "..."))
        else {
            return Self::Unclosed;
        };
        let after_line = |at: usize| text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
        let inner = after_line(open)..close;
        if inner.len() > limits::FRONTMATTER_BYTES {
            return Self::TooLarge;
        }
        let (fields, regular) = read::fields(text, inner.clone());
        Self::Present(Frontmatter { span: open..after_line(close), inner, fields, regular })
    }

    /// The frontmatter, if there is any.
    pub fn frontmatter(&self) -> Option<&Frontmatter> {
        match self {
            Self::Present(frontmatter) => Some(frontmatter),
            _ => None,
        }
    }

    /// The offset after the frontmatter's closing line, or 0 without frontmatter.
    pub fn end(&self) -> usize {
        self.frontmatter().map_or(0, |frontmatter| frontmatter.span.end)
    }
}

/// The fields between a file's two `---` lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frontmatter {
    span: Range<usize>,
    inner: Range<usize>,
    fields: Vec<Field>,
    /// Each line is one `key: scalar`, so the fields' own hazards are all there are.
    regular: bool,
}

impl Frontmatter {
    /// Its bytes, with both `---` lines.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The top-level fields and those directly under `metadata`, in order.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The field `key`, at either level.
    ///
    /// The top level wins for `name` and `description`, and `metadata` for the rest.
    pub fn get(&self, key: &str) -> Option<&Field> {
        let named = self.fields.iter().filter(|field| field.key.eq_ignore_ascii_case(key));
        named.min_by_key(|field| field.nested == is_prose(key))
    }

    /// The text of the field `key`, unless it is absent or empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }
}

/// Whether a key holds prose, where `#`, `:` and `[` are the author's words.
fn is_prose(key: &str) -> bool {
    ["name", "description", "title", "abstract"].iter().any(|prose| key.eq_ignore_ascii_case(prose))
}

/// One key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    key: String,
    nested: bool,
    value: Value,
    colon: usize,
    value_span: Range<usize>,
    lines: Range<usize>,
    hazard: Option<Hazard>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Value {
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
