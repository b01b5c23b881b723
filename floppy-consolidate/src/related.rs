//! Notes that are worth reading side by side.

use std::fmt;

use floppy_model::RelPath;
use serde::Serialize;

/// Notes on one subject, where only a reader can tell whether one repeats or outdates another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// Two notes, or one that is close to the rule file which its reasons name.
    pub notes: Vec<RelPath>,
    /// From 0 to 1. It orders the list, and is no probability.
    pub score: f64,
    /// Why.
    pub reasons: Vec<String>,
}

impl fmt::Display for Related {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.notes[..] {
            [note] => write!(f, "{note}: {}", self.reasons.join("; ")),
            notes => f.write_str(&Vec::from_iter(notes.iter().map(RelPath::as_str)).join(" and ")),
        }
    }
}
