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
            Some(Pointer { link, target, listed: is_entry(&document.as_str()[line.clone()]), line })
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
