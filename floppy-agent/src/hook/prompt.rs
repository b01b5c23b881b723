//! What the hook says when the person has sent a prompt.

use super::Hook;
use super::gate::{Gate, Lookup};
use crate::transcript::typed;

impl Hook<'_> {
    pub(super) fn after_prompt(&self, say: &dyn Fn(Vec<String>)) {
        let prompt = self.event.typed_prompt(self.dialect.prompt_wrapper);
        let mut lines = self.hits(prompt);
        say(lines.clone());
        lines.extend(self.nudge_after_prompt(typed(prompt)));
        say(lines);
    }

    fn hits(&self, prompt: &str) -> Vec<String> {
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
