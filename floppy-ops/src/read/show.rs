//! `show`.

use std::fmt;

use floppy_model::{
    Citation, Date, Drift, Evidence, Note, NoteType, RelPath, Thousands, TriggerKind, age,
    days_between,
};
use floppy_repo::{NameError, Named, Site};
use floppy_report::{Excerpt, OutlineEntry, Part};
use serde::Serialize;

use crate::{Failure, Outcome, Session, shell_word};

/// Whether a read is written to the heat log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heat {
    /// It is, for each note whose text is shown.
    Logged,
    /// It is not.
    Skipped,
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
    pinned: bool,
    paths: Vec<String>,
    commands: Vec<String>,
    errors: Vec<String>,
    source: Option<String>,
    outline: Option<Vec<OutlineEntry>>,
    body: Option<String>,
    #[serde(skip)]
    is_note: bool,
}

/// Shows a part of each of these notes or indexes.
pub fn show(
    session: &Session,
    names: &[String],
    part: &Part,
    heat: Heat,
) -> Result<Shown, Failure> {
    let mut notes = Vec::new();
    for name in names {
        notes.push(show_one(session, name, part)?);
    }
    if heat == Heat::Logged && session.past().is_none() {
        let read = notes.iter().filter(|note| note.is_note && note.body.is_some());
        let slugs: Vec<&str> = read.map(|note| note.slug.as_str()).collect();
        session.log_heat(session.site()?, &slugs);
    }
    Ok(Shown { notes })
}

fn show_one(session: &Session, name: &str, part: &Part) -> Result<ShownNote, Failure> {
    let workspace = session.workspace()?;
    if session.past().is_none()
        && let Some(file) = workspace.read_named(name)?
    {
        return ShownNote::new(session, Named::new(&file)?, part);
    }
    let snapshot = session.snapshot()?;
    match (workspace.site().find_file(snapshot.memory(), name), name.split_once('#')) {
        (Ok(named), _) => {
            if named.is_heir {
                let heir = named.file.path().stem();
                session.notice(format!("`{name}` was replaced by `{heir}`"));
            }
            ShownNote::new(session, named, part)
        }
        (Err(_), Some((name, heading))) => {
            show_one(session, name, &Part::Section(heading.to_owned()))
        }
        (Err(error), None) => {
            if matches!(error, NameError::Unknown { .. }) {
                session.notice_passed_over(workspace);
            }
            Err(error.into())
        }
    }
}

/// The slug of each note that is named, and its `source`.
pub fn sources(
    session: &Session,
    names: &[String],
) -> Result<Vec<(String, Option<String>)>, Failure> {
    let snapshot = session.snapshot()?;
    let mut sources = Vec::new();
    for name in names {
        let note = session.site()?.find_note(snapshot.memory(), name)?;
        sources.push((note.slug().to_owned(), note.value("source").map(str::to_owned)));
    }
    Ok(sources)
}

