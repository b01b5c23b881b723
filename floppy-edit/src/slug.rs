//! Names that are safe in YAML, in links and on every disk.

use std::fmt;

use floppy_model::yaml_scalar;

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
        let ascii = deunicode::deunicode_with_tofu(title, " ").to_lowercase().replace('\'', "");
        let words = ascii
            .trim()
            .trim_end_matches(".md")
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
        let words =
            words.flat_map(|word| word.split("..")).map(|word| word.trim_matches(['_', '.']));
        let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        if slug.len() > CHARS_MAX {
            slug.truncate(
                slug[..=CHARS_MAX]
                    .rfind('-')
                    .filter(|end| *end > CHARS_MAX / 2)
                    .unwrap_or(CHARS_MAX),
            );
            slug.truncate(slug.trim_end_matches(['_', '.', '-']).len());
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

    /// The slug as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Itself, or with the lowest number after it that makes it free.
    pub fn numbered(&self, is_taken: impl Fn(&str) -> bool) -> Self {
        let numbered = (2_usize..).map(|number| format!("{self}-{number}"));
        std::iter::once(self.0.clone())
            .chain(numbered)
            .find(|slug| !is_taken(slug))
            .map_or_else(|| self.clone(), Self)
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether a link or a disk that ignores case would take the two names for one.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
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
