//! The errors that the contract spells out.

use crate::{Failure, FailureKind};

/// The most lines that a file may have to be viewed.
pub(super) const LINES_MAX: usize = 999_999;

/// Each holds the path as the model wrote it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum ContractError {
    #[error("The path {0} does not exist. Please provide a valid path.")]
    NothingToView(String),
    #[error("File {0} exceeds maximum line limit of 999,999 lines.")]
    TooManyLines(String),
    #[error("Error: File {0} already exists")]
    FileExists(String),
    #[error("Error: The path {0} does not exist. Please provide a valid path.")]
    NothingToEdit(String),
    #[error("No replacement was performed, old_str `{old}` did not appear verbatim in {path}.")]
    NoMatch { old: String, path: String },
    #[error(
        "No replacement was performed. Multiple occurrences of old_str `{old}` in lines: {lines}. Please ensure it is unique"
    )]
    ManyMatches { old: String, lines: String },
    #[error(
        "Error: Invalid `insert_line` parameter: {line}. It should be within the range of lines of the file: [0, {last}]"
    )]
    NoSuchLine { line: i64, last: usize },
    #[error("Error: The path {0} does not exist")]
    NoSuchPath(String),
    #[error("Error: The destination {0} already exists")]
    DestinationExists(String),
}

impl From<ContractError> for Failure {
    fn from(error: ContractError) -> Self {
        let kind = match error {
            ContractError::NothingToView(_)
            | ContractError::NothingToEdit(_)
            | ContractError::NoMatch { .. }
            | ContractError::NoSuchLine { .. }
            | ContractError::NoSuchPath(_) => FailureKind::NotFound,
            ContractError::TooManyLines(_)
            | ContractError::FileExists(_)
            | ContractError::ManyMatches { .. }
            | ContractError::DestinationExists(_) => FailureKind::Refused,
        };
        let mut failure = Self::of(kind, error, "");
        failure.hint = None;
        failure
    }
}
