//! `show`.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use floppy_model::{
    Date, Document, Evidence, Memory, Note, NoteType, RelPath, Thousands, age, days_between, lines,
    outline, size,
};
use floppy_repo::Site;
use floppy_text::{mask_secrets, nearest};
use serde::Serialize;

use crate::{Failure, Outcome, Session, find};

/// Which part of each note to show.
#[derive(Clone, Debug, Default)]
pub enum Part {
    /// The body.
    #[default]
    Body,
    /// The headings alone.
    Outline,
    /// The section under a heading.
    Section(String),
    /// These lines of the file.
    Lines(RangeInclusive<usize>),
}

/// The notes that were asked for.
#[derive(Debug, Serialize)]
pub struct Shown {
    notes: Vec<ShownNote>,
}

#[derive(Debug, Serialize)]
struct ShownNote {
    slug: String,
    path: RelPath,
    rev: String,
    description: Option<String>,
    #[serde(rename = "type")]
    note_type: Option<NoteType>,
    evidence: Option<Evidence>,
    as_of: Option<Date>,
    age_days: Option<i32>,
    scope: &'static str,
    superseded_by: Option<String>,
    /// What a reader should know before believing it.
    cautions: Vec<String>,
    drifted: bool,
    cites: Vec<String>,
    source: Option<String>,
    outline: Option<Vec<OutlineEntry>>,
    body: Option<String>,
    #[serde(skip)]
    is_note: bool,
}

#[derive(Debug, Serialize)]
struct OutlineEntry {
    line: usize,
    level: usize,
    title: String,
    chars: usize,
}

/// Shows notes or indexes, and unless `no_heat` logs the notes whose text was shown.
pub fn show(
    session: &Session,
    names: &[String],
    part: &Part,
    no_heat: bool,
) -> Result<Shown, Failure> {
    let (site, memory) = session.load()?;
    let one = |name: &String| {
        let (document, part) = match (find::document(site, &memory, name), name.split_once('#')) {
            (Err(_), Some((name, heading))) => {
                (find::document(site, &memory, name)?, &Part::Section(heading.to_owned()))
            }
            (found, _) => (found?, part),
        };
        if document.path().stem() != name
            && memory.find(name).is_none()
            && !memory.heirs(name).is_empty()
        {
            session.notice(format!("`{name}` was replaced by `{}`", document.path().stem()));
        }
        shown(session, site, &memory, document, part)
    };
    let notes: Vec<ShownNote> = names.iter().map(one).collect::<Result<_, _>>()?;
    if !no_heat && session.past().is_none() {
        let read = notes.iter().filter(|note| note.is_note && note.body.is_some());
        crate::heat::log_quietly(
            session,
            site,
            &read.map(|note| note.slug.as_str()).collect::<Vec<_>>(),
        );
    }
    Ok(Shown { notes })
}

/// The slug of each note that is named, and its `source`.
pub fn sources(
    session: &Session,
    names: &[String],
) -> Result<Vec<(String, Option<String>)>, Failure> {
    let (site, memory) = session.load()?;
    let notes = names.iter().map(|name| find::note(site, &memory, name));
    notes
        .map(|note| {
            note.map(|note| (note.slug().to_owned(), note.value("source").map(str::to_owned)))
        })
        .collect()
}

fn shown(
    session: &Session,
    site: &Site,
    memory: &Memory,
    document: &Document,
    part: &Part,
) -> Result<ShownNote, Failure> {
    let note = memory.note(document.path().as_str());
    // A part of a secret is not recognised, so the whole text is masked before it is cut.
    let text = mask_secrets(document.as_str());
    let body = span(document, part)?.map(|span| text[span].replace("\r\n", "\n"));
    let as_of = note.and_then(Note::as_of);
    let current = note.filter(|_| session.past().is_none());
    let drift = current
        .map(|note| crate::drift::cautions(site, note.scope(), &note.citations()))
        .unwrap_or_default();
    Ok(ShownNote {
        slug: document.path().stem().to_owned(),
        path: document.path().clone(),
        rev: document.rev(),
        description: note.and_then(Note::description).map(str::to_owned),
        note_type: note.and_then(Note::note_type),
        evidence: note.and_then(Note::evidence),
        as_of,
        age_days: as_of.map(|date| days_between(date, session.today())),
        scope: memory.layout().scope(document.path()).name(),
        superseded_by: note.and_then(Note::superseded_by).map(str::to_owned),
        cautions: note.map(|note| cautions(site, note, &drift)).unwrap_or_default(),
        drifted: !drift.is_empty(),
        cites: note
            .map(|note| note.citations().iter().map(|cited| cited.place()).collect())
            .unwrap_or_default(),
        source: note.and_then(|note| note.value("source")).map(str::to_owned),
        outline: body.is_none().then(|| entries(document, &text)),
        body,
        is_note: note.is_some(),
    })
}

