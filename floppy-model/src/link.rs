//! Links, and where they stand in a file.

use std::ops::Range;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::RelPath;
use crate::path::without_md;

/// How a link is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// `[[slug]]`, `[[slug|alias]]` or `[[slug#heading]]`, also with escaped brackets.
    Wiki,
    /// The path of a local file: `[text](path)` in the body or in frontmatter, a reference
    /// definition, or an [HTML](Link::is_html) attribute.
    Markdown,
    /// A note named in frontmatter, as in `superseded_by: slug`.
    Relation,
}

/// A reference to another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub(crate) kind: LinkKind,
    pub(crate) target: Box<str>,
    pub(crate) span: Range<usize>,
    pub(crate) target_span: Range<usize>,
    pub(crate) label_span: Range<usize>,
    /// Boxed, since few links have one and a file may hold very many links.
    pub(crate) fragment: Option<Box<Fragment>>,
    pub(crate) is_embed: bool,
    pub(crate) is_html: bool,
    pub(crate) is_in_frontmatter: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fragment {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
}

impl Link {
    /// A link that is nothing but its target.
    pub(crate) fn bare(kind: LinkKind, target: &str, target_span: Range<usize>) -> Self {
        Self {
            kind,
            target: target.into(),
            span: target_span.clone(),
            label_span: target_span.clone(),
            target_span,
            fragment: None,
            is_embed: false,
            is_html: false,
            is_in_frontmatter: false,
        }
    }

    /// How it is written.
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// What it names, decoded, and without an alias or a heading.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The bytes of the whole link. For `<a href>` they run through the `</a>`.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The bytes of the target alone.
    pub fn target_span(&self) -> Range<usize> {
        self.target_span.clone()
    }

    /// What follows the first `#`, decoded: a heading, or a block as in `^intro`. Never empty.
    pub fn fragment(&self) -> Option<&str> {
        Some(&self.fragment.as_ref()?.text)
    }

    /// The bytes of the [fragment](Link::fragment), without the `#`.
    pub fn fragment_span(&self) -> Option<Range<usize>> {
        Some(self.fragment.as_ref()?.span.clone())
    }

    /// Whether the file is shown in place, as by `![[plan.png]]`, `![](plan.png)` or `<img>`.
    ///
    /// The [span](Link::span) of an embed includes its `!`.
    pub fn is_embed(&self) -> bool {
        self.is_embed
    }

    /// Whether it is an attribute of an HTML tag. Its kind is then [`LinkKind::Markdown`].
    pub fn is_html(&self) -> bool {
        self.is_html
    }

    /// Whether it stands in a value of the frontmatter.
    pub fn is_in_frontmatter(&self) -> bool {
        self.is_in_frontmatter
    }

    /// The words that a reader sees, as they are written in `text`, the file that it was read from.
    ///
    /// A link with no words of its own, such as `[[slug]]` or `<img src="a.png">`, gives its target.
    pub fn label<'t>(&self, text: &'t str) -> &'t str {
        text.get(self.label_span.clone()).unwrap_or_default()
    }

    /// Whether the target ends in `.md`.
    pub fn names_markdown(&self) -> bool {
        without_md(&self.target).len() != self.target.len()
    }

    /// The target as a path, for a link in the file `from`. `None` if it leaves the memory.
    pub fn path_from(&self, from: &RelPath) -> Option<RelPath> {
        RelPath::resolve(from.dir(), &self.target)
    }

    /// A relative path as it is written between a markdown link's parentheses.
    pub fn destination(path: &str) -> String {
        const SYNTAX: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'(')
            .add(b')')
            .add(b'<')
            .add(b'>')
            .add(b'#')
            .add(b'%')
            .add(b'\\')
            .add(b':')
            .add(b'?')
            .add(b'&')
            .add(b'[')
            .add(b']');
        let mut written = String::with_capacity(path.len());
        for c in path.chars() {
            // Letters of every script stay readable; only ASCII can be syntax.
            if c.is_ascii() {
                written.extend(utf8_percent_encode(c.encode_utf8(&mut [0]), SYNTAX));
            } else {
                written.push(c);
            }
        }
        written
    }

    /// A path as it must be written in place of this link's [target](Link::target_span).
    ///
    /// This is its [destination](Link::destination), and also safe inside the quotes and lists
    /// of HTML and frontmatter.
    pub fn written_path(&self, path: &str) -> String {
        let written = Self::destination(path);
        if self.is_html || self.is_in_frontmatter {
            return written.replace('"', "%22").replace('\'', "%27").replace(',', "%2C");
        }
        written
    }
}
