//! One thing that a person is asked to decide.

use std::collections::BTreeSet;
use std::fmt;

use floppy_model::{Note, RelPath, Thousands, fingerprint, one_line};
use serde::{Deserialize, Serialize};

/// What is proposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Fold the other notes into the last.
    Merge,
    /// Bring the first note up to date. A second is the one that seems to have overtaken it.
    Rewrite,
    /// Remove the first note. The second replaces it, or else [`Proposal::replacement`] does.
    Delete,
}

/// One thing that could be done.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Proposal {
    /// Its name, which changes when the text of its notes does.
    pub id: String,
    /// Its place in the list, from 1.
    pub number: usize,
    /// What is proposed.
    pub kind: Kind,
    /// The notes that would change or go, then the one that stays.
    pub notes: Vec<RelPath>,
    /// The rule file or skill that already says what the one note says, by its path in the project.
    pub replacement: Option<String>,
    /// The `rev` of each.
    pub revs: Vec<String>,
    /// From 0 to 1. It orders the list, and is no probability.
    pub score: f64,
    /// Why.
    pub reasons: Vec<String>,
    /// How the notes differ, in a few lines.
    pub diff: String,
    /// The characters that it gives back with no new text.
    pub chars_saved: usize,
    /// Those that it gives back if nothing of the first note is kept.
    pub chars_saved_max: usize,
}

/// It goes by slugs and words, so that a move or another checkout's line ends leave it as it is.
pub(crate) fn id_of(notes: &[&Note]) -> String {
    let said = |note: &&Note| {
        one_line(&format!("{} {} {:?} {}", note.slug(), note.summary(), note.as_of(), note.body()))
    };
    let parts: BTreeSet<String> = notes.iter().map(said).collect();
    fingerprint(Vec::from_iter(parts).join("\n").as_bytes())[..8].to_owned()
}

impl Proposal {
    /// What is proposed, in a few words, such as `merge a.md into b.md`.
    pub fn action(&self) -> String {
        let (verb, relation) = match self.kind {
            Kind::Merge => ("merge", " into"),
            Kind::Rewrite => ("rewrite", ", given"),
            Kind::Delete => ("delete", ", replaced by"),
        };
        match (&self.notes[..], &self.replacement) {
            ([], _) => verb.to_owned(),
            ([note], Some(file)) => format!("{verb} {note}, covered by {file}"),
            ([note], None) => format!("{verb} {note}"),
            ([note, kept], _) => format!("{verb} {note}{relation} {kept}"),
            ([gone @ .., kept], _) => format!("{verb} {} notes{relation} {kept}", gone.len()),
        }
    }
}

impl fmt::Display for Proposal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}. {}  [id {}, score {:.2}]",
            self.number,
            self.action(),
            self.id,
            self.score
        )?;
        writeln!(f, "   {}", self.reasons.join("; "))?;
        for line in self.diff.lines() {
            writeln!(f, "   {line}")?;
        }
        let least = Thousands(self.chars_saved);
        let most = Thousands(self.chars_saved_max);
        match self.kind {
            Kind::Merge => writeln!(
                f,
                "   Gives back {least} characters as joined, and up to {most} with a merged text."
            ),
            Kind::Rewrite => writeln!(f, "   Gives back up to {most} characters."),
            Kind::Delete => writeln!(f, "   Gives back {least} characters."),
        }
    }
}
