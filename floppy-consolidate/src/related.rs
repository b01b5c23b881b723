//! Notes that are worth reading side by side.

use floppy_model::RelPath;
use serde::Serialize;

/// Notes on one subject, where only a reader can tell whether one repeats or outdates another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// The notes.
    pub notes: Vec<RelPath>,
    /// From 0 to 1. It orders the list, and is no probability.
    pub score: f64,
    /// Why.
    pub reasons: Vec<String>,
}
