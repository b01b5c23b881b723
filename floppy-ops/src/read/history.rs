//! `history`.

use std::fmt;

use floppy_repo::{NameError, NoteEvent};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// What happened to a note and to those that it took the place of, newest first.
#[derive(Debug, Serialize)]
pub struct History {
    slug: String,
    events: Vec<NoteEvent>,
    shallow: bool,
}

/// Follows a note back through renames, merges and replacements. A note that is gone has a history too.
pub fn history(session: &Session, name: &str) -> Result<History, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let current = site.find_note(snapshot.memory(), name);
    let slug = match &current {
        Ok(note) => note.slug(),
        Err(NameError::Unknown { .. }) => {
            name.rsplit('/').next().unwrap_or(name).trim_end_matches(".md")
        }
        Err(error) => return Err(error.clone().into()),
    };
    let lineage = site.lineage(slug, current.as_ref().ok().copied())?;
    if lineage.is_shallow {
        session.notice(
            "this is a shallow clone, so the history is cut short: run `git fetch --unshallow`",
        );
    }
    if lineage.events.is_empty() {
        current?;
    }
    Ok(History { slug: slug.to_owned(), events: lineage.events, shallow: lineage.is_shallow })
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for events in self.events.chunk_by(|a, b| a.commit == b.commit) {
            match &events[0] {
                NoteEvent {
                    commit: Some(id),
                    date: Some(date),
                    author: Some(author),
                    subject: Some(subject),
                    ..
                } => writeln!(f, "{date} {id:.8} {author}: {subject}")?,
                _ => writeln!(f, "Not committed")?,
            }
            for NoteEvent { kind, path, from, changes, .. } in events {
                match from {
                    Some(from) => writeln!(f, "  {kind} {from} to {path}")?,
                    None => writeln!(f, "  {kind} {path}")?,
                }
                for change in changes {
                    writeln!(f, "    {change}")?;
                }
            }
        }
        Ok(())
    }
}

impl Outcome for History {}
