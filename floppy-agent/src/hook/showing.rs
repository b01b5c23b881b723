//! What every way of bringing a note shares: how it is looked for, whether it is new, and its line.

use std::time::Instant;

use floppy_model::clip;
use floppy_ops::read::search;
use floppy_search::{Hit, Query};

use super::Hook;

/// Room for a description, a standing and a passage.
const LINE_CHARS: usize = 560;

impl Hook<'_> {
    /// A query for the notes that hold here.
    pub(super) fn query(&self, text: &str, limit: usize) -> Query {
        let mut query = Query::of_words(text);
        query.limit = limit;
        query.filter.notes_only = true;
        query.filter.place = Some(self.site.place());
        query.near = search::working_folder(self.session);
        query
    }

    /// When to stop building the index, so that the hook still ends in time.
    pub(super) fn deadline(&self) -> Instant {
        self.begun + self.call.limit * 3 / 5
    }

    /// Whether a note is to be shown. It is not a second time.
    pub(super) fn is_news(&self, hit: &Hit) -> bool {
        let note = &hit.location;
        if hit.superseded_by.is_some() {
            tracing::debug!(%note, "superseded");
            return false;
        }
        let is_first = self.marks.first(&note.to_string());
        if !is_first {
            tracing::debug!(%note, "shown before in this context");
        }
        is_first
    }

    pub(super) fn line(&self, hit: Hit) -> String {
        clip(&search::line(self.session, hit), LINE_CHARS).to_string()
    }
}
