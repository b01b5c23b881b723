//! The table of questions, and the folders of notes that it asks about.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Style {
    /// What a person asks an agent to do.
    Task,
    /// What an agent would search for.
    Keywords,
    /// A question about something deep in a note.
    Detail,
    /// A question in another language than the note's.
    Cross,
    /// A prompt about the project that no note serves.
    None,
}

#[derive(Debug, Deserialize)]
pub(super) struct Question {
    pub(super) folder: String,
    pub(super) style: Style,
    #[serde(rename = "question")]
    pub(super) text: String,
    /// The paths of the notes that serve it, with `|` between them.
    #[serde(default)]
    files: String,
}

impl Question {
    pub(super) fn is_served_by(&self, path: &str) -> bool {
        self.files.split('|').any(|file| file == path)
    }
}

pub(super) fn read(table: &Path) -> Result<Vec<Question>> {
    let read = || -> csv::Result<Vec<Question>> {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(b'\t').quoting(false).flexible(true);
        format.from_path(table)?.deserialize().collect()
    };
    let questions = read().with_context(|| format!("cannot read {}", table.display()))?;
    ensure!(!questions.is_empty(), "{} has no question", table.display());
    Ok(questions)
}

/// The path and the text of each markdown file in a folder.
pub(super) fn files(dir: &Path) -> Result<Vec<(String, String)>> {
    let dir = &std::path::absolute(dir)?;
    let mut files = Vec::new();
    for file in glob::glob(&format!("{}/**/*.md", glob::Pattern::escape(&dir.to_string_lossy())))? {
        let file = file?;
        let text =
            fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        files.push((file.strip_prefix(dir)?.to_string_lossy().replace('\\', "/"), text));
    }
    ensure!(!files.is_empty(), "there is no note in {}", dir.display());
    Ok(files)
}
