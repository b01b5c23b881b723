//! Names that are safe in YAML, in links and on every disk.

use std::fmt;

use floppy_model::{composed, name_key, yaml_scalar};

use crate::EditError;

const CHARS_MAX: usize = 72;
/// floppy's own files on a disk that ignores case, and the devices of Windows.
const RESERVED: [&str; 8] = ["memory", "index", "readme", "now", "con", "prn", "aux", "nul"];

/// A note's or a folder's name: lower-case ASCII letters and digits, with `-`, `_` or `.` between.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slug(String);

impl Slug {
    /// From a slug or a title in any language.
    ///
    /// ```
    /// use floppy_edit::Slug;
    ///
    /// assert_eq!(Slug::new("Порт: 5433")?.as_str(), "port-5433");
    /// assert_eq!(Slug::new("No")?.as_str(), "no-note");
    /// # Ok::<(), floppy_edit::EditError>(())
    /// ```
    pub fn new(title: &str) -> Result<Self, EditError> {
        let mut slug = joined_words(title);
        if slug.len() > CHARS_MAX {
            let end = match slug[..=CHARS_MAX].rfind('-') {
                Some(word_end) if word_end > CHARS_MAX / 2 => word_end,
                _ => CHARS_MAX,
            };
            slug.truncate(slug[..end].trim_end_matches(['_', '.', '-']).len());
        }
        if slug.is_empty()
            || ["/", "./", "../", "..\\", "~/"].iter().any(|start| title.starts_with(start))
        {
            return Err(EditError::BadSlug(title.to_owned()));
        }
        let first = slug.split('.').next().unwrap_or_default();
        let is_port = matches!(
            first.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
        if is_port
            || RESERVED.contains(&first)
            || slug.ends_with(".md")
            || yaml_scalar(&slug) != slug
        {
            slug = slug.replace('.', "-");
            // What is left of a dotted name may be safe by now.
            if !slug.contains('-') || yaml_scalar(&slug) != slug {
                slug.push_str("-note");
            }
        }
        Ok(Self(slug))
    }

    /// Whether `title` is too long for all its words to be in its slug.
    pub(crate) fn is_cut(title: &str) -> bool {
        joined_words(title).len() > CHARS_MAX
    }

    /// The slug as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Itself, or with the lowest number after it that makes it free.
    pub fn numbered(&self, is_taken: impl Fn(&str) -> bool) -> Self {
        let mut slug = self.0.clone();
        let mut number = 1;
        while is_taken(&slug) {
            number += 1;
            slug = format!("{self}-{number}");
        }
        Self(slug)
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The words of a title in lower-case ASCII, with `-` between them.
fn joined_words(title: &str) -> String {
    let ascii =
        deunicode::deunicode_with_tofu(&composed(title), " ").to_lowercase().replace('\'', "");
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c);
    let mut words = Vec::new();
    for run in ascii.trim().trim_end_matches(".md").split(is_separator) {
        words.extend(run.split("..").map(|word| word.trim_matches(['_', '.'])));
    }
    words.retain(|word| !word.is_empty());
    words.join("-")
}

/// Whether a link or a disk that ignores case would take the two names for one.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    if !a.is_ascii() || !b.is_ascii() {
        return name_key(a) == name_key(b);
    }
    let fold =
        |byte: u8| if matches!(byte, b'_' | b' ') { b'-' } else { byte.to_ascii_lowercase() };
    a.len() == b.len() && a.bytes().map(fold).eq(b.bytes().map(fold))
}

/// A slug as words, with a capital.
pub(crate) fn title_of(slug: &str) -> String {
    let words = slug.replace(['-', '_'], " ");
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
