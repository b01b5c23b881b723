//! The pinned notes, and their ceiling.

use floppy_model::{Audience, Memory, Note, Place};

use crate::{Fill, Quota};

/// The notes whose line is in every brief, in path order.
#[derive(Clone, Debug)]
pub struct Pins<'a> {
    notes: Vec<&'a Note>,
    most: usize,
}

impl<'a> Pins<'a> {
    /// Those of a memory. A superseded note is no rule any more.
    pub fn of(memory: &'a Memory) -> Self {
        Self {
            notes: memory.notes().filter(|note| note.is_current_pin()).collect(),
            most: Quota::of(memory).unwrap_or_default().pins_max(),
        }
    }

    /// Those that are true for a reader at `place`.
    pub fn at(&self, place: &Place) -> Vec<&'a Note> {
        self.notes.iter().copied().filter(|note| note.scope().holds_at(place)).collect()
    }

    /// The shared ones, or the personal ones.
    pub fn of_audience(&self, audience: Audience) -> Vec<&'a Note> {
        self.notes.iter().copied().filter(|note| note.scope().audience == audience).collect()
    }

    /// How many of those there are and may be. The two count apart, so that nobody's own pins fail a teammate's check.
    pub fn fill(&self, audience: Audience) -> Fill {
        Fill::new(self.of_audience(audience).len(), self.most)
    }
}
