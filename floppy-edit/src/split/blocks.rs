//! An index as the pieces that can move one by one.

use std::collections::BTreeMap;

use floppy_index::{Index, Pointer};
use floppy_model::{BlockKind, Document, Memory, Note, lines};

use crate::StandingRule;
use crate::rules::{headings_at, rule_of, states_a_rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// Frontmatter or the index's title, which never moves.
    Header,
    Heading,
    /// A paragraph, a list item, a table or a code block, with no pointer line in it.
    Prose,
    /// A pointer line that moves first.
    Pointer,
    /// A pointer line that moves late: it states a rule, or its note was raised from below.
    Pinned,
    /// Prose that states rules, which moves last.
    Rule,
    /// A pointer line to another index.
    Branch,
}

#[derive(Clone, Debug)]
pub(super) struct Block<'a> {
    pub(super) kind: Kind,
    pub(super) start: usize,
    pub(super) text: &'a str,
    /// A heading's words or a pointer's title.
    pub(super) title: String,
    pub(super) note: Option<&'a Note>,
    /// The rule that it states, if it is such a pointer.
    pub(super) rule: Option<StandingRule>,
    /// The folder that it leads to, if it is a pointer to an index.
    pub(super) branch: Option<String>,
    is_pointer: bool,
    /// A heading's level, and 0 for any other block.
    pub(super) level: usize,
    /// Whether it starts with a list item.
    pub(super) is_item: bool,
}

impl Block<'_> {
    pub(super) fn is_pointer(&self) -> bool {
        self.is_pointer
    }

    /// Whether it keeps the headings above it in use.
    pub(super) fn is_content(&self) -> bool {
        !matches!(self.kind, Kind::Blank | Kind::Heading)
    }
}

/// Blocks that together are the whole text.
pub(super) fn read<'a>(memory: &'a Memory, index: &Index<'a>) -> Vec<Block<'a>> {
    let document = index.document();
    let text = document.as_str();
    let headings: BTreeMap<usize, _> =
        document.outline().iter().map(|heading| (heading.section.start, heading)).collect();
    let entries: BTreeMap<usize, _> =
        index.entries().map(|entry| (entry.line().start, entry)).collect();
    let header_end = document.header().end();
    let mut blocks = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let line = document.text().whole_line(start);
        let mut block = Block {
            kind: Kind::Blank,
            start,
            text: "",
            rule: None,
            branch: None,
            is_pointer: false,
            title: String::new(),
            note: None,
            level: 0,
            is_item: opens_item(document, start),
        };
        let mut end = line.end;
        if start < header_end {
            block.kind = Kind::Header;
            end = header_end;
        } else if let Some(heading) = headings.get(&start) {
            block.kind = if index.title() == Some(heading) { Kind::Header } else { Kind::Heading };
            block.title = heading.title.clone();
            block.level = heading.level;
            end = heading.content_start;
        } else if let Some(entry) = entries.get(&start) {
            block.title = entry.title().to_owned();
            block.note = entry.target().and_then(|target| memory.note(target.as_str()));
            block.is_pointer = true;
            block.rule = block.note.and_then(|note| rule_of(index, entry, note));
            block.kind = if block.rule.is_some() {
                Kind::Pinned
            } else {
                pointer_kind(memory, index, entry)
            };
            let dir = entry.target().map(|target| target.dir().to_owned());
            block.branch =
                dir.filter(|dir| block.kind == Kind::Branch && dir != index.path().dir());
            end = entry.item().end;
        } else if !text[line].trim().is_empty() {
            block.kind = Kind::Prose;
            end = prose_end(document, start, |at| {
                headings.contains_key(&at) || entries.contains_key(&at)
            });
        }
        block.text = &text[start..end];
        blocks.push(block);
        start = end;
    }
    if index.is_router() {
        mark_rules(document, &mut blocks);
    }
    blocks
}

/// A rule may need the lines around it, so all the prose of its section is taken for rules.
fn mark_rules(document: &Document, blocks: &mut [Block]) {
    for section in blocks.chunk_by_mut(|_, next| next.kind != Kind::Heading) {
        let headings = headings_at(document, section[0].start);
        let prose = || section.iter().filter(|block| block.kind == Kind::Prose);
        if prose().any(|block| states_a_rule(block.text, &headings, None)) {
            for block in section.iter_mut().filter(|block| block.kind == Kind::Prose) {
                block.kind = Kind::Rule;
            }
        }
    }
}

fn pointer_kind(memory: &Memory, index: &Index, entry: &Pointer) -> Kind {
    let Some(target) = entry.target() else { return Kind::Pointer };
    let Some(note) = memory.note(target.as_str()) else {
        let leads_to_index = memory.document(target.as_str()).is_some();
        return if leads_to_index { Kind::Branch } else { Kind::Pointer };
    };
    let is_raised = !memory.layout().is_plain() && note.path().dir() != index.path().dir();
    if is_raised { Kind::Pinned } else { Kind::Pointer }
}

fn opens_item(document: &Document, line_start: usize) -> bool {
    let line = document.text().whole_line(line_start);
    let entry = document.markdown().entry_on(document.as_str(), line);
    entry.is_some_and(|entry| entry.kind() == BlockKind::Item)
}

/// Prose runs to the next blank line or bullet. Code, comments and numbered steps stay whole.
fn prose_end(document: &Document, start: usize, starts_block: impl Fn(usize) -> bool) -> usize {
    for (at, line) in lines(&document.as_str()[start..]).skip(1) {
        let at = start + at;
        let is_gap = line.trim().is_empty() && !document.markdown().is_verbatim(at);
        let is_inner_or_numbered =
            line.starts_with(|c: char| c.is_whitespace() || c.is_ascii_digit());
        if starts_block(at) || is_gap || opens_item(document, at) && !is_inner_or_numbered {
            return at;
        }
    }
    document.as_str().len()
}
