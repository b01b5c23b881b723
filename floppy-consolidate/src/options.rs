//! What a pass is told.

use std::collections::{BTreeMap, BTreeSet};

use floppy_heat::HeatLog;
use floppy_model::{Date, RelPath};

use crate::{Record, RuleFile};

/// What a pass looks at, and what is known besides the notes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Only proposals with a note in this half or group.
    pub half: Option<String>,
    /// The most proposals, and the most related notes; all of them if `None`.
    pub limit: Option<usize>,
    /// Today's date. Without it no note is stale.
    pub today: Option<Date>,
    /// The heat log.
    pub heat: HeatLog,
    /// The notes whose cited code has changed.
    pub drifted: BTreeSet<RelPath>,
    /// The cosines of the pairs that an embedding model finds alike, each pair in path order.
    pub alike: BTreeMap<[RelPath; 2], f32>,
    /// The rule files and skills that may cover a note.
    pub rules: Vec<RuleFile>,
    /// What was declined before.
    pub record: Record,
}
