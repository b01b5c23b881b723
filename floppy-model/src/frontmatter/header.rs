//! Where frontmatter starts and ends.

use std::ops::Range;

use super::field::{Field, is_prose};
use super::read;
use super::shape::{first_paragraph, looks_like_fields};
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
    ///
    /// A `---` line is also a horizontal rule, so it opens frontmatter only if fields follow.
    pub fn parse(text: &str) -> Self {
        let mut rest = lines(text).skip_while(|(_, line)| line.trim().is_empty());
        let open = match rest.next() {
            Some((start, line)) if line.trim_end() == "---" => start,
            _ => return Self::Absent,
        };
        let after_line = |at: usize| text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
        let Some((close, _)) = rest.find(|(_, line)| matches!(line.trim_end(), "---" | "..."))
        else {
            let is_header = looks_like_fields(first_paragraph(&text[after_line(open)..]));
            return if is_header { Self::Unclosed } else { Self::Absent };
        };
        let inner = after_line(open)..close;
        if !looks_like_fields(&text[inner.clone()]) {
            return Self::Absent;
        }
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
    pub(super) span: Range<usize>,
    pub(super) inner: Range<usize>,
    pub(super) fields: Vec<Field>,
    /// Each line is one `key: scalar`, so the fields' own hazards are all there are.
    pub(super) regular: bool,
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
