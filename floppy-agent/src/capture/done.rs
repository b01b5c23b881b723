//! `capture --done`.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use floppy_model::count;
use floppy_ops::{Failure, Outcome, Session};
use serde::Serialize;

use super::choice::{self, Unreadable};
use super::ledger::{Entry, Ledger, Position};
use crate::transcript::Error;

/// The transcripts that were marked as reviewed.
#[derive(Debug, Default, Serialize)]
pub struct Marked {
    done: Vec<PathBuf>,
    unreadable: Vec<Unreadable>,
}

/// Marks what the last digest covered as reviewed, or with no digest yet all that there is.
pub fn mark_done(session: &Session, named: Option<&Path>) -> Result<Marked, Failure> {
    let ledger = Ledger::of(session.site()?);
    let mut entries = choice::entries(session, &ledger, named, false)?;
    // A session that began after the digest was made has not been looked at.
    if entries.iter().any(|entry| entry.offered.is_some()) {
        entries.retain(|entry| entry.offered.is_some());
    }
    let mut marked = Marked::default();
    for entry in entries {
        let transcript = &entry.transcript;
        let end = match end_of_review(&entry) {
            Ok(end) => {
                marked.done.push(transcript.name());
                Some(end)
            }
            Err(error) if named.is_some() => {
                return Err(choice::failure(&transcript.name(), error));
            }
            Err(error) => {
                marked.unreadable.push(Unreadable::new(transcript, &error));
                None
            }
        };
        if !session.is_dry_run() {
            ledger.update(transcript, |entry| {
                entry.done = end.unwrap_or(entry.done);
                entry.is_set_aside = end.is_none();
                entry.offered = None;
                entry.is_resumed = false;
            })?;
        }
    }
    Ok(marked)
}

fn end_of_review(entry: &Entry) -> Result<Position, Error> {
    // Where a digest has recorded the end, one turn is enough to show that this is still a transcript.
    let flow = match entry.offered {
        Some(_) => ControlFlow::Break(()),
        None => ControlFlow::Continue(()),
    };
    let reading = entry.transcript.read(|_| flow)?;
    Ok(entry.offered.unwrap_or(Position::after(&reading)))
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for unreadable in &self.unreadable {
            write!(f, "{unreadable}")?;
        }
        writeln!(f, "Marked {} as reviewed.", count(self.done.len(), "transcript"))
    }
}

impl Outcome for Marked {
    fn failed(&self) -> bool {
        !self.unreadable.is_empty()
    }
}
