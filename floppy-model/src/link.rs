//! Links, and where they stand in a file.

use std::ops::Range;

use memchr::memmem;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::path::without_md;
use crate::{Frontmatter, RelPath};

/// How a link is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// `[[slug]]`, `[[slug|alias]]` or `[[slug#heading]]`, also with escaped brackets.
    Wiki,
    /// `[text](path)` to a local file.
    Markdown,
    /// A note named in frontmatter, as in `superseded_by: slug`.
    Relation,
}

/// A reference to another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    kind: LinkKind,
    target: String,
    span: Range<usize>,
    target_span: Range<usize>,
    /// Boxed, since few links have one and a file may hold very many links.
    fragment: Option<Box<Fragment>>,
    is_embed: bool,
    is_html: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fragment {
    text: String,
    span: Range<usize>,
}

const RELATIONS: [&str; 5] = ["superseded_by", "supersedes", "relates_to", "related", "links"];
/// No file name is longer, and the bound keeps a run of `[[` linear.
const WIKILINK_BYTES_MAX: usize = 600;

impl Link {
    fn new(kind: LinkKind, target: String, span: Range<usize>, target_span: Range<usize>) -> Self {
        Self { kind, target, span, target_span, fragment: None, is_embed: false, is_html: false }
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

    /// How it is written.
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// What it names, decoded, and without an alias or a heading.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The bytes of the whole link.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The bytes of the target alone.
    pub fn target_span(&self) -> Range<usize> {
        self.target_span.clone()
    }

    /// The words that a reader sees, as they are written in `text`, the file that it was read from.
    pub fn label<'t>(&self, text: &'t str) -> &'t str {
        let part = |range: Range<usize>| text.get(range).unwrap_or_default();
        let (before, after) = (
            part(self.span.start..self.target_span.start),
            part(self.target_span.end..self.span.end),
        );
        let label = match self.kind {
            LinkKind::Markdown => {
                before.split_once('[').and_then(|(_, rest)| Some(rest.rsplit_once(']')?.0))
            }
            _ => after.split_once('|').map(|(_, alias)| alias.trim_end_matches([']', '\\'])),
        };
        label.unwrap_or(part(self.target_span()))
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
        // Letters of every script stay readable; only ASCII can be syntax.
        let encode = |c: char| match c.to_string() {
            text if c.is_ascii() => utf8_percent_encode(&text, SYNTAX).to_string(),
            text => text,
        };
        path.chars().map(encode).collect()
    }
}

/// Every link in a file, in order.
pub(crate) fn scan(text: &str, frontmatter: Option<&Frontmatter>) -> Vec<Link> {
    let body_start = frontmatter.map_or(0, |frontmatter| frontmatter.span().end);
    let mut links = wikilinks(text, body_start..text.len());
    if needs_parser(text, body_start, &links) {
        let (markdown, code) = parse_markdown(text, body_start);
        links.retain(|link| {
            let next = code.partition_point(|range| range.end <= link.span.start);
            code.get(next).is_none_or(|range| range.start > link.span.start)
        });
        links.extend(markdown);
    }
    for field in frontmatter.map_or(&[][..], Frontmatter::fields) {
        let bracketed =
            if field.key() == "metadata" { Vec::new() } else { wikilinks(text, field.span()) };
        if bracketed.is_empty() && RELATIONS.contains(&field.key()) {
            links.extend(
                field.items().into_iter().filter_map(|(item, span)| relation(text, item, span)),
            );
        }
        links.extend(bracketed.into_iter().map(|link| Link { kind: LinkKind::Relation, ..link }));
    }
    links.sort_by_key(|link| link.span.start);
    links
}

/// Whether the body may hold a markdown link, or a wikilink may lie in code.
///
/// Most notes have neither, and parsing is the largest cost of loading one.
fn needs_parser(text: &str, body_start: usize, wikilinks: &[Link]) -> bool {
    let body = &text[body_start..];
    let mut closers = memchr::memchr_iter(b']', body.as_bytes());
    if closers.any(|at| matches!(body.as_bytes().get(at + 1), Some(b'(' | b':'))) {
        return true;
    }
    let Some(last) = wikilinks.last() else { return false };
    let before = &text[body_start..last.span.start];
    let may_be_in_span = |link: &Link| {
        let before = &text[body_start..link.span.start];
        memchr::memrchr(b'`', before.as_bytes())
            .is_some_and(|tick| memmem::find(&before.as_bytes()[tick..], b"\n\n").is_none())
    };
    // Looking back from each of many links would be quadratic.
    let is_crowded = wikilinks.len() > 16;
    is_crowded && before.contains('`')
        || ["```", "~~~", "    ", "\t", "<!--"].iter().any(|opener| before.contains(opener))
        || !is_crowded && wikilinks.iter().any(may_be_in_span)
}

