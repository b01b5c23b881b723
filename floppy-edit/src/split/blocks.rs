//! An index as the pieces that can move one by one.

use std::collections::BTreeMap;

use floppy_index::Index;
use floppy_model::{Memory, Note, NoteType, outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// Frontmatter, which never moves.
    Header,
    Heading,
    /// A paragraph, a list item, a table or a code block, with no pointer line in it.
    Prose,
    /// A pointer line that moves first.
    Pointer,
    /// A pointer line that moves last: what the user said, or a note that was raised from below.
    Pinned,
    /// A pointer line to another index.
    Branch,
}

#[derive(Clone, Debug)]
pub(super) struct Block<'a> {
    pub(super) kind: Kind,
    pub(super) start: usize,
    pub(super) text: &'a str,
    /// How many headings stand before it, itself included.
    pub(super) section: usize,
    /// A heading's words or a pointer's title.
    pub(super) title: String,
    pub(super) note: Option<&'a Note>,
}

impl Block<'_> {
    pub(super) fn is_pointer(&self) -> bool {
        matches!(self.kind, Kind::Pointer | Kind::Pinned | Kind::Branch)
    }
}

/// Blocks that together are the whole text.
pub(super) fn read<'a>(memory: &'a Memory, index: &Index<'a>) -> Vec<Block<'a>> {
    let (document, text) = (index.document(), index.document().as_str());
    let headings: BTreeMap<usize, _> =
        outline(text).into_iter().map(|heading| (heading.section.start, heading)).collect();
    let entries: BTreeMap<usize, _> =
        index.entries().map(|entry| (entry.line().start, entry)).collect();
    let header_end = document.frontmatter().map_or(0, |frontmatter| frontmatter.span().end);
    let (mut blocks, mut start, mut section) = (Vec::new(), 0, 0);
    while start < text.len() {
        let line = document.text().whole_line(start);
        let (mut title, mut note) = (String::new(), None);
        let (kind, end) = if start < header_end {
            (Kind::Header, header_end)
        } else if let Some(heading) = headings.get(&start) {
            (section, title) = (section + 1, heading.title.clone());
            (Kind::Heading, heading.content_start)
        } else if let Some(entry) = entries.get(&start) {
            (title, note) = (
                entry.title().to_owned(),
                entry.target().and_then(|target| memory.note(target.as_str())),
            );
            let is_raised = |note: &Note| {
                !memory.layout().is_plain() && note.path().dir() != index.path().dir()
            };
            let is_personal = |note: &Note| {
                index.is_router()
                    && matches!(note.note_type(), Some(NoteType::User | NoteType::Feedback))
            };
            let kind = match note {
                Some(note) if is_raised(note) || is_personal(note) => Kind::Pinned,
                None if entry
                    .target()
                    .is_some_and(|target| memory.document(target.as_str()).is_some()) =>
                {
                    Kind::Branch
                }
                _ => Kind::Pointer,
            };
            (kind, entry.item().end)
        } else if text[line.clone()].trim().is_empty() {
            (Kind::Blank, line.end)
        } else {
            (
                Kind::Prose,
                prose_end(text, start, |at| {
                    headings.contains_key(&at) || entries.contains_key(&at)
                }),
            )
        };
        let end = end.max(line.end);
        blocks.push(Block { kind, start, text: &text[start..end], section, title, note });
        start = end;
    }
    blocks
}

fn prose_end(text: &str, start: usize, starts_block: impl Fn(usize) -> bool) -> usize {
    let mut in_fence = false;
    for (at, line) in floppy_model::lines(&text[start..]) {
        let is_next = line.trim().is_empty() || line.starts_with("- ") || line.starts_with("* ");
        if at > 0 && (starts_block(start + at) || is_next && !in_fence) {
            return start + at;
        }
        in_fence ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    }
    text.len()
}
