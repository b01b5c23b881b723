//! The part of a note that a reader asked for.

use std::ops::{Range, RangeInclusive};

use floppy_model::{Document, RelPath, lines, outline, size};
use floppy_text::{mask_secrets, nearest};
use serde::Serialize;

/// Which part of a note to show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The body.
    #[default]
    Body,
    /// The headings alone.
    Outline,
    /// The section under a heading, which may be named by a part of its words.
    Section(String),
    /// These lines of the file, counted from 1.
    Lines(RangeInclusive<usize>),
}

/// A part of a note. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Excerpt {
    /// Its text, with LF line ends.
    Text(String),
    /// Its headings, or in a note without any the bold labels that start its lines.
    Outline(Vec<OutlineEntry>),
}

/// One heading of an outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineEntry {
    /// Its line in the file.
    pub line: usize,
    /// From 1 to 6.
    pub level: usize,
    /// Its words.
    pub title: String,
    /// The characters of its section.
    pub chars: usize,
}

/// Why a note has no such part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PartError {
    /// No heading has those words.
    #[error("`{path}` has no heading `{wanted}`")]
    NoHeading {
        /// The note.
        path: RelPath,
        /// The words that were given.
        wanted: String,
        /// A heading that is spelt much like them.
        similar: Option<String>,
    },
    /// The file is shorter.
    #[error("`{path}` has no line {wanted}")]
    NoLine {
        /// The note.
        path: RelPath,
        /// The first line that was asked for.
        wanted: usize,
        /// Its last line.
        last: usize,
    },
}

impl Part {
    /// This part of `document`.
    pub fn of(&self, document: &Document) -> Result<Excerpt, PartError> {
        // A part of a secret is not recognised, so the whole text is masked before it is cut.
        let masked = mask_secrets(document.as_str());
        let span = match self {
            Self::Outline => return Ok(Excerpt::Outline(outline_entries(document, &masked))),
            Self::Body => document.body_start()..masked.len(),
            Self::Section(wanted) => section(document, wanted)?,
            Self::Lines(range) => line_span(document, range)?,
        };
        Ok(Excerpt::Text(masked[span].replace("\r\n", "\n")))
    }
}

fn section(document: &Document, wanted: &str) -> Result<Range<usize>, PartError> {
    let fold = |title: &str| title.trim_matches(['#', ' ']).to_lowercase().replace('-', " ");
    let words = fold(wanted);
    let headings = document.outline();
    let exact = headings.iter().find(|heading| fold(&heading.title) == words);
    let partial = headings.iter().find(|heading| fold(&heading.title).contains(&words));
    if let Some(heading) = exact.or(partial) {
        return Ok(heading.section.clone());
    }
    let titles = headings.iter().map(|heading| heading.title.as_str());
    Err(PartError::NoHeading {
        path: document.path().clone(),
        wanted: wanted.to_owned(),
        similar: nearest(wanted, titles, 1).pop().map(str::to_owned),
    })
}

fn line_span(
    document: &Document,
    range: &RangeInclusive<usize>,
) -> Result<Range<usize>, PartError> {
    let text = document.as_str();
    let start_after = |skipped: usize| lines(text).nth(skipped).map(|(start, _)| start);
    let Some(start) = start_after(range.start().saturating_sub(1)) else {
        let path = document.path().clone();
        return Err(PartError::NoLine { path, wanted: *range.start(), last: lines(text).count() });
    };
    let end = start_after(*range.end()).unwrap_or(text.len());
    Ok(start..end.max(start))
}

fn outline_entries(document: &Document, masked: &str) -> Vec<OutlineEntry> {
    let entry = |level, title: &str, span: Range<usize>| OutlineEntry {
        line: document.text().position(span.start).line,
        level,
        title: title.to_owned(),
        chars: size(&masked[span]),
    };
    let mut entries = Vec::new();
    for heading in outline(masked) {
        entries.push(entry(heading.level, &heading.title, heading.section));
    }
    if !entries.is_empty() {
        return entries;
    }
    let mut labels = Vec::new();
    for (start, line) in lines(masked).filter(|(start, _)| *start >= document.body_start()) {
        if let Some(rest) = line.strip_prefix("**") {
            labels.push((start, rest.split_once("**").map_or(rest, |(label, _)| label)));
        }
    }
    for (position, (start, label)) in labels.iter().enumerate() {
        let end = labels.get(position + 1).map_or(masked.len(), |(next, _)| *next);
        entries.push(entry(1, label.trim_end_matches(':'), *start..end));
    }
    entries
}

#[cfg(test)]
mod tests {
    use floppy_model::Document;

    use super::{Excerpt, Part, PartError};

    fn part(text: &str, part: Part) -> Result<Excerpt, PartError> {
        part.of(&Document::parse(floppy_testing::path("a.md"), text.into()))
    }

    #[test]
    fn an_exact_heading_wins_over_an_earlier_one_that_holds_its_words() {
        let text = "# Set up twice\r\nOne.\r\n# Set up\r\nTwo.\r\n";
        let section = |wanted: &str| part(text, Part::Section(wanted.to_owned()));
        assert_eq!(section("set-up"), Ok(Excerpt::Text("# Set up\nTwo.\n".to_owned())));
        assert_eq!(section("twice"), Ok(Excerpt::Text("# Set up twice\nOne.\n".to_owned())));
        assert_eq!(section("down").unwrap_err().to_string(), "`a.md` has no heading `down`");
    }

    #[test]
    fn lines_may_run_past_the_end_but_not_start_there() {
        assert_eq!(part("a\nb\nc", Part::Lines(2..=9)), Ok(Excerpt::Text("b\nc".to_owned())));
        assert!(matches!(part("a\n", Part::Lines(2..=2)), Err(PartError::NoLine { last: 1, .. })));
    }

    #[test]
    fn bold_labels_stand_in_for_headings() {
        let Ok(Excerpt::Outline(entries)) = part("Fact.\n**Why:** so\n**How**\n", Part::Outline)
        else {
            panic!("an outline was asked for");
        };
        let found: Vec<_> =
            entries.iter().map(|it| (it.line, it.title.as_str(), it.chars)).collect();
        assert_eq!(found, [(2, "Why", 12), (3, "How", 8)]);
    }
}
