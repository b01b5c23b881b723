//! The headings of a markdown file.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::Header;

/// A heading and the section under it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// From 1 to 6.
    pub level: usize,
    /// Its words, without markup.
    pub title: String,
    /// The bytes from the heading's line to the next heading of its level or above.
    pub section: Range<usize>,
    /// Where the text under the heading starts.
    pub content_start: usize,
}

/// The headings of `text`, leaving out its frontmatter, code, quotations and lists.
pub fn outline(text: &str) -> Vec<Heading> {
    let start = match Header::parse(text) {
        Header::Present(frontmatter) => frontmatter.span().end,
        _ => 0,
    };
    let mut headings: Vec<Heading> = Vec::new();
    let (mut open, mut depth, mut in_title) = (Vec::<usize>::new(), 0_usize, false);
    for (event, range) in Parser::new(&text[start..]).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                let from = text[..start + range.start].trim_end_matches(' ').len();
                let level = level as usize;
                while let Some(ended) = open.pop_if(|last| headings[*last].level >= level) {
                    headings[ended].section.end = from;
                }
                open.push(headings.len());
                let (section, content_start) = (from..text.len(), start + range.end);
                headings.push(Heading { level, title: String::new(), section, content_start });
                in_title = true;
            }
            Event::End(TagEnd::Heading(_)) => in_title = false,
            Event::Start(Tag::BlockQuote(_) | Tag::List(_)) => depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_)) => depth -= 1,
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) if in_title => {
                if let Some(heading) = headings.last_mut() {
                    heading.title.push_str(&words);
                }
            }
            _ => {}
        }
    }
    headings
}
