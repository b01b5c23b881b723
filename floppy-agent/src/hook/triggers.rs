//! The notes whose triggers an event meets, and the notes that cite its files.

use floppy_model::{Note, RelPath, Trigger, TriggerKind, clip, one_line};
use floppy_repo::Wanted;
use floppy_search::Hit;

use super::run::Run;
use super::{Hook, NOTES_MAX};

/// Someone asked for these notes, so more of them come at once than of those that floppy picks.
const TRIGGERED_MAX: usize = 6;
const NAMED_MAX: usize = 20;

/// A note that applies, and the file or the trigger that makes it so.
pub(super) struct Applying {
    pub(super) note: Note,
    pub(super) occasion: String,
    is_triggered: bool,
}

/// What the triggers of each kind are held against.
#[derive(Default)]
pub(super) struct Subjects<'a> {
    paths: Vec<&'a RelPath>,
    command: String,
    output: String,
}

impl<'a> Subjects<'a> {
    pub(super) fn new(paths: Vec<&'a RelPath>, run: Option<&Run>) -> Self {
        let Some(run) = run else { return Self { paths, ..Self::default() } };
        Self { paths, command: Trigger::folded(&run.command), output: Trigger::folded(&run.output) }
    }

    fn wanted(&self) -> Vec<Wanted<'a>> {
        let mut wanted: Vec<Wanted> = self.paths.iter().map(|path| Wanted::Citing(path)).collect();
        for (kind, is_empty) in [
            (TriggerKind::Path, self.paths.is_empty()),
            (TriggerKind::Command, self.command.is_empty()),
            (TriggerKind::Error, self.output.is_empty()),
        ] {
            if !is_empty {
                wanted.push(Wanted::Triggered(kind));
            }
        }
        wanted
    }

    fn meeting_trigger_of(&self, note: &Note) -> Option<String> {
        for (kind, text) in
            [(TriggerKind::Error, &self.output), (TriggerKind::Command, &self.command)]
        {
            if let Some(trigger) = note.triggers(kind).iter().find(|it| it.matches_folded(text)) {
                return Some(format!("`{}`", clip(&one_line(trigger.as_str()), 80)));
            }
        }
        let globs = note.triggers(TriggerKind::Path);
        let is_met = |path: &&&RelPath| globs.iter().any(|glob| glob.matches(path.as_str()));
        self.paths.iter().find(is_met).map(|path| path.to_string())
    }

    fn cited_by(&self, note: &Note) -> Option<String> {
        let citations = note.citations();
        let cited = citations.iter().find(|citation| self.paths.contains(&citation.path()))?;
        Some(cited.place().to_string())
    }
}

impl Hook<'_> {
    /// Those with a trigger come first.
    pub(super) fn notes_applying(&self, subjects: &Subjects) -> Vec<Applying> {
        let wanted = subjects.wanted();
        let mut applying = Vec::new();
        if wanted.is_empty() {
            return applying;
        }
        let place = self.site.place();
        for note in self.workspace.notes_wanted(&wanted) {
            let triggered = subjects.meeting_trigger_of(&note);
            let is_triggered = triggered.is_some();
            let Some(occasion) = triggered.or_else(|| subjects.cited_by(&note)) else { continue };
            if note.is_in_force(&place) {
                applying.push(Applying { note, occasion, is_triggered });
            } else {
                tracing::debug!(note = %note.path(), "superseded, or not true on this machine");
            }
        }
        applying.sort_by_key(|it| !it.is_triggered);
        applying
    }

    /// A line for each that has not been shown. Those for which there is no room come with a later event.
    pub(super) fn lines_of_applying(&self, subjects: &Subjects) -> Vec<String> {
        let mut lines = Vec::new();
        let mut waiting = Vec::new();
        let applying = self.notes_applying(subjects);
        for Applying { note, occasion, is_triggered } in &applying {
            if lines.len() < if *is_triggered { TRIGGERED_MAX } else { NOTES_MAX } {
                let hit = Hit::of_note(self.site.layout(), note);
                if self.is_news(&hit) {
                    lines.push(format!("- On {occasion}: {}", self.line(hit)));
                }
            } else if *is_triggered && !self.marks.has(note.path().as_str()) {
                waiting.push(note.slug());
            }
        }
        if !waiting.is_empty() {
            let named = waiting[..waiting.len().min(NAMED_MAX)].join(", ");
            lines.push(format!("Notes that apply too ({}): {named}.", waiting.len()));
        }
        lines
    }
}
