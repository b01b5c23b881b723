//! What goes wrong with a source: all of it, or one part.

use serde::Serialize;

/// Why a file cannot be read at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct SourceError {
    line: Option<usize>,
    message: String,
}

impl SourceError {
    pub(crate) fn new(line: Option<usize>, message: impl ToString) -> Self {
        Self { line, message: message.to_string() }
    }
}

/// Something in a source that is left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Its file, line or id.
    pub source: String,
    /// Why.
    pub reason: String,
}

impl Skipped {
    pub(crate) fn new(source: impl ToString, reason: impl ToString) -> Self {
        Self { source: source.to_string(), reason: reason.to_string() }
    }
}
