//! The project's rule files and skills, which may already say what a note says.

use std::ops::Range;

use floppy_model::{BlockKind, Markdown, RelPath, Text, fingerprint};

/// A file of instructions that agents are given, such as `AGENTS.md` or a skill.
#[derive(Clone, Debug)]
pub struct RuleFile {
    path: RelPath,
    pub(crate) text: Text,
}

impl RuleFile {
    /// `path` starts at the top of the project. `text` must hold only what its people wrote.
    pub fn new(path: RelPath, text: Text) -> Self {
        Self { path, text }
    }

    pub(crate) fn path(&self) -> &str {
        self.path.as_str()
    }

    /// Another checkout's line ends leave it as it is.
    pub(crate) fn rev(&self) -> String {
        fingerprint(self.text.as_str().replace("\r\n", "\n").as_bytes())
    }

    /// Why a proposal that rests on the file at `path` no longer holds, if it does not.
    ///
    /// `rev` is the proposal's [`replacement_rev`](crate::Proposal::replacement_rev).
    pub fn staleness(rules: &[Self], path: &str, rev: Option<&str>) -> Option<String> {
        match rules.iter().find(|rule| rule.path() == path) {
            Some(rule) if Some(rule.rev().as_str()) == rev => None,
            Some(_) => Some(format!("`{path}` has changed since this was proposed")),
            None => Some(format!("`{path}` is not among the project's rule files")),
        }
    }
}

/// The blocks that hold words and no other blocks. A comment tells an agent nothing, and is not one.
pub(crate) fn text_blocks(markdown: &Markdown) -> impl Iterator<Item = (BlockKind, Range<usize>)> {
    let with_words = markdown.blocks().iter().filter(|block| {
        matches!(block.kind(), BlockKind::Heading | BlockKind::Paragraph)
            || block.is_code()
            || block.is_row()
    });
    with_words.map(|block| (block.kind(), block.span()))
}