impl ShownNote {
    fn new(session: &Session, named: Named, part: &Part) -> Result<Self, Failure> {
        let site = session.site()?;
        let path = named.file.path();
        let note = named.file.note();
        let (body, outline) = match part.of(named.document)? {
            Excerpt::Text(text) => (Some(text), None),
            Excerpt::Outline(entries) => (None, Some(entries)),
        };
        let as_of = note.and_then(Note::as_of);
        let citations = note.map(Note::citations).unwrap_or_default();
        let drifted = match session.past() {
            Some(_) => Vec::new(),
            None => site.drifted_citations(&site.layout().scope(path), &citations),
        };
        let place = |citation: &Citation| match session.past() {
            Some(_) => citation.place(),
            None => site.place_now(&site.layout().scope(path), citation),
        };
        let places: Vec<String> = citations.iter().map(place).collect();
        let mut lost = Vec::new();
        for (citation, place) in citations.iter().zip(&places) {
            match drifted.iter().find(|(drifted, _)| *drifted == citation) {
                Some((_, Drift::Gone)) => {
                    lost.push(format!("the cited file {} is gone", citation.path()))
                }
                Some(_) => lost.push(format!("{place} has changed since it was cited")),
                None => {}
            }
        }
        let triggers = |kind| {
            let texts = note.map(|note| note.trigger_texts(kind)).unwrap_or_default();
            texts.into_iter().map(str::to_owned).collect()
        };
        Ok(Self {
            slug: path.stem().to_owned(),
            path: path.clone(),
            rev: named.document.rev(),
            description: note.and_then(Note::description).map(str::to_owned),
            note_type: note.and_then(Note::note_type),
            evidence: note.and_then(Note::evidence),
            as_of,
            age_days: as_of.map(|date| days_between(date, session.today())),
            scope: site.layout().scope(path).name(),
            superseded_by: note.and_then(Note::superseded_by).map(str::to_owned),
            cautions: note.map(|note| cautions(site, note, &lost)).unwrap_or_default(),
            drifted: !drifted.is_empty(),
            cites: places,
            pinned: note.is_some_and(Note::is_pinned),
            paths: triggers(TriggerKind::Path),
            commands: triggers(TriggerKind::Command),
            errors: triggers(TriggerKind::Error),
            source: note.and_then(|note| note.value("source")).map(str::to_owned),
            outline,
            body,
            is_note: note.is_some(),
        })
    }
}

/// `lost` says what has become of each citation that has drifted.
fn cautions(site: &Site, note: &Note, lost: &[String]) -> Vec<String> {
    let mut cautions = Vec::new();
    if let Some(successor) = note.superseded_by() {
        cautions.push(format!("superseded by {successor}"));
    }
    if !note.scope().holds_at(&site.place()) {
        cautions.push(format!("not true here: its scope is {}", note.scope()));
    }
    for reason in lost {
        cautions
            .push(format!("drifted, as {reason}; see `floppy verify {}`", shell_word(note.slug())));
    }
    cautions
}

/// How a fact is known and how old that is, as in `measured, 12 days old`.
pub(super) fn standing(evidence: Option<Evidence>, age_days: Option<i32>) -> String {
    let age = age_days.map_or("undated".to_owned(), age);
    match evidence {
        Some(evidence) => format!("{evidence}, {age}"),
        None => age,
    }
}

impl fmt::Display for ShownNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "=== {} (rev {}) ===", self.path, self.rev)?;
        if let Some(description) = &self.description {
            writeln!(f, "{description}")?;
        }
        if self.is_note {
            let kind = self.note_type.map(|kind| format!("{kind}; ")).unwrap_or_default();
            let date = self.as_of.map(|date| format!(" (as of {date})")).unwrap_or_default();
            writeln!(f, "[{kind}{}{date}]", standing(self.evidence, self.age_days))?;
        }
        if !self.cites.is_empty() {
            writeln!(f, "Cites {}.", self.cites.join(", "))?;
        }
        if self.pinned {
            writeln!(f, "Pinned.")?;
        }
        let triggers =
            [("path", &self.paths), ("command", &self.commands), ("error", &self.errors)];
        for (kind, texts) in triggers.iter().filter(|(_, texts)| !texts.is_empty()) {
            writeln!(f, "On {kind}: `{}`", texts.join("`, `"))?;
        }
        for caution in &self.cautions {
            writeln!(f, "Caution: {caution}.")?;
        }
        if let Some(entries) = &self.outline {
            if entries.is_empty() {
                writeln!(f, "\nIt has no headings.")?;
            }
            for OutlineEntry { line, level, title, chars, .. } in entries {
                let indent = "  ".repeat(level - 1);
                writeln!(f, "{line:>5}  {indent}{title} ({} characters)", Thousands(*chars))?;
            }
        }
        match self.body.as_deref().unwrap_or_default().trim_end() {
            "" => Ok(()),
            body => writeln!(f, "\n{body}"),
        }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notes: Vec<String> = self.notes.iter().map(ShownNote::to_string).collect();
        f.write_str(&notes.join("\n"))
    }
}

impl Outcome for Shown {}
