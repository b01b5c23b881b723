//! What the hook says when the person has sent a prompt.

use floppy_model::clip;
use floppy_ops::read::search;
use floppy_search::{Hit, Query, Searcher};
use floppy_text::Analyzer;

use super::{Hook, NOTES_MAX};
use crate::capture::telling_terms;

const REMINDER: &str = "No note has been saved for several turns. `floppy add` keeps a decision, a correction, a trap or a measurement.";
const QUIET_TURNS: usize = 5;
/// A hit is shown only with this share of the best hit's score.
const SCORE_SHARE_MIN: f64 = 0.75;

impl Hook<'_> {
    pub(super) fn after_prompt(&self) -> Vec<String> {
        let mut lines = self.hits();
        let turns = self.marks.count_turn(&format!("{:?}", self.site.last_write()));
        if turns > QUIET_TURNS && self.is_on("reminder") && self.marks.first("reminder") {
            lines.push(REMINDER.to_owned());
        }
        lines
    }

    fn hits(&self) -> Vec<String> {
        let prompt = self.event.typed_prompt(self.dialect.prompt_wrapper);
        if !self.is_on("prompt") {
            return Vec::new();
        }
        if prompt.is_empty() || prompt.starts_with('<') {
            tracing::debug!("the prompt is empty or is the host's own markup");
            return Vec::new();
        }
        let mut query = Query::of_words(&clip(prompt, 1000));
        query.limit = NOTES_MAX;
        query.filter.notes_only = true;
        query.filter.place = Some(self.site.place());
        let deadline = self.begun + self.call.limit * 3 / 5;
        let hits =
            match Searcher::of_workspace(self.workspace).with_deadline(deadline).search(&query) {
                Ok(found) => found.hits,
                Err(error) => {
                    tracing::warn!(%error, "the prompt was not searched for");
                    return Vec::new();
                }
            };
        tracing::debug!(hits = hits.len(), "searched for the prompt");

        let best = hits.first().map_or(0.0, |hit| hit.score);
        let mut analyzer = Analyzer::new(self.site.config().language());
        let mut lines = Vec::new();
        for hit in hits {
            let note = &hit.location;
            if hit.score < SCORE_SHARE_MIN * best || !is_confident(&hit, &query.text, &mut analyzer)
            {
                tracing::debug!(%note, hit.score, hit.coverage, hit.matched, "too weak to show");
            } else if hit.superseded_by.is_some() {
                tracing::debug!(%note, "superseded");
            } else if !self.marks.first(&note.to_string()) {
                tracing::debug!(%note, "shown before in this context");
            } else {
                lines.push(format!("- {}", clip(&search::line(self.session, hit), 320)));
            }
        }
        lines
    }
}

/// Everyday words meet by chance in a long body, so the line that would be shown must share words
/// with the prompt too. The longer a prompt is, the less of it a note must hold.
fn is_confident(hit: &Hit, prompt: &str, analyzer: &mut Analyzer) -> bool {
    let summary = clip(hit.description.as_deref().unwrap_or(&hit.snippet), 200);
    let title =
        telling_terms(analyzer, &format!("{} {summary}", hit.slug.replace(['-', '_'], " ")));
    // Each floor is a number of matched words, and the share of the query that they must be.
    let floors: &[(usize, f64)] = match title.intersection(&telling_terms(analyzer, prompt)).count()
    {
        0 => &[],
        1 => &[(3, 0.9)],
        _ => &[(2, 0.75), (3, 0.5), (4, 0.35)],
    };
    floors.iter().any(|(matched, coverage)| hit.matched >= *matched && hit.coverage >= *coverage)
}
