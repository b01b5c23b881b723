//! The repair that a diagnostic offers.

use std::ops::Range;

use floppy_model::Location;
use serde::Serialize;
use serde::ser::SerializeMap;

/// Whether a fix may be applied without a person looking at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Applicability {
    /// It loses no text. `floppy lint --fix` applies it.
    Safe,
    /// It drops text, or needs judgment. `floppy lint --unsafe-fixes` applies it.
    Unsafe,
}

/// The edits that mend one fault. They are applied together or not at all.
///
/// Every span refers to the text that was checked. Two fixes may overlap, so check again after
/// applying one, or let [`Linter::fix`](crate::Linter::fix) plan them all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub(crate) applicability: Applicability,
    pub(crate) edits: Vec<Edit>,
}

impl Fix {
    /// Whether it is safe.
    pub fn applicability(&self) -> Applicability {
        self.applicability
    }

    /// Its edits, which may be in several files.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}

/// New text for some bytes of a file. An edit of a file that does not exist creates it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub(crate) location: Location,
    pub(crate) span: Range<usize>,
    pub(crate) text: String,
}

impl Edit {
    /// The file.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The bytes to replace, counted as [`Diagnostic::span`](crate::Diagnostic::span) counts them.
    /// It is empty for an insertion.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What takes their place. It holds no secret, but it is exact, so it may hold control characters.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Serialize for Edit {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("path", &self.location.to_string())?;
        map.serialize_entry("root", &self.location.root())?;
        map.serialize_entry("span", &self.span)?;
        map.serialize_entry("text", &self.text)?;
        map.end()
    }
}
