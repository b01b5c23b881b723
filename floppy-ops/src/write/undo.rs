//! `undo`.

use std::fmt;

use floppy_model::count;
use floppy_repo::{Error, Operation};
use serde::Serialize;

use crate::editing::Warning;
use crate::outcome::write_first_lines;
use crate::{Edited, Failure, FailureKind, Outcome, Session};

/// The operation that was taken back.
#[derive(Debug, Serialize)]
pub struct Undone {
    undid: Operation,
}

/// Reverses the operation `id`, or the last one that stands.
pub fn undo(session: &Session, id: Option<&str>) -> Result<Edited<Undone>, Failure> {
    let transaction = session.begin()?;
    let reversal = session.site()?.reversal(id).map_err(|error| {
        let Error::Stale(location) = &error else { return error.into() };
        let message = format!("`{location}` has changed since that operation, so nothing was undone");
        let hint =
            "undo the later operations first (`floppy undo --list`), or use `floppy edit` or `floppy rm`";
        Failure::new(FailureKind::Conflict, message, hint).caused_by(error)
    })?;
    let written = transaction.undo(&reversal)?;
    let mut warnings = Vec::new();
    for location in &reversal.masked {
        let text =
            format!("a secret in {location} comes back as stars, since the journal keeps none");
        warnings.push(Warning::Text(text));
    }
    Ok(Edited { written, warnings, detail: Undone { undid: reversal.operation } })
}

impl fmt::Display for Undone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "That reverses operation {}: {}.", self.undid.id, self.undid.label)
    }
}

/// The writes that the journal holds, newest first.
#[derive(Debug, Serialize)]
pub struct Journal {
    operations: Vec<Operation>,
}

/// Lists what can be undone.
pub fn list(session: &Session) -> Result<Journal, Failure> {
    Ok(Journal { operations: session.site()?.operations() })
}

impl fmt::Display for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.operations.is_empty() {
            return writeln!(f, "Nothing has been written yet.");
        }
        let line = |Operation { id, time, label, files, undone, .. }: &Operation| {
            let state = if *undone { ", undone" } else { "" };
            format!("{id:>4}  {time:.0}  {label} ({}{state})", count(files.len(), "file"))
        };
        write_first_lines(f, 30, self.operations.iter().map(line))
    }
}

impl Outcome for Journal {}
