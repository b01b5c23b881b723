//! Takes the best moments that the memory does not hold.

use std::collections::BTreeSet;

use floppy_ops::Session;
use floppy_repo::Workspace;
use floppy_search::{Hit, Query, Searcher};

use crate::moments::{Moment, Picker, Pool};

const NEAREST: usize = 3;

/// A moment that is offered.
pub(crate) struct Chosen {
    pub(crate) moment: Moment,
    /// The lines that say it again.
    pub(crate) restated: Vec<usize>,
    /// The notes that are nearest to it, the best first.
    pub(crate) nearest: Vec<Hit>,
}

#[derive(Default)]
pub(super) struct Selection {
    pub(super) chosen: Vec<Chosen>,
    /// How many were passed over because the memory holds them.
    pub(super) known: usize,
}

pub(super) fn select(
    session: &Session,
    workspace: &Workspace,
    searcher: &mut Searcher,
    pool: Pool,
    limit: usize,
) -> Selection {
    let snapshot = workspace.snapshot();
    let notes = snapshot.memory().notes();
    let saved: BTreeSet<&str> = notes.filter_map(|note| note.value("source")).collect();
    let mut selection = Selection::default();
    for (moment, restated) in Picker::new(pool, workspace.site().config().language()) {
        if selection.chosen.len() == limit {
            break;
        }
        let mut query = Query::of_words(&moment.text());
        query.limit = NEAREST;
        let found = searcher.search(&query).unwrap_or_default();
        session.notice_fallback(&found);
        let is_held = found.hits.iter().any(|hit| holds(hit, &moment));
        if is_held || saved.contains(moment.source().as_str()) {
            selection.known += 1;
        } else {
            selection.chosen.push(Chosen { moment, restated, nearest: found.hits });
        }
    }
    selection
}

/// A correction has most of the words of the note that it corrects, so it must have nearly all.
fn holds(hit: &Hit, moment: &Moment) -> bool {
    let coverage_min = if moment.kinds.contains(&"correction") { 0.9 } else { 0.7 };
    hit.coverage >= coverage_min && hit.matched >= 3
}

/// The note that may cover a text, or need correcting by it: it has much of its words or its meaning.
pub(crate) fn covering(hits: &[Hit]) -> Option<&Hit> {
    hits.iter().find(|hit| {
        let is_near = hit.coverage >= 0.4 && hit.matched >= 2 || hit.fit.similarity >= Some(0.6);
        is_near && hit.superseded_by.is_none()
    })
}
