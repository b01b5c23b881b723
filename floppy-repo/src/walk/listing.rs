//! The result of one walk.

use std::fmt;

use floppy_model::{RelPath, Thousands};
use serde::Serialize;

use super::entry::Entry;

/// The endings of files that people write notes in, and that floppy does not read.
const OTHER_FORMATS: [&str; 8] = ["mdc", "mdx", "markdown", "mdown", "txt", "rst", "org", "adoc"];

/// The files of a memory, as one walk found them.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub(super) entries: Vec<Entry>,
    pub(super) passed_over: PassedOver,
}

impl Listing {
    /// Every file but hidden and ignored ones, in path order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The file at `path`.
    pub fn entry(&self, path: &RelPath) -> Option<&Entry> {
        let position = self.entries.binary_search_by(|entry| entry.path().cmp(path)).ok()?;
        Some(&self.entries[position])
    }

    /// What may hold notes, and is not read.
    pub fn passed_over(&self) -> &PassedOver {
        &self.passed_over
    }
}

/// What a plain folder holds that may be notes, and that is not read. Each list is in path order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PassedOver {
    /// The folders that a `.gitignore` hides.
    pub ignored_folders: Vec<RelPath>,
    /// The markdown files that a `.gitignore` hides.
    pub ignored_notes: Vec<RelPath>,
    /// The text files that do not end in `.md`, such as Cursor's `.mdc` rules.
    pub other_formats: Vec<RelPath>,
}

impl PassedOver {
    /// Whether nothing was passed over.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

pub(super) fn is_other_format(path: &RelPath) -> bool {
    let Some((_, ending)) = path.file_name().rsplit_once('.') else { return false };
    OTHER_FORMATS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// One line for each reason, which names the first few files.
impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folders = self.ignored_folders.iter().map(|folder| format!("{folder}/"));
        let notes = self.ignored_notes.iter().map(RelPath::to_string);
        write_reason(f, "a .gitignore hides them", folders.chain(notes).collect())?;
        let others = self.other_formats.iter().map(RelPath::to_string);
        write_reason(f, "only .md files are notes", others.collect())
    }
}

fn write_reason(f: &mut fmt::Formatter<'_>, reason: &str, names: Vec<String>) -> fmt::Result {
    const NAMED: usize = 5;
    if names.is_empty() {
        return Ok(());
    }
    let (named, rest) = names.split_at(names.len().min(NAMED));
    write!(f, "passed over, as {reason}: {}", named.join(", "))?;
    if !rest.is_empty() {
        write!(f, " and {} more", Thousands(rest.len()))?;
    }
    writeln!(f)
}
