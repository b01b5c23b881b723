//! A note and its typed fields.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Date, Document, Field, Place, Scope, first_words, parse_date, yaml_scalar};

/// A word that is not one of a field's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` is not one of {}", .expected.join(", "))]
pub struct UnknownValue {
    found: String,
    expected: &'static [&'static str],
}

macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($(#[$meaning:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meaning])* $variant,)*
        }

        impl $name {
            /// Every value, as it is written in a note.
            pub const NAMES: &[&str] = &[$($word),*];

            /// The value as it is written in a note.
            pub fn as_str(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl FromStr for $name {
            type Err = UnknownValue;

            fn from_str(word: &str) -> Result<Self, UnknownValue> {
                $(if word.trim().eq_ignore_ascii_case($word) {
                    return Ok(Self::$variant);
                })*
                Err(UnknownValue { found: word.to_owned(), expected: Self::NAMES })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

vocabulary! {
    /// What kind of fact a note holds.
    NoteType {
        /// About the person.
        User = "user",
        /// A correction, or a way of working that was asked for.
        Feedback = "feedback",
        /// About the project.
        #[default]
        Project = "project",
        /// Where to find something.
        Reference = "reference",
    }
}

vocabulary! {
    /// How a fact is known.
    Evidence {
        /// It was run or observed.
        Measured = "measured",
        /// It was read from code or inferred, and not tried.
        #[default]
        Read = "read",
        /// Someone chose it.
        Decided = "decided",
        /// It comes from an outside source that the note names.
        Sourced = "sourced",
    }
}

/// One fact in one file. A field that is absent or invalid reads as `None`.
#[derive(Clone, Debug)]
pub struct Note {
    document: Document,
    scope: Scope,
    note_type: Option<NoteType>,
    evidence: Option<Evidence>,
    as_of: Option<Date>,
}

impl Note {
    /// Takes a document for a note.
    pub fn new(document: Document, scope: Scope) -> Self {
        let value = |key| document.frontmatter()?.text(key);
        let note_type = value("type").and_then(|word| word.parse().ok());
        let evidence = value("evidence").and_then(|word| word.parse().ok());
        let as_of = value("as_of").and_then(|date| parse_date(date).ok());
        Self { document, scope, note_type, evidence, as_of }
    }

    /// The file's name without `.md`.
    pub fn slug(&self) -> &str {
        self.path().stem()
    }

    /// Its scope.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Any field, at the top level or under `metadata`.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.frontmatter()?.get(key)
    }

    /// The text of any field.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.field(key)?.text()
    }

    /// The items of any field that holds a list or one value.
    pub fn values(&self, key: &str) -> Vec<&str> {
        self.field(key)
            .map(Field::items)
            .unwrap_or_default()
            .into_iter()
            .map(|(item, _)| item)
            .collect()
    }

    /// Its `name`, or its `title` if it has no name.
    pub fn name(&self) -> Option<&str> {
        self.value("name").or_else(|| self.value("title"))
    }

    /// The fact in one line.
    pub fn description(&self) -> Option<&str> {
        self.value("description")
    }

    /// All that names it: its folders within its scope, its slug and its titles.
    pub fn naming(&self, layout: &crate::Layout) -> String {
        let scope_dir = layout.scope_dir(self.scope());
        let dir = self.path().dir();
        let folders = dir.strip_prefix(&scope_dir).unwrap_or(dir);
        let heading = self.body().trim_start().strip_prefix("# ").and_then(|it| it.lines().next());
        let titles = [self.name(), self.value("title"), heading].into_iter().flatten();
        // A title that only repeats the description says nothing of its own.
        let titles = titles.filter(|title| *title != self.slug() && *title != self.summary());
        Vec::from_iter([folders, self.slug()].into_iter().chain(titles)).join(" ")
    }

    /// Its description, or else the first words of its body, or else its slug.
    pub fn summary(&self) -> &str {
        self.description().or_else(|| first_words(self.body())).unwrap_or(self.slug())
    }

    /// Its `type`.
    pub fn note_type(&self) -> Option<NoteType> {
        self.note_type
    }

    /// How the fact is known.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// The date of the evidence.
    pub fn as_of(&self) -> Option<Date> {
        self.as_of
    }

    /// The note that takes its place, as its `superseded_by` names it.
    pub fn superseded_by(&self) -> Option<&str> {
        let field = self.field("superseded_by")?;
        let (named, span) = field.items().into_iter().next()?;
        if named.contains("](")
            && let Some(link) = self.links().iter().find(|link| span.contains(&link.span().start))
        {
            return Some(link.target());
        }
        let name = named.trim_matches(['[', ']']);
        if name.is_empty() { None } else { Some(name) }
    }

    /// Whether it is true for a reader at `place`, and is not superseded.
    pub fn is_in_force(&self, place: &Place) -> bool {
        self.scope.holds_at(place) && self.superseded_by().is_none()
    }

    /// The code that it rests on, as far as its `cites` can be read.
    pub fn citations(&self) -> Vec<crate::Citation> {
        self.values("cites").into_iter().filter_map(|item| item.parse().ok()).collect()
    }

    /// Its tags, without `#`. One value may hold several, with commas between them or a `#` before each.
    pub fn tags(&self) -> Vec<&str> {
        let mut tags = Vec::new();
        for item in self.values("tags").into_iter().flat_map(|item| item.split(',')) {
            tags.extend(item.split(" #").map(|tag| tag.trim().trim_start_matches('#')));
        }
        tags.retain(|tag| !tag.is_empty());
        tags
    }

    /// Its former slugs, and those of the notes that it absorbed.
    pub fn replaces(&self) -> Vec<&str> {
        self.values("replaces")
    }
}

impl Deref for Note {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

/// The parts of a note to be written. Displaying it gives the file's text.
///
/// ```
/// use floppy_model::{Evidence, NewNote};
///
/// let mut note = NewNote::new("staging-port", "Staging: port 5433");
/// note.evidence = Evidence::Measured;
/// assert!(note.to_string().contains("description: \"Staging: port 5433\"\n"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewNote {
    /// The `name`, which is also the file's stem.
    pub slug: String,
    /// The fact in one line.
    pub description: String,
    /// What kind of fact it is.
    pub note_type: NoteType,
    /// How it is known.
    pub evidence: Evidence,
    /// The date of the evidence.
    pub as_of: Option<Date>,
    /// The markdown after the frontmatter.
    pub body: String,
}

impl NewNote {
    /// An undated `project` note with the evidence `read` and no body.
    pub fn new(slug: impl Into<String>, description: impl Into<String>) -> Self {
        Self { slug: slug.into(), description: description.into(), ..Self::default() }
    }
}

impl fmt::Display for NewNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "---\nname: {}", yaml_scalar(&self.slug))?;
        writeln!(f, "description: {}", yaml_scalar(&self.description))?;
        writeln!(f, "metadata:\n  type: {}\n  evidence: {}", self.note_type, self.evidence)?;
        if let Some(date) = self.as_of {
            writeln!(f, "  as_of: {date}")?;
        }
        writeln!(f, "---")?;
        match self.body.trim_end().trim_start_matches(['\r', '\n']) {
            "" => Ok(()),
            body => writeln!(f, "\n{body}"),
        }
    }
}
