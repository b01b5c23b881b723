//! What the hook says when the person has sent a prompt.

use super::Hook;
use super::gate::{Gate, Lookup};

const REMINDER: &str = "No note has been saved for several turns. `floppy add` keeps a decision, a correction, a trap or a measurement.";
const QUIET_TURNS: usize = 5;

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
        let mut lines = Vec::new();
        if !self.is_on("prompt") {
            return lines;
        }
        if prompt.is_empty() || prompt.starts_with('<') {
            tracing::debug!("the prompt is empty or is the host's own markup");
            return lines;
        }
        let mut searcher = self.session.searcher(self.workspace).with_deadline(self.deadline());
        let lookup = match Lookup::of(&mut searcher, &self.query(prompt, 0)) {
            Ok(lookup) => lookup,
            Err(error) => {
                tracing::warn!(%error, "the prompt was not searched for");
                return lines;
            }
        };
        for hit in lookup.passing(Gate::fitted) {
            if self.is_news(hit) {
                lines.push(format!("- {}", self.line(hit.clone())));
            }
        }
        if let Some(fallback) = lookup.results().find_map(|found| self.session.fallback(found))
            && self.marks.first("fallback")
        {
            lines.push(format!("In the search for this prompt, {fallback}."));
        }
        lines
    }
}
