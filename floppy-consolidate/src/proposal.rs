//! One thing that a person is asked to decide.

use std::collections::BTreeSet;
use std::fmt;

use floppy_model::{Note, RelPath, Thousands, clip, count, fingerprint, one_line};
use serde::{Deserialize, Serialize};

const ID_CHARS: usize = 8;
/// The most characters of a line in [`Proposal::brief`].
const BRIEF_LINE_CHARS: usize = 150;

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
    /// Its name, which changes when the text of its notes or of its replacement does.
    pub id: String,
    /// Its place in the list, from 1.
    pub number: usize,
    /// What is proposed.
    pub kind: Kind,
    /// The notes that would change or go, then the one that stays.
    pub notes: Vec<RelPath>,
    /// The rule file or skill that already says what the one note says, by its path in the project.
    pub replacement: Option<String>,
    /// The `rev` of that file.
    pub replacement_rev: Option<String>,
    /// The `rev` of each note.
    pub revs: Vec<String>,
    /// From 0 to 1. It orders the list, and is no probability.
    pub score: f64,
    /// Why.
    pub reasons: Vec<String>,
    /// How the notes differ, in a few lines.
    pub diff: String,
    /// What approving it with no new text takes off the corpus.
    pub chars_saved: usize,
    /// What it adds instead, if the new fields and the repaired links outweigh what goes.
    pub chars_added: usize,
    /// What it gives back if nothing is kept of the notes that would change or go.
    pub chars_saved_max: usize,
}

/// It goes by slugs and words, so that a move or another checkout's line ends leave it as it is.
///
/// `replacement` tells a deletion in favour of a rule file from a rewrite of the same note.
pub(crate) fn id_of(notes: &[&Note], replacement: Option<&str>) -> String {
    let said = |note: &&Note| {
        one_line(&format!("{} {} {:?} {}", note.slug(), note.summary(), note.as_of(), note.body()))
    };
    let mut parts: BTreeSet<String> = notes.iter().map(said).collect();
    parts.extend(replacement.map(str::to_owned));
    fingerprint(Vec::from_iter(parts).join("\n").as_bytes())[..ID_CHARS].to_owned()
}

impl Proposal {
    /// Whether `text` has the form of an id, so that it is worth looking for.
    pub fn is_id(text: &str) -> bool {
        text.len() == ID_CHARS && text.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
    }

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

    /// A few short lines for a list. It names every note, and cuts the reasons and the diff.
    pub fn brief(&self) -> String {
        let mut text = self.heading();
        let mut reasons = self.reasons.join("; ");
        if self.chars_saved > 0 {
            reasons = format!("gives back {}; {reasons}", count(self.chars_saved, "character"));
        }
        let descriptions = match self.notes.len() {
            3.. => 0,
            _ if self.diff.starts_with('-') => 2,
            _ => 1,
        };
        for line in [reasons.as_str()].into_iter().chain(self.diff.lines().take(descriptions)) {
            text += &format!("   {}\n", clip(line, BRIEF_LINE_CHARS));
        }
        text
    }

    fn heading(&self) -> String {
        let Self { number, id, score, .. } = self;
        let mut text = format!("{number}. {}  [id {id}, score {score:.2}]\n", self.action());
        if let [gone @ .., _] = &self.notes[..]
            && gone.len() > 1
        {
            let paths: Vec<&str> = gone.iter().map(RelPath::as_str).collect();
            text += &format!("   {}\n", paths.join(", "));
        }
        text
    }
}

impl fmt::Display for Proposal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}   {}", self.heading(), self.reasons.join("; "))?;
        for line in self.diff.lines() {
            writeln!(f, "   {line}")?;
        }
        let least = Thousands(self.chars_saved);
        let most = Thousands(self.chars_saved_max);
        let added = Thousands(self.chars_added);
        match self.kind {
            Kind::Merge if self.chars_added > 0 => writeln!(
                f,
                "   Adds {added} characters as joined, and gives back up to {most} with a merged text."
            ),
            Kind::Delete if self.chars_added > 0 => writeln!(f, "   Adds {added} characters."),
            Kind::Merge => writeln!(
                f,
                "   Gives back {least} characters as joined, and up to {most} with a merged text."
            ),
            Kind::Rewrite => writeln!(f, "   Gives back up to {most} characters."),
            Kind::Delete => writeln!(f, "   Gives back {least} characters."),
        }
    }
}
