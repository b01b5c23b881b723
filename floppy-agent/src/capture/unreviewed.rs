//! What `reflect` takes from the transcripts: one at a time, each with its moments and their surroundings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use floppy_model::{Date, one_line};
use floppy_ops::{Failure, Session};
use floppy_search::Searcher;
use floppy_text::mask_secrets;
use jiff::Timestamp;
use jiff::tz::Offset;

use super::choice;
use super::ledger::{Entry, Ledger, Position};
use super::scan::{Stretch, notice_skipped, scan};
use super::selection::{Chosen, select};
use crate::moments::{Pool, TURN_BYTES_MAX};
use crate::transcript::{Error, Gauge, Size, Transcript, Turn};

/// A transcript that has not been read yet.
pub(crate) struct Waiting {
    entry: Entry,
    reviewed: usize,
    is_named: bool,
}

/// The part of one transcript that nobody has reviewed.
pub(crate) struct Unreviewed {
    /// The best first.
    pub(crate) chosen: Vec<Chosen>,
    /// The turns of those, and the turn before and after each, by line. Each is masked and on one line.
    pub(crate) turns: BTreeMap<usize, Turn>,
    /// When the session last went on.
    pub(crate) date: Date,
    transcript: Transcript,
    session_id: String,
    end: Position,
    /// How long it was before it was read.
    size: Size,
}

impl Waiting {
    /// What is `named`, or else what the hooks have seen, the newest first. `whole` includes what is marked as done.
    pub(crate) fn list(
        session: &Session,
        named: Option<&Path>,
        whole: bool,
    ) -> Result<Vec<Self>, Failure> {
        let mut entries = choice::entries(session, &Ledger::of(session.site()?), named, whole)?;
        entries.sort_by_cached_key(|entry| Reverse(entry.transcript.modified()));
        let waiting = |entry: Entry| {
            let reviewed = if whole { 0 } else { entry.reviewed_lines() };
            Self { entry, reviewed, is_named: named.is_some() }
        };
        Ok(entries.into_iter().map(waiting).collect())
    }

    /// Its `limit` best moments. A transcript that only a hook has named, and that cannot be read, gives a notice.
    pub(crate) fn read(
        &self,
        session: &Session,
        searcher: &mut Searcher,
        limit: usize,
    ) -> Result<Option<Unreviewed>, Failure> {
        let transcript = &self.entry.transcript;
        let size = Gauge::default().size(transcript);
        let unreadable = |error: Error| choice::failure(&transcript.name(), error);
        let scan = match scan(transcript, Stretch::after(self.reviewed), limit) {
            Ok(scan) => scan,
            Err(error) if self.is_named => return Err(unreadable(error)),
            Err(error) => {
                session.notice(unreadable(error).message);
                return Ok(None);
            }
        };
        notice_skipped(session, transcript, &scan.reading);
        choice::notice_reviewed(session, transcript, self.reviewed);
        let mut pool = Pool::new(limit);
        pool.extend(scan.moments);
        let chosen = select(session, session.workspace()?, searcher, pool, limit).chosen;
        let lines = chosen.iter().map(|chosen| chosen.moment.line).collect();
        let written = transcript.modified().and_then(|time| Timestamp::try_from(time).ok());
        let date = written.map(|time| Offset::UTC.to_datetime(time).date());
        Ok(Some(Unreviewed {
            turns: turns_around(transcript, &lines).map_err(unreadable)?,
            chosen,
            date: date.map_or(session.today(), |date| date.min(session.today())),
            transcript: transcript.clone(),
            session_id: transcript.session_id(&scan.reading),
            end: Position::after(&scan.reading),
            size,
        }))
    }
}

impl Unreviewed {
    pub(crate) fn name(&self) -> PathBuf {
        self.transcript.name()
    }

    /// Lets `show --source` find the transcript, wherever it is.
    pub(crate) fn remember(&self, session: &Session) -> Result<(), Failure> {
        let id = Some(self.session_id.clone());
        Ok(Ledger::of(session.site()?).update(&self.transcript, |entry| entry.session = id)?)
    }

    /// Marks it as reviewed, as far as it was read.
    pub(crate) fn mark_done(&self, session: &Session) -> Result<(), Failure> {
        let has_grown = Gauge::default().size(&self.transcript) != self.size;
        Ledger::of(session.site()?).update(&self.transcript, |entry| {
            entry.done = self.end;
            entry.offered = None;
            entry.is_set_aside = false;
            entry.is_resumed &= has_grown;
        })?;
        Ok(())
    }
}

fn turns_around(
    transcript: &Transcript,
    lines: &BTreeSet<usize>,
) -> Result<BTreeMap<usize, Turn>, Error> {
    let mut kept = BTreeMap::new();
    let mut keep = |turn: &Turn| {
        // Masked before it is cut, since half of a secret no longer looks like one.
        let masked = mask_secrets(&turn.text);
        let text = one_line(&masked[..masked.floor_char_boundary(TURN_BYTES_MAX)]);
        kept.insert(turn.line, Turn { text, ..*turn });
    };
    let mut before: Option<Turn> = None;
    transcript.read(|turn| {
        if let Some(before) = &before
            && (lines.contains(&before.line) || lines.contains(&turn.line))
        {
            keep(before);
            keep(&turn);
        } else if lines.contains(&turn.line) {
            keep(&turn);
        }
        let is_past = lines.last().is_none_or(|last| turn.line > *last);
        before = Some(turn);
        if is_past { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(kept)
}
