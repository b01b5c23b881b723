//! One index and its pointers.

use std::ops::Range;

use floppy_model::{Block, Document, Heading, Link, LinkKind, Memory, ROUTER_FILE, RelPath, lines};

/// A link in an index to a markdown file.
#[derive(Clone, Debug)]
pub struct Pointer<'a> {
    link: &'a Link,
    target: Option<RelPath>,
    line: Range<usize>,
    document: &'a Document,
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
        self.link.label(self.document.as_str())
    }

    /// The bytes after the link on its line, without the dash or colon that leads to them.
    pub fn hook_span(&self) -> Range<usize> {
        let rest = &self.document.as_str()[self.link.span().end.min(self.line.end)..self.line.end];
        let hook = rest.trim_start().strip_prefix(['—', '–', '-', ':']).unwrap_or(rest);
        self.line.end - hook.trim_start().len()..self.line.end
    }

    /// What it says of its note, as written.
    pub fn hook(&self) -> &'a str {
        self.document.as_str()[self.hook_span()].trim_end()
    }

    /// The bytes of its line and of the lines that continue it, with the last line end.
    ///
    /// Those are the indented lines up to a blank line outside code, or up to the next pointer line.
    pub fn item(&self) -> Range<usize> {
        let text = self.document.as_str();
        let markdown = self.document.markdown();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own_indent = indent(&text[self.line.clone()]);
        let mut end = self.document.text().whole_line(self.line.start).end;
        for line in text[end..].split_inclusive('\n') {
            let span = end..end + line.len();
            let continues = if line.trim().is_empty() {
                markdown.is_verbatim(span.start)
            } else {
                let is_pointer =
                    line.contains("](") && markdown.entry_on(text, span.clone()).is_some();
                indent(line) > own_indent && !is_pointer
            };
            if !continues {
                break;
            }
            end = span.end;
        }
        self.line.start..end
    }

    /// Whether it stands in a list item or a table row, and not in prose.
    pub fn is_entry(&self) -> bool {
        self.entry().is_some()
    }

    /// Whether it stands in a table row.
    pub fn is_in_table(&self) -> bool {
        self.entry().is_some_and(Block::is_row)
    }

    fn entry(&self) -> Option<&'a Block> {
        self.document.markdown().entry_on(self.document.as_str(), self.line())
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
                _ if link.is_in_frontmatter() || link.is_html() && link.is_embed() => return None,
                LinkKind::Markdown if link.names_markdown() => {
                    memory.resolver().named_path(document.path().dir(), link)
                }
                LinkKind::Wiki if memory.layout().is_plain() => {
                    Some(memory.linked_note(document.path(), link)?.path().clone())
                }
                _ => return None,
            };
            let line = document.text().line_span(link.span().start);
            Some(Pointer { link, target, line, document })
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

    /// The heading that names it: its first, if that is the only one of the top level.
    pub fn title(&self) -> Option<&'a Heading> {
        let (first, others) = self.document.outline().split_first()?;
        (first.level == 1 && others.iter().all(|heading| heading.level > 1)).then_some(first)
    }

    /// Every pointer, those in prose too.
    pub fn pointers(&self) -> &[Pointer<'a>] {
        &self.pointers
    }

    /// The first pointer of each list item or table row. These count against `pointers_max`.
    pub fn entries(&self) -> impl Iterator<Item = &Pointer<'a>> {
        let lines = self.pointers.chunk_by(|a, b| a.line == b.line);
        lines.map(|on_one_line| &on_one_line[0]).filter(|pointer| pointer.is_entry())
    }

    /// The entries that are the only pointer on their line, and so can move or go with it.
    pub fn sole_entries(&self) -> impl Iterator<Item = &Pointer<'a>> {
        let lines = self.pointers.chunk_by(|a, b| a.line == b.line);
        // A wikilink in a hook is an aside.
        let is_aside = |pointer: &Pointer| pointer.link.kind() == LinkKind::Wiki;
        lines
            .filter(move |line| line[0].is_entry() && line[1..].iter().all(is_aside))
            .map(|line| &line[0])
    }

    /// Whether most of its lines are pointers, so that it is a list and not a note with links.
    pub(crate) fn is_mostly_pointers(&self) -> bool {
        let start = self.document.body_start();
        let mut plain_lines = 0;
        let mut hash_lines = Vec::new();
        for (at, line) in lines(self.document.body()) {
            if line.trim_start().starts_with('#') {
                hash_lines.push(start + at..start + at + line.len());
            } else if !line.trim().is_empty() {
                plain_lines += 1;
            }
        }
        let is_most = |entries: usize, content: usize| {
            entries > 0 && entries * 2 >= content + usize::from(entries == 1)
        };
        // Every note of a plain folder is asked, and this spares most of them the parser.
        if !is_most(self.pointers.chunk_by(|a, b| a.line == b.line).count(), plain_lines) {
            return false;
        }
        hash_lines.retain(|line| !self.document.markdown().is_heading_line(line.clone()));
        is_most(self.entries().count(), plain_lines + hash_lines.len())
    }
}

#[cfg(test)]
mod tests {
    use floppy_model::{Layout, Memory};

    use super::Index;

    /// The text that would move or go with each entry of an index.
    fn items(text: &str) -> Vec<String> {
        let memory = Memory::from_texts(Layout::plain(), [("MEMORY.md", text)]).unwrap();
        let index = Index::new(&memory, memory.document("MEMORY.md").unwrap());
        index.entries().map(|entry| text[entry.item()].to_owned()).collect()
    }

    #[test]
    fn an_entry_is_a_list_item_or_a_table_row() {
        assert_eq!(items("-\t[A](a.md)\n"), ["-\t[A](a.md)\n"]);
        assert_eq!(items("| [A](a.md) | x |\n"), ["| [A](a.md) | x |\n"]);
        assert_eq!(
            items("Note | Why\n--|--\n[A](a.md) | x\nSee [B](b.md).\n"),
            ["[A](a.md) | x\n"]
        );
        for prose in
            ["In the year\n2024. [A](a.md) came.\n", "---\nrelated:\n- \"[A](a.md)\"\n---\n"]
        {
            assert_eq!(items(prose), [""; 0], "{prose}");
        }
    }

    #[test]
    fn an_item_takes_its_code_whole_and_leaves_prose() {
        let item = "- [A](a.md)\n  ```\n  one\n\n  - [x](y.md)\n  ```\n";
        assert_eq!(items(&format!("{item}\n  More.\n")), [item]);
        assert_eq!(items("- [A](a.md)\nProse.\n"), ["- [A](a.md)\n"]);
    }
}
