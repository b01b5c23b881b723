//! `undo`.

use std::fmt;

use floppy_model::count;
use floppy_repo::{Error, Operation};
use serde::Serialize;

use crate::{Edited, Failure, FailureKind, Outcome, Session, Written};

/// The operation that was taken back.
#[derive(Debug, Serialize)]
pub struct Undone {
    undid: Operation,
}

/// Reverses the operation `id`, or the last one that stands.
pub fn undo(session: &Session, id: Option<&str>) -> Result<Edited<Undone>, Failure> {
    let site = session.site()?;
    let pending = session.begin(site)?;
    let reversal = site.reversal(id).map_err(|error| match error {
        Error::Stale(location) => Failure::new(
            FailureKind::Conflict,
            format!("`{location}` has changed since that operation, so nothing was undone"),
            "undo the later operations first (`floppy undo --list`), or use `floppy edit` or `floppy rm`",
        ),
        other => other.into(),
    })?;
    let applied = pending.writer.as_ref().map(|writer| writer.undo(&reversal)).transpose()?;
    let masked = reversal.masked.iter().map(|location| {
        format!("a secret in {location} comes back as stars, since the journal keeps none")
    });
    Ok(Edited {
        written: Written::new(&reversal.plan, applied, session.is_dry_run()),
        warnings: masked.collect(),
        detail: Undone { undid: reversal.operation },
    })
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
        const LISTED: usize = 30;
        for Operation { id, time, label, files, undone, .. } in self.operations.iter().take(LISTED)
        {
            let state = if *undone { ", undone" } else { "" };
            writeln!(f, "{id:>4}  {time:.0}  {label} ({}{state})", count(files.len(), "file"))?;
        }
        match self.operations.len() {
            0 => writeln!(f, "Nothing has been written yet."),
            all if all > LISTED => writeln!(f, "and {} more, which `--json` lists", all - LISTED),
            _ => Ok(()),
        }
    }
}

impl Outcome for Journal {}
