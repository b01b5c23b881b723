//! Tells which loose facts a memory has imported already.

use std::collections::BTreeSet;

use floppy_model::Memory;

use crate::Fact;

/// The facts that a memory's notes were imported from, each by its id and the fingerprint of its text.
#[derive(Clone, Debug)]
pub struct KnownFacts<'a>(BTreeSet<(&'a str, &'a str)>);

impl<'a> KnownFacts<'a> {
    /// Those of `memory`.
    pub fn of(memory: &'a Memory) -> Self {
        let mut known = BTreeSet::new();
        for note in memory.notes() {
            if let Some(id) = note.value("imported_from")
                && let Some(content) = note.value("imported_rev").and_then(content_part)
            {
                known.insert((id, content));
            }
        }
        Self(known)
    }

    /// Whether `fact` was imported, and has not changed since.
    pub fn contains(&self, fact: &Fact) -> bool {
        content_part(&fact.rev).is_some_and(|content| self.0.contains(&(&fact.id, content)))
    }
}

/// A rev names the source first, and the text second.
fn content_part(rev: &str) -> Option<&str> {
    rev.split('-').nth(1)
}
