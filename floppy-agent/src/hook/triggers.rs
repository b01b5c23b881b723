//! The notes whose triggers an event meets, and the notes that cite its files.

use floppy_model::{Note, RelPath, Subject, Trigger, TriggerKind, clip, one_line};
use floppy_ops::shell_word;
use floppy_repo::{Site, Wanted};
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
    /// A file of the event in which the code that it cites has changed.
    drifted_in: Option<RelPath>,
}

/// What the triggers of each kind are held against.
#[derive(Default)]
pub(super) struct Subjects<'a> {
    paths: Vec<&'a RelPath>,
    /// Those of the paths that were written.
    written: Vec<&'a RelPath>,
    command: String,
    output: String,
}

impl<'a> Subjects<'a> {
    pub(super) fn new(paths: Vec<&'a RelPath>, run: Option<&Run>) -> Self {
        let Some(run) = run else { return Self { paths, ..Self::default() } };
        let (command, output) = (Trigger::folded(&run.command), Trigger::folded(&run.output));
        Self { paths, command, output, ..Self::default() }
    }

    pub(super) fn with_written(self, written: Vec<&'a RelPath>) -> Self {
        Self { written, ..self }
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

    /// What `note` cites in the event's files: its place as it is now, and a file in which it has changed.
    fn cited_by(&self, site: &Site, note: &Note) -> (Option<String>, Option<RelPath>) {
        let (mut place, mut drifted_in) = (None, None);
        // A common note's path may be another project's, which only unchanged code can rule out.
        let is_of_project = note.scope().subject == Subject::Project;
        for citation in note.citations().iter().filter(|it| self.paths.contains(&it.path())) {
            match site.citation_now(citation) {
                Some(now) => place = place.or(Some(now.place())),
                None if is_of_project => {
                    place = place.or(Some(citation.path().to_string()));
                    if drifted_in.is_none() || self.written.contains(&citation.path()) {
                        drifted_in = Some(citation.path().clone());
                    }
                }
                None => {}
            }
        }
        (place, drifted_in.filter(|_| site.owns_citations(note.scope())))
    }

    fn has_outdated(&self, applying: &Applying) -> bool {
        applying.drifted_in.as_ref().is_some_and(|path| self.written.contains(&path))
    }
}

impl Hook<'_> {
    /// Those that an edit may have made wrong come first, and then those with a trigger.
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
            let (cited, drifted_in) = subjects.cited_by(self.site, &note);
            let Some(occasion) = triggered.or(cited) else { continue };
            if note.is_in_force(&place) {
                applying.push(Applying { note, occasion, is_triggered, drifted_in });
            } else {
                tracing::debug!(note = %note.path(), "superseded, or not true on this machine");
            }
        }
        applying.sort_by_key(|it| (!subjects.has_outdated(it), !it.is_triggered));
        applying
    }

    /// A line for each that has not been shown. Those for which there is no room come with a later event.
    pub(super) fn lines_of_applying(&self, subjects: &Subjects) -> Vec<String> {
        let mut lines = Vec::new();
        let mut waiting = Vec::new();
        let applying = self.notes_applying(subjects);
        for applies in &applying {
            let Applying { note, occasion, is_triggered, drifted_in } = applies;
            // A note that was shown before is news again once its code has changed, but only once.
            let drift_mark = format!("drifted {} {}", note.path(), note.rev());
            let is_outdated = subjects.has_outdated(applies) && !self.marks.has(&drift_mark);
            let is_asked_for = *is_triggered || is_outdated;
            if lines.len() >= if is_asked_for { TRIGGERED_MAX } else { NOTES_MAX } {
                if is_outdated || *is_triggered && !self.marks.has(note.path().as_str()) {
                    waiting.push(note.slug());
                }
                continue;
            }
            let hit = Hit::of_note(self.site.layout(), note);
            let is_news = self.is_news(&hit);
            if let Some(file) = drifted_in.as_ref().filter(|_| is_outdated) {
                let confirm = format!("verify {} --confirm", shell_word(note.slug()));
                lines.push(format!(
                    "- May now be wrong, as its lines of {file} have changed (correct it, or run `{}`): {}",
                    self.session.command(&confirm),
                    self.line(hit)
                ));
            } else if is_news {
                lines.push(format!("- On {occasion}: {}", self.line(hit)));
            }
            if drifted_in.is_some() && (is_outdated || is_news) {
                self.marks.first(&drift_mark);
            }
        }
        if !waiting.is_empty() {
            let named = waiting[..waiting.len().min(NAMED_MAX)].join(", ");
            lines.push(format!("Notes that apply too ({}): {named}.", waiting.len()));
        }
        lines
    }
}
