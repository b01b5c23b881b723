//! What the hook says after the agent has read or written a file.

use floppy_lint::Printer;
use floppy_model::{Location, RelPath, Role, clip};
use floppy_ops::read::search;
use floppy_repo::StatusFile;
use floppy_search::Hit;

use super::{Hook, NOTES_MAX};

const FINDINGS_MAX: usize = 6;

/// A file of the memory or the project that a tool has used.
#[derive(Debug)]
struct TouchedFile {
    location: Location,
    is_write: bool,
}

impl Hook<'_> {
    pub(super) fn after_tool(&self) -> Vec<String> {
        let files = self.touched_files();
        if files.is_empty() {
            tracing::debug!("the tool used no file of the project or the memory");
            return Vec::new();
        }
        self.record_use_of_notes(&files);
        let mut lines = self.findings_in_written(&files);
        lines.extend(self.notes_citing(&files));
        lines
    }

    fn touched_files(&self) -> Vec<TouchedFile> {
        let environment = self.session.environment();
        let mut files = Vec::new();
        for touch in self.event.touches() {
            let path = environment.expand(&environment.cwd, &touch.path);
            if !path.is_file() {
                continue;
            }
            let location = self.site.locate(&path);
            if !matches!(location, Location::Outside(_)) {
                files.push(TouchedFile { location, is_write: touch.is_write });
            }
        }
        files
    }

    /// A note that the agent has opened itself needs no showing. A read is heat, and a write ends the quiet turns.
    fn record_use_of_notes(&self, files: &[TouchedFile]) {
        for file in files {
            let Some(path) = file.location.in_memory() else { continue };
            if self.site.layout().role(path) != Role::Note {
                continue;
            }
            self.marks.first(path.as_str());
            if file.is_write {
                self.marks.take("turns");
            } else {
                self.session.log_heat(self.site, &[path.stem()]);
            }
        }
    }

    /// Lint's findings in the notes, indexes and status file that were written. Only this reads the whole memory.
    fn findings_in_written(&self, files: &[TouchedFile]) -> Vec<String> {
        let is_linted = |location: &&Location| {
            location.in_memory().is_some()
                || self.site.status_location(StatusFile::Project).as_ref() == Some(location)
        };
        let written = files.iter().filter(|file| file.is_write).map(|file| &file.location);
        let written: Vec<&Location> = written.filter(is_linted).collect();
        if written.is_empty() {
            return Vec::new();
        }
        let findings = self.session.findings(self.site, &self.workspace.snapshot());
        let mut lines = Vec::new();
        for found in findings.diagnostics() {
            let is_own = found.location().is_some_and(|location| written.contains(&location));
            if is_own && lines.len() < FINDINGS_MAX {
                let line = Printer::new().line(found);
                let help = found.help().unwrap_or_default();
                lines.push(format!("- lint {}: {}; {help}", found.rule(), clip(&line, 260)));
            }
        }
        lines
    }

    /// A line for each note that cites one of the project's files, and has not been shown.
    fn notes_citing(&self, files: &[TouchedFile]) -> Vec<String> {
        let mut paths: Vec<&RelPath> = Vec::new();
        for file in files {
            if let Location::Project(path) = &file.location {
                paths.push(path);
            }
        }
        let mut lines = Vec::new();
        if paths.is_empty() {
            return lines;
        }
        let place = self.site.place();
        for note in self.workspace.notes_citing(&paths) {
            let citations = note.citations();
            let Some(cited) = citations.iter().find(|it| paths.contains(&it.path())) else {
                continue;
            };
            let path = note.path();
            if !note.scope().holds_at(&place) || note.superseded_by().is_some() {
                tracing::debug!(note = %path, "superseded, or not true on this machine");
            } else if !self.marks.first(path.as_str()) {
                tracing::debug!(note = %path, "shown before in this context");
            } else {
                let line = search::line(self.session, Hit::of_note(self.site.layout(), &note));
                lines.push(format!("- On {}: {}", cited.place(), clip(&line, 320)));
            }
            if lines.len() == NOTES_MAX {
                break;
            }
        }
        lines
    }
}
