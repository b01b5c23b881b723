//! Keeps a rule in the router when its note is filed below it.

use floppy_index::{Index, RULES_HEADING};
use floppy_model::{RelPath, Splice, splice};

use crate::limits::has_room;
use crate::{EditError, Editor, StandingRule};

impl Editor<'_> {
    /// Adds `rules` to the router's standing rules, and gives those for which it has no room.
    pub fn keep_rules(&mut self, rules: Vec<StandingRule>) -> Result<Vec<StandingRule>, EditError> {
        let Some(router) = self.memory().router().cloned() else { return Ok(rules) };
        let index = Index::new(self.memory(), &router);
        let text = router.text();
        let with_lines = |lines: &str| match index.rules_section() {
            Some(heading) => {
                let own = &text.as_str()[..heading.section.end];
                let end = own.trim_end().len();
                let gap = if index.rule_lines().is_empty() { "\n\n" } else { "\n" };
                let added = text.with_newlines(&format!("{gap}{}", lines.trim_end()));
                splice(text.as_str(), [Splice::new(end..end, added)])
            }
            // A brief that is over its budget loses its end, so the rules go first if they can.
            None if index.entries().next().is_none() => {
                text.appended(&format!("## {RULES_HEADING}\n\n{lines}\n## Notes"), 2)
            }
            None => text.appended(&format!("## {RULES_HEADING}\n\n{lines}"), 2),
        };
        let mut lines = String::new();
        let mut left_out = Vec::new();
        for rule in rules {
            let line = rule.line();
            if rule.is_stated_in(text.as_str()) || rule.is_stated_in(&lines) {
                continue;
            }
            if left_out.is_empty()
                && has_room(self.memory(), &with_lines(&format!("{lines}{line}")))
            {
                lines.push_str(&line);
            } else {
                left_out.push(rule);
            }
        }
        if !lines.is_empty() {
            let new = with_lines(&lines);
            self.rewrite(&router, &new)?;
        }
        Ok(left_out)
    }

    /// Takes `rules` out of the router's standing rules. A line that someone has reworded stays.
    pub fn withdraw_rules(&mut self, rules: &[StandingRule]) -> Result<(), EditError> {
        let Some(router) = self.memory().router().cloned() else { return Ok(()) };
        let mut lines = Index::new(self.memory(), &router).rule_lines();
        lines.retain(|line| {
            rules.iter().any(|it| it.is_stated_in(&router.as_str()[line.item.clone()]))
        });
        let removals = lines.into_iter().map(|line| Splice::new(line.item, ""));
        self.rewrite(&router, &splice(router.as_str(), removals))
    }

    /// Takes the lines of the note at `path` out of the router's standing rules.
    pub(crate) fn drop_rules(&mut self, path: &RelPath) -> Result<(), EditError> {
        let Some(router) = self.memory().router().cloned() else { return Ok(()) };
        let lines = self.rule_lines_of(path).into_iter().map(|line| Splice::new(line, ""));
        self.rewrite(&router, &splice(router.as_str(), lines))
    }

    /// Whether the router has a standing rule for the note at `path`.
    pub fn has_rule_line(&self, path: &RelPath) -> bool {
        !self.rule_lines_of(path).is_empty()
    }

    fn rule_lines_of(&self, path: &RelPath) -> Vec<std::ops::Range<usize>> {
        let memory = self.memory();
        let Some(router) = memory.router() else { return Vec::new() };
        let mut lines = Index::new(memory, router).rule_lines();
        lines.retain(|line| {
            memory.linked_note(router.path(), line.link).is_some_and(|note| note.path() == path)
        });
        lines.into_iter().map(|line| line.item).collect()
    }
}
