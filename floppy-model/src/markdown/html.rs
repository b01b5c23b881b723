//! Links, ids and comments in raw HTML.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::destination::to_local_file;
use super::source::trimmed;
use crate::Link;
use crate::limits::BLOCK_ELEMENTS;

/// Each element that names a file, with the attributes that do so.
const LINKING: [(&str, &[&str]); 10] = [
    ("a", &["href"]),
    ("area", &["href"]),
    ("audio", &["src"]),
    ("embed", &["src"]),
    ("iframe", &["src"]),
    ("img", &["src", "srcset"]),
    ("object", &["data"]),
    ("source", &["src", "srcset"]),
    ("track", &["src"]),
    ("video", &["src", "poster"]),
];

/// What the HTML of one block holds.
#[derive(Default)]
pub(super) struct Html {
    pub(super) links: Vec<Link>,
    pub(super) ids: Vec<String>,
    pub(super) comments: Vec<Range<usize>>,
    pub(super) unparsed: Vec<Range<usize>>,
}

/// Whether `text` has the start of a tag that may name a file. It does not know code from prose.
pub(super) fn may_hold_link(text: &str) -> bool {
    memchr::memchr_iter(b'<', text.as_bytes()).any(|at| {
        let rest = &text.as_bytes()[at + 1..];
        LINKING.iter().any(|(element, _)| {
            let is_followed =
                rest.get(element.len()).is_some_and(|next| !next.is_ascii_alphanumeric());
            is_followed && rest[..element.len()].eq_ignore_ascii_case(element.as_bytes())
        })
    })
}

/// Reads the `parts` of one block. An `<a>` may open in one of them and close in a later one.
pub(super) fn read(text: &str, parts: &[Range<usize>]) -> Html {
    let mut reader = Reader { text, found: Html::default(), tag: Tag::default(), open_link: None };
    for part in parts {
        let on_event = |event: CallbackEvent<'_>, span: Span<usize>| -> Option<Infallible> {
            let start = text.floor_char_boundary(part.end.min(part.start + span.start));
            let end = text.ceil_char_boundary(part.end.min(part.start + span.end));
            reader.take(event, start..end.max(start), part.end);
            None
        };
        let mut emitter = CallbackEmitter::new(on_event);
        // What a `<script>` or `<textarea>` holds is then text, and not tags.
        emitter.naively_switch_states(true);
        let Ok(()) = Tokenizer::new_with_emitter(&text[part.clone()], emitter).finish();
    }
    reader.found
}

struct Reader<'t> {
    text: &'t str,
    found: Html,
    tag: Tag,
    /// The place in `found.links` of an `<a href>` that waits for its `</a>`.
    open_link: Option<usize>,
}

/// The start tag that is being read.
#[derive(Default)]
struct Tag {
    name: String,
    start: usize,
    attribute: String,
    attribute_end: usize,
    alt: Option<Range<usize>>,
    links: Vec<Link>,
}

impl Reader<'_> {
    fn take(&mut self, event: CallbackEvent<'_>, span: Range<usize>, part_end: usize) {
        let as_text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag = Tag { name: as_text(name), start: span.start, ..Tag::default() };
            }
            CallbackEvent::AttributeName { name } => {
                self.tag.attribute = as_text(name);
                self.tag.attribute_end = span.end;
            }
            CallbackEvent::AttributeValue { value } => {
                if let Some(written) = written_value(self.text, self.tag.attribute_end..part_end) {
                    self.take_attribute(as_text(value).trim_ascii(), written);
                }
            }
            CallbackEvent::CloseStartTag { .. } => self.close_start_tag(span.end),
            CallbackEvent::EndTag { name: b"a" } => {
                if let Some(open) = self.open_link.take() {
                    let link = &mut self.found.links[open];
                    link.label_span = link.span.end..span.start.max(link.span.end);
                    link.span.end = span.end;
                }
            }
            // The tokenizer also calls `<?…>` and `<![CDATA[…]]>` comments.
            CallbackEvent::Comment { .. } if self.text[span.clone()].starts_with("<!--") => {
                self.found.comments.push(span);
            }
            _ => {}
        }
    }

    fn take_attribute(&mut self, value: &str, written: Range<usize>) {
        let tag = &mut self.tag;
        let attribute = tag.attribute.as_str();
        let names_file =
            LINKING.iter().any(|(name, linking)| *name == tag.name && linking.contains(&attribute));
        match attribute {
            "id" => self.found.ids.push(value.to_owned()),
            "name" if tag.name == "a" => self.found.ids.push(value.to_owned()),
            "alt" => tag.alt = Some(written),
            "srcset" if names_file && value.matches(',').count() > BLOCK_ELEMENTS => {
                self.found.unparsed.push(written);
            }
            "srcset" if names_file => {
                for url in srcset_urls(self.text, written) {
                    tag.links.extend(to_local_file(self.text, url.clone(), &self.text[url]));
                }
            }
            // A site generator fills in `{{ base }}/a.png`, so it names no file here.
            _ if names_file && !value.contains('{') => {
                tag.links.extend(to_local_file(self.text, written, value));
            }
            _ => {}
        }
    }

    fn close_start_tag(&mut self, end: usize) {
        let tag = std::mem::take(&mut self.tag);
        if tag.name == "a" {
            self.open_link = if tag.links.is_empty() { None } else { Some(self.found.links.len()) };
        }
        for mut link in tag.links {
            link.span = tag.start..end;
            link.is_html = true;
            link.is_embed = !matches!(tag.name.as_str(), "a" | "area");
            if let Some(alt) = &tag.alt {
                link.label_span = alt.clone();
            }
            self.found.links.push(link);
        }
    }
}

/// The bytes of the value that follows an attribute's name, without its quotes.
fn written_value(text: &str, after_name: Range<usize>) -> Option<Range<usize>> {
    let rest = text.get(after_name.clone())?.trim_ascii_start();
    let rest = rest.strip_prefix('=')?.trim_ascii_start();
    let start = after_name.end - rest.len();
    if let Some(quote @ ('"' | '\'')) = rest.chars().next() {
        let length = rest[1..].find(quote)?;
        return Some(trimmed(text, start + 1..start + 1 + length));
    }
    let length = rest.find(|c: char| c.is_ascii_whitespace() || c == '>').unwrap_or(rest.len());
    Some(start..start + length)
}

/// The URLs of a list such as `small.png 1x, large.png 2x`.
fn srcset_urls(text: &str, list: Range<usize>) -> Vec<Range<usize>> {
    let mut urls = Vec::new();
    let mut rest = &text[list.clone()];
    while !rest.is_empty() {
        // A URL may hold commas, so only white space ends it.
        let word = rest.split_ascii_whitespace().next().unwrap_or(rest);
        let url = word.trim_end_matches(',');
        let start = list.end - rest.len();
        urls.push(start..start + url.len());
        rest = rest[url.len()..].split_once(',').map_or("", |(_, next)| next.trim_ascii_start());
    }
    urls
}
