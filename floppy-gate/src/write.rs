//! What one write brings that its author should hear of at once.

use std::collections::BTreeSet;

use floppy_lint::Diagnostic;
use floppy_model::{
    Audience, Change, Location, Memory, Note, NoteType, Plan, QUOTA_FILE, RelPath, Text,
};
use floppy_quota::{Band, Pins, Quota};
use floppy_text::find_secrets;

use crate::{Gate, Version};

/// The lint rules that a write can break.
const WATCHED: [&str; 9] = [
    "index-truncated",
    "corpus-quota",
    "half-quota",
    "note-quota",
    "pointer-quota",
    "broken-link",
    "private-link",
    "duplicate-slug",
    "invalid-trigger",
];

/// What the first secret looks like that `plan` brings, if it brings any.
///
/// A secret that is already in its files may stay, or the edit that removes it could be refused.
pub fn new_secret(plan: &Plan) -> Option<&'static str> {
    let mut known = BTreeSet::new();
    for change in plan.changes() {
        known.extend(secrets_in(change.before()).into_iter().map(|(value, _)| value));
    }
    for change in plan.changes() {
        for (value, kind) in secrets_in(change.after()) {
            if !known.contains(&value) {
                return Some(kind);
            }
        }
    }
    None
}

/// Each secret's value, and what it looks like.
fn secrets_in(bytes: Option<&[u8]>) -> Vec<(String, &'static str)> {
    let text = Text::decode(bytes.unwrap_or_default().to_vec()).unwrap_or_default();
    let secrets = find_secrets(text.as_str()).into_iter();
    secrets.map(|secret| (text.as_str()[secret.span].to_owned(), secret.kind)).collect()
}

/// The notes about a person that `plan` shares, where it leads from `before` to `after`.
pub fn shared_personal_notes<'a>(before: &Memory, after: &'a Memory, plan: &Plan) -> Vec<&'a Note> {
    let is_shared_personal =
        |note: &Note| note.note_type() == Some(NoteType::User) && !note.scope().is_private();
    let mut notes = Vec::new();
    if after.layout().is_plain() {
        return notes;
    }
    for path in plan.changes().filter_map(|change| change.location().in_memory()) {
        if let Some(note) = after.note(path.as_str())
            && is_shared_personal(note)
            && !before.note(path.as_str()).is_some_and(is_shared_personal)
        {
            notes.push(note);
        }
    }
    notes
}

/// The pinned notes among which `plan` puts one more than there is room for, where it leads from `before` to `after`.
pub fn crowded_pins<'a>(before: &'a Memory, after: &Memory, plan: &Plan) -> Option<Vec<&'a Note>> {
    let mut changed = plan.changes().filter_map(|change| change.location().in_memory());
    if !changed.any(|path| after.note(path.as_str()).is_some_and(Note::is_pinned)) {
        return None;
    }
    let (old, new) = (Pins::of(before), Pins::of(after));
    let is_crowded = |audience: &Audience| {
        let fill = new.fill(*audience);
        fill.band() == Band::Over && fill.used > old.fill(*audience).used
    };
    [Audience::Shared, Audience::Private].into_iter().find(is_crowded).map(|it| old.of_audience(it))
}

/// The pinned notes that `plan` removes or supersedes, and whose description no pin has afterwards.
pub fn lost_pins<'a>(before: &'a Memory, after: &Memory, plan: &Plan) -> Vec<&'a Note> {
    let is_current = |note: &Note| note.superseded_by().is_none();
    let is_said = |old: &Note| {
        after.notes().any(|new| new.is_current_pin() && new.description() == old.description())
    };
    let changed = plan.changes().filter_map(|change| change.location().in_memory());
    changed
        .filter(|path| !after.note(path.as_str()).is_some_and(is_current))
        .filter_map(|path| before.note(path.as_str()))
        .filter(|old| old.is_current_pin() && !is_said(old))
        .collect()
}

impl Gate<'_> {
    /// The ceilings that `plan` passes and the links that it breaks, given the memory that it leaves.
    pub fn brought_by_write(&self, plan: &Plan, after: Version) -> Vec<Diagnostic> {
        if plan.is_empty() {
            return Vec::new();
        }
        let memory = after.memory;
        let growing = plan.changes().filter(|change| grows(plan, change));
        let grown: BTreeSet<&Location> = growing.map(Change::location).collect();
        let grown_notes = grown.iter().filter_map(|file| memory.note(file.in_memory()?.as_str()));
        let grown_halves: Vec<&str> =
            grown_notes.filter_map(|note| memory.layout().half(note.path())).collect();
        let cap_lines = cap_lines(memory, &grown_halves);
        let quota_file = Location::Memory(RelPath::fixed(QUOTA_FILE));

        let is_brought = |found: &&Diagnostic| {
            let Some(location) = found.location() else { return false };
            match found.rule() {
                "half-quota" => found.line().is_some_and(|line| cap_lines.contains(&line)),
                "index-truncated" => plan.get(location).is_some(),
                _ if *location == quota_file => !grown_halves.is_empty(),
                _ => grown.contains(location),
            }
        };
        let changed = plan.changes().map(Change::location).chain([&quota_file]);
        let focus = changed.filter_map(Location::in_memory).cloned();
        let surroundings = self.surroundings_of(after).with_focus(focus);
        let findings =
            self.linter.check_only(memory, &surroundings, |rule| WATCHED.contains(&rule));
        findings.diagnostics().iter().filter(is_brought).cloned().collect()
    }
}

/// Whether a change leaves its file longer than it was, here or where it came from.
fn grows(plan: &Plan, change: &Change) -> bool {
    let origin = change.moved_from().and_then(|from| plan.get(from)).unwrap_or(change);
    change.after().map(<[u8]>::len) > origin.before().map(<[u8]>::len)
}

/// The lines of `quota.lock` that hold the caps of these halves.
fn cap_lines(memory: &Memory, halves: &[&str]) -> Vec<usize> {
    let Some(lock) = memory.document(QUOTA_FILE) else { return Vec::new() };
    let quota = Quota::parse(lock.as_str());
    let spans = halves.iter().filter_map(|half| quota.span(&Quota::key(Some(half))));
    spans.map(|span| lock.text().position(span.start).line).collect()
}