/// The local markdown links, and the ranges that are code or comments.
fn parse_markdown(text: &str, body_start: usize) -> (Vec<Link>, Vec<Range<usize>>) {
    let shift = |range: Range<usize>| range.start + body_start..range.end + body_start;
    let parser = Parser::new_ext(&text[body_start..], Options::ENABLE_FOOTNOTES);
    let definitions = parser.reference_definitions().iter().filter_map(|(_, definition)| {
        let span = shift(definition.span.clone());
        let from = span.start + text[span.clone()].find("]:")? + 2;
        markdown_link(text, &definition.dest, span, from)
    });
    let mut links: Vec<Link> = definitions.collect();
    let mut code = Vec::new();
    for (event, range) in parser.into_offset_iter() {
        let span = shift(range);
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => code.push(span),
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock)
                if text[span.clone()].starts_with("<!--") =>
            {
                code.push(span);
            }
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
            ) => {
                let from = text[span.clone()].rfind("](").map(|at| span.start + at + 2);
                links.extend(from.and_then(|from| markdown_link(text, &dest_url, span, from)));
            }
            _ => {}
        }
    }
    (links, code)
}

/// The link to `url`, whose destination is written from the offset `from`.
fn markdown_link(text: &str, url: &str, span: Range<usize>, from: usize) -> Option<Link> {
    let path = url.split(['#', '?']).next().unwrap_or_default();
    let has_scheme = path.split_once(':').is_some_and(|(scheme, _)| !scheme.contains('/'));
    let fragment = url.split_once('#').map(|(_, fragment)| fragment).unwrap_or_default();
    if path.is_empty() && fragment.is_empty() || has_scheme || path.starts_with("//") {
        return None;
    }
    let rest = text[from..span.end].trim_start();
    let raw = rest.strip_prefix('<').unwrap_or(rest);
    let start = span.end - raw.len();
    // Escapes make the written form longer than the parsed one.
    let escaped_len =
        || raw.find(['#', '?', '>', ' ']).unwrap_or(raw.strip_suffix(')').unwrap_or(raw).len());
    let len = if raw.starts_with(path) { path.len() } else { escaped_len() };
    let target = percent_decode_str(path).decode_utf8().map_or(path.to_owned(), Into::into);
    let mut link = Link::new(LinkKind::Markdown, target, span.clone(), start..start + len);
    link.is_embed = text[span.clone()].starts_with('!');
    if !fragment.is_empty()
        && let Some(at) = text[start..span.end].find(&format!("#{fragment}"))
    {
        let from = start + at + 1;
        let text = percent_decode_str(fragment).decode_utf8_lossy().into_owned();
        link.fragment = Some(Box::new(Fragment { text, span: from..from + fragment.len() }));
    }
    Some(link)
}

fn relation(text: &str, item: &str, span: Range<usize>) -> Option<Link> {
    let start = span.start + text[span.clone()].find(item)?;
    let target_span = start..start + item.len();
    Some(Link::new(LinkKind::Relation, item.to_owned(), span, target_span))
}

fn wikilinks(text: &str, range: Range<usize>) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    for at in memchr::memchr_iter(b'[', &text.as_bytes()[range.clone()]) {
        let at = range.start + at;
        if links.last().is_none_or(|last| last.span.end <= at) {
            links.extend(wikilink_at(&text[..range.end], at));
        }
    }
    links
}

fn wikilink_at(text: &str, at: usize) -> Option<Link> {
    // Formatters escape the brackets of a syntax that they do not know.
    let escaped = text[..at].ends_with('\\');
    let (open, close) = match (escaped, text[at..].starts_with("[[")) {
        (false, true) => ("[[", "]]"),
        (true, true) => ("[[", "]\\]"),
        (true, false) => ("[\\[", "\\]\\]"),
        (false, false) => return None,
    };
    let rest = text[at..].strip_prefix(open)?;
    let stop = rest.bytes().take(WIKILINK_BYTES_MAX).position(|byte| b"[]\n".contains(&byte))?;
    let len = stop.checked_sub(usize::from(close.starts_with('\\')))?;
    let inner = rest.get(..len).filter(|_| rest[len..].starts_with(close))?;
    let raw = inner.split(['|', '#']).next()?.trim_end_matches('\\').trim_end();
    // `[[ -f x ]]` and `[[:digit:]]` are shell, and `[[1]](url)` is a markdown link.
    let is_label = rest[len + close.len()..].starts_with("(http");
    let destination = inner.split('|').next()?.trim_end_matches('\\').trim_end();
    let fragment = destination.split_once('#').map(|(_, fragment)| fragment).unwrap_or_default();
    if raw.is_empty() && fragment.is_empty() || raw.starts_with([' ', '\t', ':']) || is_label {
        return None;
    }
    let from = at + open.len();
    let start = at - usize::from(escaped);
    let is_embed = text[..start].ends_with('!');
    let span = start - usize::from(is_embed)..from + len + close.len();
    let mut link = Link::new(LinkKind::Wiki, raw.replace('\\', ""), span, from..from + raw.len());
    link.is_embed = is_embed;
    if !fragment.is_empty() {
        let end = from + destination.len();
        let span = end - fragment.len()..end;
        link.fragment = Some(Box::new(Fragment { text: fragment.replace('\\', ""), span }));
    }
    Some(link)
}
