//! A parsed text file of a memory.

use crate::{Frontmatter, Header, Link, RelPath, Text, fingerprint, link};

/// A text file with its frontmatter and links: a note, an index or a status file.
#[derive(Clone, Debug)]
pub struct Document {
    path: RelPath,
    text: Text,
    header: Header,
    links: Vec<Link>,
    anchor_links: Vec<Link>,
    size: usize,
}

impl Document {
    /// Parses any text. Only a markdown file has frontmatter and links.
    pub fn parse(path: RelPath, text: Text) -> Self {
        let mut document = Self {
            size: text.size(),
            path,
            text,
            header: Header::Absent,
            links: Vec::new(),
            anchor_links: Vec::new(),
        };
        if document.path.is_markdown() {
            document.header = Header::parse(document.as_str());
            for link in link::scan(document.as_str(), document.frontmatter()) {
                if link.target().is_empty() {
                    document.anchor_links.push(link);
                } else {
                    document.links.push(link);
                }
            }
        }
        document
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
        match &self.header {
            Header::Present(frontmatter) => Some(frontmatter),
            _ => None,
        }
    }

    /// The offset of the first line after the frontmatter that is not blank.
    pub fn body_start(&self) -> usize {
        let start = self.frontmatter().map_or(0, |frontmatter| frontmatter.span().end);
        let rest = &self.as_str()[start..];
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        start + blank.rfind('\n').map_or(0, |at| at + 1)
    }

    /// Its text from [`Document::body_start`].
    pub fn body(&self) -> &str {
        &self.as_str()[self.body_start()..]
    }

    /// Its links outside code, in order.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Its links to its own headings and blocks, such as `[x](#setup)` and `[[#Setup]]`.
    ///
    /// Each has an empty [target](Link::target) and a [fragment](Link::fragment).
    pub fn anchor_links(&self) -> &[Link] {
        &self.anchor_links
    }
}
