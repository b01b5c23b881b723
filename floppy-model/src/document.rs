//! A parsed text file of a memory.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::markdown::{Links, links_without_parser, may_exceed_limits};
use crate::{Block, Frontmatter, Header, Heading, Link, Markdown, RelPath, Text, fingerprint};

/// A text file with its frontmatter and links: a note, an index or a status file.
///
/// Only the frontmatter is read at once. Links and blocks are found on first use, and kept.
#[derive(Clone, Debug)]
pub struct Document {
    path: RelPath,
    text: Text,
    header: Header,
    size: usize,
    /// Holds `None` if finding the links takes the parser, so that they are in `markdown`.
    simple_links: OnceLock<Option<Links>>,
    markdown: OnceLock<Arc<Markdown>>,
}

impl Document {
    /// Parses any text. Only a markdown file has frontmatter, links and blocks.
    pub fn parse(path: RelPath, text: Text) -> Self {
        let header = if path.is_markdown() { Header::parse(text.as_str()) } else { Header::Absent };
        Self {
            size: text.size(),
            path,
            text,
            header,
            simple_links: OnceLock::new(),
            markdown: OnceLock::new(),
        }
    }

    /// Its path in the memory.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// Its whole text, with its encoding.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Its whole text.
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    /// Its [`size`](crate::size) in characters.
    pub fn size(&self) -> usize {
        self.size
    }

    /// A short name for exactly this content.
    pub fn rev(&self) -> String {
        fingerprint(self.as_str().as_bytes())
    }

    /// What its top holds.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its frontmatter, if it has any.
    pub fn frontmatter(&self) -> Option<&Frontmatter> {
        self.header.frontmatter()
    }

    /// The offset of the first line after the frontmatter that is not blank.
    pub fn body_start(&self) -> usize {
        let start = self.header.end();
        let rest = &self.as_str()[start..];
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        start + blank.rfind('\n').map_or(0, |at| at + 1)
    }

    /// Its text from [`Document::body_start`].
    pub fn body(&self) -> &str {
        &self.as_str()[self.body_start()..]
    }

    /// Its links to other files, outside code and comments, in order.
    pub fn links(&self) -> &[Link] {
        match self.simple_links() {
            Some(links) => &links.to_files,
            None => self.markdown().links(),
        }
    }

    /// Its links to its own headings and blocks, such as `[x](#setup)` and `[[#Setup]]`.
    ///
    /// Each has an empty [target](Link::target) and a [fragment](Link::fragment).
    pub fn anchor_links(&self) -> &[Link] {
        match self.simple_links() {
            Some(links) => &links.to_anchors,
            None => self.markdown().anchor_links(),
        }
    }

    /// The structure of its body. Offsets count from the start of the file.
    pub fn markdown(&self) -> &Markdown {
        self.markdown
            .get_or_init(|| Arc::new(Markdown::after_header(self.markdown_text(), &self.header)))
    }

    /// The [blocks](Markdown::blocks) of its body.
    pub fn blocks(&self) -> &[Block] {
        self.markdown().blocks()
    }

    /// Its [outline](Markdown::outline).
    pub fn outline(&self) -> &[Heading] {
        self.markdown().outline()
    }

    /// The parts that were [too dense to parse](Markdown::unparsed).
    ///
    /// A file of ordinary size has none, and is not parsed to find that out.
    pub fn unparsed(&self) -> &[Range<usize>] {
        if may_exceed_limits(self.markdown_text()) { self.markdown().unparsed() } else { &[] }
    }

    fn simple_links(&self) -> Option<&Links> {
        let find = || links_without_parser(self.markdown_text(), &self.header);
        self.simple_links.get_or_init(find).as_ref()
    }

    fn markdown_text(&self) -> &str {
        if self.path.is_markdown() { self.as_str() } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::Document;
    use crate::RelPath;

    fn links_take_the_parser(text: &str) -> bool {
        let document = Document::parse(RelPath::fixed("a.md"), text.into());
        assert!(document.simple_links.get().is_none());
        document.links();
        assert!(document.unparsed().is_empty());
        document.markdown.get().is_some()
    }

    #[test]
    fn an_ordinary_note_never_meets_the_parser() {
        let note = "---\nname: a\n---\n\n**Why:** `Vec<u8>` is a | b.\n\nSee [[b]] and [[c]].\n";
        assert!(!links_take_the_parser(note));
        assert!(!links_take_the_parser(&note.replace('\n', "\r\n")));
        assert!(links_take_the_parser("See [b](b.md)."));
    }
}
