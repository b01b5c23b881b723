//! Edits one section of a status file, and no other byte.
//!
//! ```
//! let text = floppy_edit::status::set(&"# Now\n\n## Next\n\nOld.\n".into(), "next", "Ship it.")?;
//! assert_eq!(text, "# Now\n\n## Next\n\nShip it.\n");
//! # Ok::<(), floppy_edit::EditError>(())
//! ```

use std::ops::Range;

use floppy_model::{Heading, Splice, Text, one_line, outline, splice};

use crate::EditError;
use crate::change::breaks_between;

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
    let end = headings
        .get(1)
        .filter(|_| is_title(heading))
        .map_or(heading.section.end, |next| next.section.start);
    Some((heading.clone(), heading.content_start..end))
}

fn write(file: &Text, section: &str, content: &str, keep: bool) -> Result<String, EditError> {
    if fold(section).is_empty() {
        return Err(EditError::Empty("section's name"));
    }
    let Some((heading, old)) = find(file, section) else {
        let title = floppy_index::escape(section.trim_start_matches(['#', ' ']));
        let content = nested(content, section, 2)?;
        let text = file.appended(&format!("## {title}\n\n{content}"), 2);
        let is_heading =
            outline(&text).iter().any(|heading| heading.section.start >= file.as_str().len());
        return if is_heading { Ok(text) } else { Err(EditError::Unclosed) };
    };
    let (text, content) = (file.as_str(), nested(content, section, heading.level)?);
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
    const END: &str = "\n\n# End\n";
    // The first line keeps a leading `---` from being read as frontmatter.
    let text = format!(".\n\n{}{END}", content.trim_start_matches(['\r', '\n']).trim_end());
    let mut headings = outline(&text);
    headings.pop().filter(|last| last.content_start == text.len()).ok_or(EditError::Unclosed)?;
    let repeat = headings
        .first()
        .filter(|first| first.section.start == 3 && fold(&first.title) == fold(section));
    let rest = &headings[usize::from(repeat.is_some())..];
    let shift =
        rest.iter().map(|heading| (level + 1).saturating_sub(heading.level)).max().unwrap_or(0);
    let lowered = rest.iter().filter(|_| shift > 0).map(|heading| {
        let line = text[heading.section.start..]
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches(['#', ' ']);
        Splice::new(
            heading.section.start..heading.content_start,
            format!("{} {line}\n", "#".repeat((heading.level + shift).min(6))),
        )
    });
    let dropped =
        repeat.map(|heading| Splice::new(heading.section.start..heading.content_start, ""));
    let text = splice(&text, dropped.into_iter().chain(lowered));
    Ok(text[1..]
        .trim_end()
        .trim_end_matches("# End")
        .trim_start_matches(['\r', '\n'])
        .trim_end()
        .to_owned())
}

/// The table rows of `before` that `after` lacks, each by its first cell.
///
/// With `marks`, only a row whose last cell holds one of them counts.
pub fn lost_rows(before: &str, after: &str, marks: &[&str]) -> Vec<String> {
    fn rows(text: &str) -> Vec<(String, &str)> {
        let is_rule = |line: &str| {
            line.starts_with('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
        };
        let lines: Vec<&str> = text.lines().map(str::trim).chain([""]).collect();
        let rows = lines
            .windows(2)
            .filter(|pair| pair[0].starts_with('|') && !is_rule(pair[0]) && !is_rule(pair[1]));
        rows.map(|pair| {
            let cells = pair[0][1..].trim_end_matches('|');
            let first = cells.split('|').next().unwrap_or_default();
            (
                first.replace("**", "").trim().to_owned(),
                cells.rsplit('|').next().unwrap_or_default(),
            )
        })
        .collect()
    }
    let kept: std::collections::BTreeSet<String> =
        rows(after).into_iter().map(|(name, _)| name).collect();
    let is_protected =
        |last: &str| marks.is_empty() || marks.iter().any(|mark| last.contains(mark));
    rows(before)
        .into_iter()
        .filter(|(name, last)| is_protected(last) && !kept.contains(name))
        .map(|(name, _)| name)
        .collect()
}
