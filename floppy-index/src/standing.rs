//! The router's standing rules: lines that state a rule, so that it loads wherever its note is filed.

use std::ops::Range;

use floppy_model::{BlockKind, Heading, Link, LinkKind};

use crate::Index;

/// The heading of the router's section of rules.
pub const RULES_HEADING: &str = "Standing rules";

/// A list item under [`RULES_HEADING`] that ends with a wikilink to its note.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleLine<'a> {
    /// The link to the note.
    pub link: &'a Link,
    /// The bytes of the item, with its line end.
    pub item: Range<usize>,
}

impl<'a> Index<'a> {
    /// Its section of standing rules. Only a router has one.
    pub fn rules_section(&self) -> Option<&'a Heading> {
        let is_it = |heading: &&Heading| heading.title.eq_ignore_ascii_case(RULES_HEADING);
        self.document().outline().iter().find(is_it).filter(|_| self.is_router())
    }

    /// The rules in that section.
    pub fn rule_lines(&self) -> Vec<RuleLine<'a>> {
        let Some(heading) = self.rules_section() else { return Vec::new() };
        let document = self.document();
        let mut lines = Vec::new();
        for link in document.links().iter().filter(|link| link.kind() == LinkKind::Wiki) {
            let item = document.text().whole_line(link.span().start);
            let entry = document.markdown().entry_on(document.as_str(), item.clone());
            if heading.section.contains(&item.start)
                && entry.is_some_and(|entry| entry.kind() == BlockKind::Item)
                && document.as_str()[link.span().end..item.end].trim() == ")"
            {
                lines.push(RuleLine { link, item });
            }
        }
        lines
    }
}