fn cautions(site: &Site, note: &Note, drift: &[String]) -> Vec<String> {
    let superseded = note.superseded_by().map(|successor| format!("superseded by {successor}"));
    let elsewhere = (!note.scope().holds_at(&site.place()))
        .then(|| format!("not true here: its scope is {}", note.scope()));
    let drift =
        drift.iter().map(|what| format!("drifted, as {what}; see `floppy verify {}`", note.slug()));
    superseded.into_iter().chain(elsewhere).chain(drift).collect()
}

fn span(document: &Document, part: &Part) -> Result<Option<Range<usize>>, Failure> {
    let (path, text) = (document.path(), document.as_str());
    Ok(match part {
        Part::Outline => None,
        Part::Body => Some(document.body_start()..text.len()),
        Part::Section(wanted) => {
            let headings = outline(text);
            let fold =
                |title: &str| title.trim_matches(['#', ' ']).to_lowercase().replace('-', " ");
            let exact = headings.iter().find(|heading| fold(&heading.title) == fold(wanted));
            let found = exact.or_else(|| {
                headings.iter().find(|heading| fold(&heading.title).contains(&fold(wanted)))
            });
            let missing = || {
                let similar =
                    nearest(wanted, headings.iter().map(|heading| heading.title.as_str()), 1).pop();
                let hint = similar.map_or("`--outline` lists its headings".to_owned(), |title| {
                    format!("did you mean `{title}`?")
                });
                Failure::not_found(format!("`{path}` has no heading `{wanted}`"), hint)
            };
            Some(found.ok_or_else(missing)?.section.clone())
        }
        Part::Lines(range) => {
            let start_of = |number: usize| lines(text).nth(number).map(|(start, _)| start);
            let start = start_of(range.start().saturating_sub(1)).ok_or_else(|| {
                Failure::not_found(
                    format!("`{path}` has no line {}", range.start()),
                    format!("its last line is {}", lines(text).count()),
                )
            })?;
            Some(start..start_of(*range.end()).unwrap_or(text.len()).max(start))
        }
    })
}

/// The headings, or in a note without any the bold labels that start its paragraphs.
fn entries(document: &Document, masked: &str) -> Vec<OutlineEntry> {
    let entry = |level, title: &str, span: Range<usize>| OutlineEntry {
        line: document.text().position(span.start).line,
        level,
        title: title.to_owned(),
        chars: size(&masked[span]),
    };
    let headings = outline(masked);
    if !headings.is_empty() {
        return headings
            .into_iter()
            .map(|heading| entry(heading.level, &heading.title, heading.section))
            .collect();
    }
    let body = lines(masked).filter(|(start, _)| *start >= document.body_start());
    let labels: Vec<(usize, &str)> = body
        .filter_map(|(start, line)| Some((start, line.strip_prefix("**")?.split("**").next()?)))
        .collect();
    let ends = labels.iter().skip(1).map(|(start, _)| *start).chain([masked.len()]);
    labels
        .iter()
        .zip(ends)
        .map(|((start, label), end)| entry(1, label.trim_end_matches(':'), *start..end))
        .collect()
}

/// How a fact is known and how old that is, as in `measured, 12 days old`.
pub(crate) fn standing(evidence: Option<Evidence>, age_days: Option<i32>) -> String {
    let evidence = evidence.map(|evidence| format!("{evidence}, ")).unwrap_or_default();
    evidence + &age_days.map_or("undated".to_owned(), age)
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, note) in self.notes.iter().enumerate() {
            writeln!(
                f,
                "{}=== {} (rev {}) ===",
                if position > 0 { "\n" } else { "" },
                note.path,
                note.rev
            )?;
            note.description.iter().try_for_each(|description| writeln!(f, "{description}"))?;
            if note.is_note {
                let kind = note.note_type.map(|kind| format!("{kind}; ")).unwrap_or_default();
                let date = note.as_of.map(|date| format!(" (as of {date})")).unwrap_or_default();
                writeln!(f, "[{kind}{}{date}]", standing(note.evidence, note.age_days))?;
            }
            if !note.cites.is_empty() {
                writeln!(f, "Cites {}.", note.cites.join(", "))?;
            }
            note.cautions.iter().try_for_each(|caution| writeln!(f, "Caution: {caution}."))?;
            match (&note.outline, note.body.as_deref().unwrap_or_default().trim_end()) {
                (Some(entries), _) if entries.is_empty() => writeln!(f, "\nIt has no headings.")?,
                (Some(entries), _) => {
                    entries.iter().try_for_each(|OutlineEntry { line, level, title, chars }| {
                        writeln!(
                            f,
                            "{line:>5}  {}{title} ({} characters)",
                            "  ".repeat(level - 1),
                            Thousands(*chars)
                        )
                    })?
                }
                (None, "") => {}
                (None, body) => writeln!(f, "\n{body}")?,
            }
        }
        Ok(())
    }
}

impl Outcome for Shown {}
