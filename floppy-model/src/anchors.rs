//! The places in a file that a link can name after its `#`.

use std::ops::Range;

use comrak::Anchorizer;
use foldhash::{HashMap, HashSet};

use crate::names::without_case;
use crate::{Document, Heading};

/// The headings, block ids and HTML ids of one file. Making it parses the file.
///
/// A heading answers to GitHub's anchor (`#step-2-deploy`) and to its own words as Obsidian
/// writes them (`#Step 2 Deploy`), whichever kind of link names it. Letter case never matters.
///
/// ```
/// use floppy_model::{Anchors, Document, RelPath};
///
/// let text = "# Step 2: Deploy\n\nShip on Mondays. ^when\n";
/// let anchors = Anchors::of(&Document::parse(RelPath::new("a.md")?, text.into()));
/// assert!(anchors.contains("step-2-deploy") && anchors.contains("^when"));
/// assert!(!anchors.contains("Step 3"));
/// # Ok::<(), floppy_model::PathError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Anchors {
    /// GitHub's anchors, HTML ids, and block ids with their `^`, in lower case.
    ids: HashSet<String>,
    /// From the [key](words_key) of a heading to the sections that have it.
    sections: HashMap<String, Vec<Range<usize>>>,
}

impl Anchors {
    /// Those of `document`.
    pub fn of(document: &Document) -> Self {
        let text = document.as_str();
        let markdown = document.markdown();
        let mut headings: Vec<&Heading> =
            markdown.outline().iter().chain(markdown.nested_headings()).collect();
        // GitHub numbers the headings that share an anchor, in order.
        headings.sort_by_key(|heading| heading.section.start);
        let mut github = Anchorizer::new();
        let mut anchors = Self::default();
        for heading in headings {
            let written = &text[heading.title_span.clone()];
            let shown = without_tags(&heading.title, &code_in(document, heading));
            anchors.add_id(&github.anchorize(&shown));
            anchors.add_id(&Anchorizer::new().anchorize(shown.trim()));
            if let Some((_, custom)) =
                written.strip_suffix('}').and_then(|rest| rest.rsplit_once("{#"))
            {
                anchors.add_id(custom);
            }
            let mut keys = vec![words_key(&shown), words_key(written)];
            keys.dedup();
            for key in keys {
                anchors.sections.entry(key).or_default().push(heading.section.clone());
            }
        }
        for id in markdown.html_ids() {
            anchors.add_id(id);
        }
        for id in document.body().lines().filter_map(block_id) {
            anchors.add_id(id);
        }
        anchors
    }

    /// Whether a link's [fragment](crate::Link::fragment) leads to a place in the file.
    pub fn contains(&self, fragment: &str) -> bool {
        let id = without_case(fragment.trim());
        if self.ids.contains(id.trim_start_matches("user-content-")) || is_built_in(&id) {
            return true;
        }
        if id.starts_with('^') {
            return false;
        }
        self.sections.contains_key(&words_key(fragment)) || self.has_nested(fragment)
    }

    /// Whether each heading of a chain such as `Deploy#Staging` lies under the one before it.
    fn has_nested(&self, chain: &str) -> bool {
        let mut outer: Option<Vec<Range<usize>>> = None;
        for title in chain.split('#').filter(|title| !title.is_empty()) {
            let mut sections = self.sections.get(&words_key(title)).cloned().unwrap_or_default();
            if let Some(outer) = &outer {
                sections.retain(|inner| {
                    outer.iter().any(|around| around.start < inner.start && inner.end <= around.end)
                });
            }
            outer = Some(sections);
        }
        outer.is_none_or(|sections| !sections.is_empty())
    }

    fn add_id(&mut self, id: &str) {
        self.ids.insert(without_case(id).into_owned());
    }
}

/// A heading without case, spaces and punctuation, some of which Obsidian leaves out of its links.
fn words_key(title: &str) -> String {
    let is_kept = |c: &char| *c == '-' || !c.is_whitespace() && !c.is_ascii_punctuation();
    without_case(title).chars().filter(is_kept).collect()
}

/// The text of the code spans in `heading`.
fn code_in(document: &Document, heading: &Heading) -> String {
    let spans = document.markdown().code_spans();
    let first = spans.partition_point(|span| span.start < heading.title_span.start);
    let inside = spans[first..].iter().take_while(|span| span.end <= heading.title_span.end);
    inside.map(|span| &document.as_str()[span.clone()]).collect()
}

/// A heading's `title` as it is shown. Angle brackets in its `code` are no tag.
fn without_tags(title: &str, code: &str) -> String {
    let mut shown = String::new();
    let mut rest = title;
    while let Some(start) = rest.find('<')
        && let Some(length) = rest[start..].find('>')
    {
        let end = start + length + 1;
        let starts_as_tag =
            rest[start + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
        let is_tag = starts_as_tag && !code.contains(&rest[start..end]);
        shown.push_str(&rest[..if is_tag { start } else { end }]);
        rest = &rest[end..];
    }
    shown + rest
}

/// The `^id` with which Obsidian marks a block at the end of a line.
fn block_id(line: &str) -> Option<&str> {
    let line = line.trim_end_matches([' ', '\t', '|']);
    let id = &line[line.rfind('^')?..];
    let is_id =
        id.len() > 1 && id[1..].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_id { Some(id) } else { None }
}

/// Whether a browser or GitHub gives `id` a meaning in any file: the top, a text, or lines as in `l4-l9`.
fn is_built_in(id: &str) -> bool {
    let is_line = |part: &str| {
        part.strip_prefix('l')
            .is_some_and(|rest| rest.split('c').all(|number| number.parse::<usize>().is_ok()))
    };
    matches!(id, "top" | "readme") || id.starts_with(":~:") || id.split('-').all(is_line)
}
