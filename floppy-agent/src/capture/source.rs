//! `show --source`.

use std::fmt;
use std::ops::ControlFlow;

use floppy_model::clip;
use floppy_ops::read::show;
use floppy_ops::{Failure, Outcome, Session};
use floppy_text::mask_secrets;
use serde::Serialize;

use super::choice;
use super::ledger::{Entry, Ledger};
use crate::transcript::{Format, Role, Transcript, Turn};

/// The turns that notes came from.
#[derive(Debug, Serialize)]
pub struct Sources {
    sources: Vec<Source>,
}

#[derive(Debug, Serialize)]
struct Source {
    slug: String,
    source: String,
    turns: Vec<Said>,
}

#[derive(Debug, Serialize)]
struct Said {
    line: usize,
    role: Role,
    text: String,
}

/// The turn that each note names as its source, with the one before and the one after.
pub fn sources(session: &Session, names: &[String]) -> Result<Sources, Failure> {
    let entries = Ledger::of(session.site()?).all();
    let mut sources = Vec::new();
    for (slug, source) in show::sources(session, names)? {
        let Some(source) = source else {
            let message = format!("`{slug}` has no source");
            return Err(Failure::not_found(message, "`floppy add --source` keeps one"));
        };
        let Some((transcript, line)) = place_of(session, &entries, &source) else {
            return Err(Failure::not_found(
                format!("the transcript of {source} is not on this machine"),
                "it is where that session ran, unless the host has deleted it",
            ));
        };
        sources.push(Source { slug, source, turns: said_around(&transcript, line)? });
    }
    Ok(Sources { sources })
}

/// The transcript and the line that a source names.
fn place_of(session: &Session, entries: &[Entry], source: &str) -> Option<(Transcript, usize)> {
    let (host, id, line) = floppy_ops::split_source(source)?;
    if let Some(entry) = entries.iter().find(|entry| entry.session.as_deref() == Some(id)) {
        return Some((entry.transcript.clone(), line));
    }
    // A source that was written by hand may spell its host in any way.
    let mut formats = Format::ALL;
    formats.sort_by_key(|format| format.name() != host);
    let transcript = formats.iter().find_map(|format| format.find(session.environment(), id))?;
    Some((transcript, line))
}

fn said_around(transcript: &Transcript, line: usize) -> Result<Vec<Said>, Failure> {
    let mut turns: Vec<Turn> = Vec::new();
    let read = transcript.read(|turn| {
        let is_past = turn.line > line;
        if turn.line < line {
            turns.clear();
        }
        turns.push(turn);
        if is_past { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    read.map_err(|error| choice::failure(&transcript.name(), error))?;
    if turns.iter().all(|turn| turn.line != line) {
        return Err(Failure::not_found(
            format!("nothing is said on line {line} of {transcript}"),
            "correct it with `floppy edit NOTE --source`",
        ));
    }
    let said = |turn: Turn| {
        let chars_max = if turn.line == line { 4000 } else { 800 };
        let text = clip(&mask_secrets(&turn.text), chars_max).into_owned();
        Said { line: turn.line, role: turn.role, text }
    };
    Ok(turns.into_iter().map(said).collect())
}

impl fmt::Display for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Source { slug, source, turns } in &self.sources {
            writeln!(f, "=== {slug}, from {source} ===")?;
            turns.iter().try_for_each(|Said { line, role, text }| {
                writeln!(f, "\n[line {line}, {}]\n{text}", role.name())
            })?;
        }
        Ok(())
    }
}

impl Outcome for Sources {}
