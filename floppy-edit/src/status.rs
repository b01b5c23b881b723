//! Edits one section of a status file, and no other byte.
//!
//! ```
//! let text = floppy_edit::status::set(&"# Now\n\n## Next\n\nOld.\n".into(), "next", "Ship it.")?;
//! assert_eq!(text, "# Now\n\n## Next\n\nShip it.\n");
//! # Ok::<(), floppy_edit::EditError>(())
//! ```

use std::collections::BTreeSet;
use std::ops::Range;

use floppy_model::{BlockKind, Heading, Markdown, Splice, Text, one_line, outline, splice};

use crate::EditError;
use crate::body::breaks_between;

/// The file with `content` as all that the section holds. A section that is not there is added.
pub fn set(file: &Text, section: &str, content: &str) -> Result<String, EditError> {
    write(file, section, content, false)
}

/// The file with `content` at the end of the section. A section that is not there is added.
pub fn append(file: &Text, section: &str, content: &str) -> Result<String, EditError> {
    if content.trim().is_empty() {
        return Err(EditError::Empty("text to append"));
    }
    write(file, section, content, true)
}

/// The file without the section.
pub fn remove(file: &Text, section: &str) -> Result<String, EditError> {
    let (heading, content) =
        find(file, section).ok_or_else(|| EditError::NoSection(section.to_owned()))?;
    let text = splice(file.as_str(), [Splice::new(heading.section.start..content.end, "")]);
    let was_last = content.end == file.as_str().len() && !text.trim().is_empty();
    Ok(if was_last { text.trim_end().to_owned() + file.newline() } else { text })
}

fn fold(title: &str) -> String {
    let words = title.to_lowercase().replace(['-', '_'], " ").replace(['`', '*', '\\'], "");
    one_line(words.trim_start_matches(['#', ' ']).trim_end_matches([':', ' ']))
}

/// A section's heading and the bytes under it. The file's title stands only for its introduction.
fn find(file: &Text, section: &str) -> Option<(Heading, Range<usize>)> {
    let headings = outline(file.as_str());
    let is_title = |heading: &Heading| {
        heading.level == 1 && heading.section == (headings[0].section.start..file.as_str().len())
    };
    let named = headings.iter().filter(|heading| fold(&heading.title) == fold(section));
    let heading = named.min_by_key(|heading| (is_title(heading), heading.level))?;
    let end = match headings.get(1) {
        Some(next) if is_title(heading) => next.section.start,
        _ => heading.section.end,
    };
    Some((heading.clone(), heading.content_start..end))
}

fn write(file: &Text, section: &str, content: &str, keep: bool) -> Result<String, EditError> {
    if fold(section).is_empty() {
        return Err(EditError::Empty("section's name"));
    }
    let Some((heading, old)) = find(file, section) else {
        let title = floppy_index::escape(section.trim_start_matches(['#', ' ']));
        let content = nested(content, section, 2)?;
        if Markdown::parse_file(file.as_str()).ends_unclosed() {
            return Err(EditError::Unclosed);
        }
        return Ok(file.appended(&format!("## {title}\n\n{content}"), 2));
    };
    let text = file.as_str();
    let content = nested(content, section, heading.level)?;
    let kept = if keep { text[old.clone()].trim_end() } else { "" };
    let lead = match (content.is_empty(), kept.is_empty()) {
        (true, _) => 0,
        (false, true) => 2,
        (false, false) => breaks_between(kept, &content),
    };
    let start =
        if kept.is_empty() { text[..old.start].trim_end().len() } else { old.start + kept.len() };
    let new =
        format!("{}{content}\n{}", "\n".repeat(lead), if old.end < text.len() { "\n" } else { "" });
    Ok(splice(text, [Splice::new(start..old.end, file.with_newlines(&new))]))
}

/// `content` without a heading that repeats its section's, and with its others below `level`.
fn nested(content: &str, section: &str, level: usize) -> Result<String, EditError> {
    let content = content.trim_start_matches(['\r', '\n']).trim_end();
    let markdown = Markdown::parse(content);
    if markdown.ends_unclosed() {
        return Err(EditError::Unclosed);
    }
    let mut headings = markdown.outline();
    let mut splices = Vec::new();
    if let [first, others @ ..] = headings
        && first.section.start == 0
        && fold(&first.title) == fold(section)
    {
        splices.push(Splice::new(0..first.content_start, ""));
        headings = others;
    }
    if let Some(highest) = headings.iter().map(|heading| heading.level).min()
        && highest <= level
    {
        for heading in headings {
            let marks = "#".repeat((heading.level + level + 1 - highest).min(6));
            let title = one_line(&content[heading.title_span.clone()]);
            let written = heading.section.start..heading.content_start;
            splices.push(Splice::new(written, format!("{marks} {title}\n")));
        }
    }
    Ok(splice(content, splices).trim_start_matches(['\r', '\n']).trim_end().to_owned())
}

/// The table rows of `before` that `after` lacks, each by its first cell.
///
/// With `marks`, only a row whose last cell holds one of them counts.
pub fn lost_rows(before: &str, after: &str, marks: &[&str]) -> Vec<String> {
    let kept: BTreeSet<String> = rows(after).into_iter().map(|row| row.name).collect();
    let mut lost = Vec::new();
    for row in rows(before) {
        let is_protected =
            marks.is_empty() || marks.iter().any(|mark| row.last_cell.contains(mark));
        if is_protected && !kept.contains(&row.name) {
            lost.push(row.name);
        }
    }
    lost
}

struct Row<'t> {
    /// The first cell that is not empty.
    name: String,
    last_cell: &'t str,
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let markdown = Markdown::parse_file(text);
    let mut rows = Vec::new();
    for row in markdown.blocks().iter().filter(|block| block.kind() == BlockKind::Row) {
        // Prose that touches a table is a row to markdown, but not to its author.
        if !text[row.span()].contains('|') {
            continue;
        }
        let inside = markdown.blocks_starting_in(row.span()).iter();
        let mut cells = inside.filter(|block| block.kind() == BlockKind::Cell);
        let Some(first) = cells.next() else { continue };
        let last = cells.next_back().unwrap_or(first);
        let after_last = text.get(last.span().end..row.span().end).unwrap_or_default();
        let ends_empty = after_last.matches('|').count() > 1;
        rows.push(Row {
            name: text[first.span()].replace("**", "").trim().to_owned(),
            last_cell: if ends_empty { "" } else { &text[last.span()] },
        });
    }
    rows
}
