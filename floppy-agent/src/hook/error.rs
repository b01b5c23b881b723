//! What the hook says when a command has failed with an error that a note quotes.

use floppy_search::{Hit, Searcher};

use super::quote::{Quotes, error_lines};
use super::run::{Run, Status};
use super::{Hook, shell};

const CANDIDATES: usize = 8;
/// Words that more notes than this have are the project's everyday speech.
const QUOTING_NOTES_MAX: usize = 3;

impl Hook<'_> {
    /// At most `room` lines, for notes that have not been shown.
    pub(super) fn notes_quoting(&self, run: &Run, room: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let has_failed = run.status == Status::Failed;
        let may_have_failed = run.status == Status::Unknown && !shell::only_reads(&run.command);
        if !has_failed && !may_have_failed || !self.is_on("error") {
            return lines;
        }
        // A quote is a matter of words, so the model is not needed.
        let mut searcher = Searcher::of_workspace(self.workspace).with_deadline(self.deadline());
        let mut quotes = Quotes::new(self.site.config().language(), &run.command);
        for error in error_lines(&run.output, has_failed) {
            let hits = match searcher.search(&self.query(error, CANDIDATES)) {
                Ok(found) => found.hits,
                Err(error) => {
                    tracing::warn!(%error, "the error was not looked up");
                    break;
                }
            };
            let mut quoting = Vec::new();
            for hit in hits {
                let shared = self.text_of(&hit).and_then(|text| quotes.shared(error, &text));
                quoting.extend(shared.map(|shared| (hit, shared)));
            }
            if quoting.len() > QUOTING_NOTES_MAX {
                tracing::debug!(error, "too many notes have these words");
                continue;
            }
            for (hit, shared) in quoting {
                tracing::debug!(note = %hit.location, shared, "the note quotes the error");
                if lines.len() < room && self.is_news(&hit) {
                    lines.push(format!("- On this error: {}", self.line(hit)));
                }
            }
        }
        lines
    }

    fn text_of(&self, hit: &Hit) -> Option<String> {
        let path = hit.location.in_memory()?;
        let listing = self.workspace.listing();
        let entry = listing.entries().iter().find(|entry| entry.path() == path)?;
        Some(entry.read(self.site.layout()).note()?.as_str().to_owned())
    }
}
