//! Cuts each kind of file into the parts that are merged one by one.

use std::collections::BTreeMap;

use floppy_model::{Document, LinkKind, RelPath, lines, outline};

pub(super) struct Part {
    /// What makes it the same part in another version.
    pub(super) key: String,
    /// Its lines, without blank ones at either end.
    pub(super) text: String,
    /// The blank lines before it.
    pub(super) gap: usize,
    pub(super) is_pointer: bool,
    /// Whether it is a line that is named only by its own words.
    pub(super) is_prose: bool,
}

/// One part from each offset to the next. One with no key is named by its text.
fn cut(text: &str, starts: Vec<(usize, Option<String>)>) -> Vec<Part> {
    let ends: Vec<usize> =
        starts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]).collect();
    let parts = starts.into_iter().zip(ends).filter_map(|((start, key), end)| {
        let own = text[start..end].trim_end().trim_start_matches('\n');
        let gap =
            text[text[..start].trim_end().len()..start].matches('\n').count().saturating_sub(1);
        let is_prose = key.is_none();
        (!own.is_empty()).then(|| Part {
            key: key.unwrap_or_else(|| own.to_owned()),
            text: format!("{own}\n"),
            gap,
            is_pointer: false,
            is_prose,
        })
    });
    parts.collect()
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !line.trim().is_empty())
}

pub(super) fn of_index(text: &str) -> Vec<Part> {
    let document = Document::parse(RelPath::fixed("INDEX.md"), text.into());
    let mut targets = BTreeMap::new();
    for link in document.links().iter() {
        if link.kind() != LinkKind::Markdown || link.is_in_frontmatter() {
            continue;
        }
        targets.entry(document.text().line_span(link.span().start).start).or_insert(link.target());
    }
    let starts = filled_lines(text)
        .map(|(start, _)| (start, targets.get(&start).map(|target| format!("\0{target}"))));
    let parts = cut(text, starts.collect()).into_iter();
    parts.map(|part| Part { is_pointer: !part.is_prose, ..part }).collect()
}

pub(super) fn of_settings(text: &str) -> Vec<Part> {
    let key = |line: &str| {
        line.split_once('=')
            .filter(|_| !line.starts_with('#'))
            .map_or(line, |(key, _)| key)
            .trim()
            .to_owned()
    };
    cut(text, filled_lines(text).map(|(start, line)| (start, Some(key(line)))).collect())
}

pub(super) fn of_tables(text: &str) -> Vec<Part> {
    let starts = lines(text).filter(|(start, line)| *start == 0 || line.starts_with("[["));
    let parts = cut(text, starts.map(|(start, _)| (start, None)).collect()).into_iter();
    parts.map(|part| Part { is_prose: false, ..part }).collect()
}

pub(super) fn of_sections(text: &str) -> Vec<Part> {
    let (mut starts, mut above) = (vec![(0, Some(String::new()))], Vec::<(usize, String)>::new());
    for heading in outline(text) {
        above.retain(|(level, _)| *level < heading.level);
        // A title may hold a date, and must not rename every section under it.
        let name =
            if heading.level == 1 && starts.len() == 1 { "#".to_owned() } else { heading.title };
        above.push((heading.level, name));
        let path: Vec<&str> = above.iter().map(|(_, title)| title.as_str()).collect();
        starts.push((heading.section.start, Some(path.join("\0"))));
    }
    cut(text, starts)
}

/// Makes repeated keys differ, by their order.
pub(super) fn numbered(mut parts: Vec<Part>) -> Vec<Part> {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    for part in &mut parts {
        let times = seen.entry(part.key.clone()).or_default();
        part.key += &format!("\0{times}");
        *times += 1;
    }
    parts
}
