//! What a page that may be shared leaves out.

use std::collections::BTreeSet;

use floppy_lint::Diagnostic;
use floppy_model::{Location, Memory, Note, RelPath};

const REDACTED: &str = "(private)";

/// Tells which files a page shows, and takes the names of the others out of its texts.
pub(super) struct Privacy<'a> {
    memory: &'a Memory,
    shows_private: bool,
    /// The slugs of hidden notes that are one word, and so are looked up.
    words: BTreeSet<&'a str>,
    /// The others, such as `my salary`, which are searched for.
    phrases: Vec<&'a str>,
}

impl<'a> Privacy<'a> {
    pub(super) fn new(memory: &'a Memory, shows_private: bool) -> Self {
        let hidden =
            memory.notes().filter(|note| !shows_private && is_private(memory, note.path()));
        let (words, phrases): (Vec<&str>, Vec<&str>) =
            hidden.map(Note::slug).partition(|slug| slug.chars().all(is_in_name));
        Self { memory, shows_private, words: words.into_iter().collect(), phrases }
    }

    pub(super) fn shows(&self, path: &RelPath) -> bool {
        self.shows_private || !is_private(self.memory, path)
    }

    pub(super) fn shows_finding(&self, finding: &Diagnostic) -> bool {
        finding.location().and_then(Location::in_memory).is_none_or(|path| self.shows(path))
    }

    /// `text` without the slugs of hidden notes, which a finding may list, guess at or pair with its own.
    pub(super) fn redacted(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for phrase in &self.phrases {
            text = text.replace(phrase, REDACTED);
        }
        let mut redacted = String::with_capacity(text.len());
        for word in text.split_inclusive(|c: char| !is_in_name(c)) {
            let name =
                word.trim_end_matches(|c: char| !is_in_name(c) || c == '.').trim_end_matches(".md");
            if self.words.contains(name) {
                redacted.push_str(REDACTED);
                redacted.push_str(&word[name.len()..]);
            } else {
                redacted.push_str(word);
            }
        }
        redacted
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "-_.".contains(c)
}

/// A floppy memory may be opened as a plain folder, and its private notes are private then too.
pub(super) fn is_private(memory: &Memory, path: &RelPath) -> bool {
    memory.layout().scope(path).is_private()
        || ["private", "common/private"]
            .iter()
            .any(|dir| memory.layout().is_plain() && path.inside(dir).is_some())
}
