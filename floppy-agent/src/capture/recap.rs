//! The few moments that a hook shows. A hook has a second, so it reads only a transcript's end.

use std::cmp::Reverse;
use std::time::Instant;

use floppy_ops::Session;
use floppy_repo::Workspace;
use floppy_search::Searcher;

use super::ledger::{Entry, Ledger};
use super::scan::{Stretch, scan};
use super::seen::SeenSession;
use super::selection::select;
use crate::moments::{Moment, Pool};

/// What a context of a million tokens leaves in a transcript is about this long.
const DROPPED_BYTES: u64 = 16 << 20;
const DROPPED_MOMENTS: usize = 3;
/// Every session's start pays for these, so they are few.
const NEWEST: usize = 3;
const NEWEST_BYTES: u64 = 2 << 20;
const MOMENT_CHARS: usize = 300;
/// A hook speaks unasked, so it leaves out what is only the best of a poor lot.
const WORTH_MIN: f64 = 0.05;

/// The best unsaved moments of a session after the line `handed`, and the line that it has reached.
pub(crate) fn dropped_moments(
    session: &Session,
    own: &SeenSession,
    handed: usize,
    deadline: Instant,
) -> Option<(Vec<Moment>, usize)> {
    let workspace = session.workspace().ok()?;
    let transcript = own.transcript(session.environment())?;
    let reviewed = Ledger::of(workspace.site()).get(&transcript).reviewed_lines();
    let part = Stretch { after_line: handed.max(reviewed), tail: Some(DROPPED_BYTES) };
    let scan = scan(&transcript, part, DROPPED_MOMENTS)
        .inspect_err(|error| tracing::debug!(%error, "the transcript was not read"))
        .ok()?;
    let moments = unsaved(session, workspace, scan.moments, DROPPED_MOMENTS, deadline);
    Some((moments, scan.reading.lines))
}

/// The best unsaved moment of the newest transcripts that wait for a review, but for `own`.
pub(crate) fn best_unreviewed(
    session: &Session,
    own: Option<&SeenSession>,
    deadline: Instant,
) -> Option<Moment> {
    let workspace = session.workspace().ok()?;
    let own = own.and_then(|own| own.transcript(session.environment()));
    let mut waiting: Vec<Entry> = Ledger::of(workspace.site()).unreviewed();
    waiting.retain(|entry| Some(&entry.transcript) != own.as_ref());
    waiting.sort_by_cached_key(|entry| Reverse(entry.transcript.modified()));
    let mut moments = Vec::new();
    for entry in waiting.iter().take(NEWEST).take_while(|_| Instant::now() < deadline) {
        let part = Stretch { after_line: entry.reviewed_lines(), tail: Some(NEWEST_BYTES) };
        match scan(&entry.transcript, part, 1) {
            Ok(scan) => moments.extend(scan.moments),
            Err(error) => tracing::debug!(%error, "a transcript was not read"),
        }
    }
    unsaved(session, workspace, moments, 1, deadline).pop()
}

fn unsaved(
    session: &Session,
    workspace: &Workspace,
    mut moments: Vec<Moment>,
    limit: usize,
    deadline: Instant,
) -> Vec<Moment> {
    moments.retain(|moment| moment.worth >= WORTH_MIN);
    if moments.is_empty() {
        return moments;
    }
    let mut pool = Pool::new(limit);
    pool.extend(moments);
    // Only words decide whether the memory holds a moment, so the model is not loaded.
    let mut searcher = Searcher::of_workspace(workspace).with_deadline(deadline);
    let mut best = Vec::new();
    for mut chosen in select(session, workspace, &mut searcher, pool, limit).chosen {
        chosen.moment.shorten(MOMENT_CHARS);
        best.push(chosen.moment);
    }
    best
}
