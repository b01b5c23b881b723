//! Says what one commit did to some notes, given their versions before and after it.

use std::fmt;

use floppy_model::{Date, Evidence, Note, RelPath, clip, one_line};
use floppy_text::mask_secrets;
use serde::Serialize;

use crate::Commit;

/// The fields whose changes are spelt out.
const FIELDS: [&str; 5] = ["description", "evidence", "as_of", "cites", "superseded_by"];

/// What happened to a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoteEventKind {
    /// It is new.
    Added,
    /// Its text changed.
    Changed,
    /// It went to another folder.
    Moved,
    /// It got another slug.
    Renamed,
    /// It went, and another note took its place.
    Replaced,
    /// It went.
    Removed,
}

impl fmt::Display for NoteEventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Moved => "moved",
            Self::Renamed => "renamed",
            Self::Replaced => "replaced",
            Self::Removed => "removed",
        })
    }
}

/// One thing that happened to one note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NoteEvent {
    /// The commit's hash. It is `None` for a change that is not committed, as are the next three.
    pub commit: Option<String>,
    /// The commit's day.
    pub date: Option<Date>,
    /// The commit's author.
    pub author: Option<String>,
    /// The first line of the commit's message.
    pub subject: Option<String>,
    /// What happened.
    pub kind: NoteEventKind,
    /// The note.
    pub path: RelPath,
    /// Its former path, if it was moved or renamed.
    pub from: Option<RelPath>,
    /// Its description at that time.
    pub description: Option<String>,
    /// Its evidence at that time.
    pub evidence: Option<Evidence>,
    /// The date of that evidence.
    pub as_of: Option<Date>,
    /// One line for each field that changed.
    pub changes: Vec<String>,
}

impl NoteEvent {
    fn new(commit: Option<&Commit>, kind: NoteEventKind, note: &Note) -> Self {
        Self {
            commit: commit.map(|commit| commit.id.clone()),
            date: commit.map(|commit| commit.date),
            author: commit.map(|commit| commit.author.clone()),
            subject: commit.map(|commit| commit.subject.clone()),
            kind,
            path: note.path().clone(),
            from: None,
            description: note.description().map(str::to_owned),
            evidence: note.evidence(),
            as_of: note.as_of(),
            changes: Vec::new(),
        }
    }
}

pub(super) fn events(commit: Option<&Commit>, before: &[Note], after: &[Note]) -> Vec<NoteEvent> {
    let mut gone: Vec<&Note> = before.iter().collect();
    gone.retain(|old| after.iter().all(|new| new.path() != old.path()));

    let mut events = Vec::new();
    for new in after {
        let mut event = NoteEvent::new(commit, NoteEventKind::Added, new);
        let mut old = before.iter().find(|old| old.path() == new.path());
        let is_origin = |old: &&Note| old.slug() == new.slug() || has_same_text(old, new);
        if old.is_some() {
            event.kind = NoteEventKind::Changed;
        } else if let Some(position) = gone.iter().position(is_origin) {
            let origin = gone.remove(position);
            let keeps_slug = origin.slug() == new.slug();
            event.kind = if keeps_slug { NoteEventKind::Moved } else { NoteEventKind::Renamed };
            event.from = Some(origin.path().clone());
            old = Some(origin);
        }
        event.changes = differences(old, new);
        events.push(event);
    }
    for old in gone {
        let mut event = NoteEvent::new(commit, NoteEventKind::Removed, old);
        if let Some(heir) = after.iter().find(|new| new.replaces().contains(&old.slug())) {
            event.kind = NoteEventKind::Replaced;
            event.changes.push(format!("by {}", heir.slug()));
        }
        events.push(event);
    }
    events
}

pub(super) fn has_same_text(old: &Note, new: &Note) -> bool {
    old.body() == new.body() && old.description() == new.description()
}

fn differences(old: Option<&Note>, new: &Note) -> Vec<String> {
    let mut lines = Vec::new();
    let Some(old) = old else {
        for key in FIELDS {
            lines.extend(field(new, key).map(|value| format!("{key}: {value}")));
        }
        return lines;
    };
    for key in FIELDS {
        let was = field(old, key);
        let now = field(new, key);
        if was != now {
            let [was, now] = [was, now].map(|value| value.unwrap_or_else(|| "none".to_owned()));
            lines.push(format!("{key}: {was} → {now}"));
        }
    }
    if one_line(old.body()) != one_line(new.body()) {
        let [was, now] = [old, new].map(|note| note.body().chars().count());
        lines.push(format!("body: {was} → {now} characters"));
    }
    lines
}

fn field(note: &Note, key: &str) -> Option<String> {
    if key == "cites" {
        let citations = note.values(key);
        return if citations.is_empty() { None } else { Some(citations.join(", ")) };
    }
    // Half a secret is no longer recognised, so it is masked before it is clipped.
    let text = one_line(&mask_secrets(note.value(key)?));
    Some(clip(&text, 200).into_owned())
}

#[cfg(test)]
mod tests {
    use floppy_model::Note;
    use floppy_testing::plain;

    use super::events;

    fn told(before: &str, after: &str) -> Vec<String> {
        let notes = |fixture| plain(fixture).notes().cloned().collect::<Vec<Note>>();
        let mut lines = Vec::new();
        for event in events(None, &notes(before), &notes(after)) {
            let from = event.from.map(|from| format!("{from} to ")).unwrap_or_default();
            lines.push(format!("{} {from}{} {:?}", event.kind, event.path, event.changes));
        }
        lines
    }

    #[test]
    fn the_same_slug_elsewhere_is_a_move_and_the_same_text_a_rename() {
        assert_eq!(
            told("=== a.md\nOne.\n=== b.md\nTwo.\n", "=== c.md\nTwo.\n=== h/a.md\nOther.\n"),
            [r#"renamed b.md to c.md []"#, r#"moved a.md to h/a.md ["body: 5 → 7 characters"]"#]
        );
    }

    #[test]
    fn a_note_that_goes_is_replaced_only_if_another_says_so() {
        assert_eq!(
            told(
                "=== a.md\nOne.\n=== b.md\nTwo.\n",
                "=== c.md\n---\nreplaces: [a]\nevidence: read\n---\nThree.\n"
            ),
            [r#"added c.md ["evidence: read"]"#, r#"replaced a.md ["by c"]"#, "removed b.md []"]
        );
    }

    #[test]
    fn rewrapping_is_no_change_to_the_body_and_a_dropped_field_is_named() {
        assert_eq!(
            told("=== a.md\n---\nas_of: 2026-01-02\n---\nOne\ntwo.\n", "=== a.md\nOne two.\n"),
            [r#"changed a.md ["as_of: 2026-01-02 → none"]"#]
        );
    }

    #[test]
    fn a_secret_that_the_clipping_cuts_is_still_masked() {
        let token = floppy_testing::token();
        let after = format!("=== a.md\n---\ndescription: {}={token}\n---\n", "x".repeat(180));
        let line = told("", &after).remove(0);
        assert!(line.contains("description: xxx"), "{line}");
        assert!(!line.contains(&token[4..12]), "{line}");
    }
}
