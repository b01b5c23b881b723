//! One index and its pointers.

use std::ops::Range;

use floppy_model::{Document, Link, LinkKind, Memory, ROUTER_FILE, RelPath};

/// A link in an index to a markdown file.
#[derive(Clone, Debug)]
pub struct Pointer<'a> {
    link: &'a Link,
    target: Option<RelPath>,
    line: Range<usize>,
    listed: bool,
    text: &'a str,
}

impl<'a> Pointer<'a> {
    /// The link.
    pub fn link(&self) -> &'a Link {
        self.link
    }

    /// The path that it names, whether or not a file is there. `None` if it leaves the memory.
    pub fn target(&self) -> Option<&RelPath> {
        self.target.as_ref()
    }

    /// The bytes of its line, without the line end.
    pub fn line(&self) -> Range<usize> {
        self.line.clone()
    }

    /// Its link's text, as written.
    pub fn title(&self) -> &'a str {
        self.link.label(self.text)
    }

    /// The bytes after the link on its line, without the dash or colon that leads to them.
    pub fn hook_span(&self) -> Range<usize> {
        let rest = &self.text[self.link.span().end.min(self.line.end)..self.line.end];
        let hook = rest.trim_start().strip_prefix(['—', '–', '-', ':']).unwrap_or(rest);
        self.line.end - hook.trim_start().len()..self.line.end
    }

    /// What it says of its note, as written.
    pub fn hook(&self) -> &'a str {
        self.text[self.hook_span()].trim_end()
    }

    /// The bytes of its line and of the lines that continue it, with the last line end.
    pub fn item(&self) -> Range<usize> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines = self.text[self.line.start..].split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let continues = |line: &&str| {
            let is_pointer = is_entry(line) && line.contains("](");
            indent(line) > indent(first) && !line.trim().is_empty() && !is_pointer
        };
        let more: usize = lines.take_while(continues).map(str::len).sum();
        self.line.start..self.line.start + first.len() + more
    }

    /// Whether it stands in a list item or a table row, and not in prose.
    pub fn is_entry(&self) -> bool {
        self.listed
    }
}

/// A file that routes a reader to notes.
#[derive(Clone, Debug)]
pub struct Index<'a> {
    document: &'a Document,
    pointers: Vec<Pointer<'a>>,
}

impl<'a> Index<'a> {
    /// Reads the pointers of `document`. In a plain folder a wikilink that resolves is one too.
    pub fn new(memory: &Memory, document: &'a Document) -> Self {
        let pointer = |link: &'a Link| {
            let target = match link.kind() {
                LinkKind::Markdown if link.names_markdown() => link.path_from(document.path()),
                LinkKind::Wiki if memory.layout().is_plain() => {
                    Some(memory.linked_note(document.path(), link)?.path().clone())
                }
                _ => return None,
            };
            let line = document.text().line_span(link.span().start);
            let text = document.as_str();
            Some(Pointer { link, target, listed: is_entry(&text[line.clone()]), line, text })
        };
        Self { document, pointers: document.links().iter().filter_map(pointer).collect() }
    }

    /// The file.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// Its path.
    pub fn path(&self) -> &'a RelPath {
        self.document.path()
    }

    /// Whether it is a `MEMORY.md`, which a host loads by itself.
    pub fn is_router(&self) -> bool {
        self.path().file_name() == ROUTER_FILE
    }

    /// Every pointer, those in prose too.
    pub fn pointers(&self) -> &[Pointer<'a>] {
        &self.pointers
    }

    /// The first pointer of each list item or table row. These count against `pointers_max`.
    pub fn entries(&self) -> impl Iterator<Item = &Pointer<'a>> {
        let lines = self.pointers.chunk_by(|a, b| a.line == b.line);
        lines.map(|on_one_line| &on_one_line[0]).filter(|pointer| pointer.listed)
    }

    /// The entries that are the only pointer on their line, and so can move or go with it.
    pub fn sole_entries(&self) -> impl Iterator<Item = &Pointer<'a>> {
        let lines = self.pointers.chunk_by(|a, b| a.line == b.line);
        // A wikilink in a hook is an aside.
        let is_aside = |pointer: &Pointer| pointer.link.kind() == LinkKind::Wiki;
        lines
            .filter(move |line| line[0].listed && line[1..].iter().all(is_aside))
            .map(|line| &line[0])
    }

    /// Whether most of its lines are pointers, so that it is a list and not a note with links.
    pub(crate) fn is_mostly_pointers(&self) -> bool {
        let lines = self.document.body().lines().map(str::trim);
        let content = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).count();
        let entries = self.entries().count();
        entries > 0 && entries * 2 >= content + usize::from(entries == 1)
    }
}

/// Whether a line is a list item or a table row.
pub(crate) fn is_entry(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] =
        if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ ", "|"] };
    markers.iter().any(|marker| after_number.starts_with(marker))
}
