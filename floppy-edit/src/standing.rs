//! Keeps a rule in the router when its note is filed below it.

use floppy_index::{Index, Pointer, RULES_HEADING, escape};
use floppy_model::{Note, NoteType, RelPath, Splice, clip, plain_text, splice};

use crate::limits::has_room;
use crate::route::unmarked;
use crate::{EditError, Editor};

/// A rule that is to load at every start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StandingRule {
    /// What it says, in plain text.
    pub text: String,
    /// The slug of its note.
    pub slug: String,
}

impl StandingRule {
    /// The rule that `markdown` states, and that the note `slug` explains.
    pub fn new(markdown: &str, slug: &str) -> Self {
        const CHARS_MAX: usize = 400;
        let text = clip(&plain_text(&unmarked(markdown)), CHARS_MAX).into_owned();
        Self { text, slug: slug.to_owned() }
    }

    /// The rule that a pointer with this `title` and `hook` states for `note`.
    pub fn of_pointer(title: &str, hook: &str, note: &Note) -> Self {
        let is_clipped =
            hook.strip_suffix('…').is_some_and(|start| note.summary().starts_with(start));
        let hook = if hook.is_empty() || is_clipped { &escape(note.summary()) } else { hook };
        // A title of one word is only a name.
        if title.is_ascii() && !title.contains(' ') {
            return Self::new(hook, note.slug());
        }
        Self::new(&format!("{title} — {hook}"), note.slug())
    }

    /// Whether the text of a router has its line.
    pub fn is_stated_in(&self, router: &str) -> bool {
        router.contains(self.line().trim_end())
    }

    fn line(&self) -> String {
        format!("- {} ([[{}]])\n", escape(&self.text), self.slug)
    }
}

/// Whether a line of a router tells the agent what to do, where others say what a note holds.
///
/// `headings` are those that it stands under, and `note` is the one that it points at, if any.
pub fn states_a_rule(line: &str, headings: &[impl AsRef<str>], note: Option<&Note>) -> bool {
    const SHOUTED: [&str; 6] = ["NEVER", "ALWAYS", "MUST", "IMPORTANT", "CRITICAL", "DO NOT"];
    const OPENINGS: [&str; 9] = [
        "never ",
        "always ",
        "do not ",
        "don't ",
        "prefer ",
        "standing ",
        "никогда ",
        "всегда ",
        "нельзя ",
    ];
    const HEADINGS: [&str; 14] = [
        "rule",
        "always",
        "never",
        "standing",
        "critical",
        "safety",
        "invariant",
        "convention",
        "preference",
        "guideline",
        "feedback",
        "правил",
        "ルール",
        "规则",
    ];
    let is_for_rules =
        |heading: &str| HEADINGS.iter().any(|word| heading.to_lowercase().contains(word));
    let line = plain_text(line);
    let opens_as_rule = |clause: &str| {
        OPENINGS.iter().any(|opening| clause.trim_start().to_lowercase().starts_with(opening))
    };
    matches!(note.and_then(Note::note_type), Some(NoteType::User | NoteType::Feedback))
        || headings.iter().any(|heading| is_for_rules(heading.as_ref()))
        || SHOUTED.iter().any(|word| line.contains(word))
        || line.split(['—', ':']).take(2).any(opens_as_rule)
}

/// Whether an entry of a router states a rule.
pub(crate) fn is_rule(index: &Index, entry: &Pointer, note: &Note) -> bool {
    let above = index.document().outline().iter();
    let headings: Vec<&str> = above
        .filter(|heading| heading.section.contains(&entry.line().start))
        .map(|heading| heading.title.as_str())
        .collect();
    let line = &index.document().as_str()[entry.line()];
    index.is_router() && states_a_rule(line, &headings, Some(note))
}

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
