//! What the hook says after the agent has used a file or run a command.

use std::path::PathBuf;

use floppy_lint::Printer;
use floppy_model::{Location, RelPath, Role, clip};

use super::run::Run;
use super::triggers::Subjects;
use super::{Hook, NOTES_MAX};

const FINDINGS_MAX: usize = 6;
const WILDCARD_FILES_MAX: usize = 50;

/// A file of the memory or the project that a tool has used.
#[derive(Debug, PartialEq)]
struct TouchedFile {
    location: Location,
    is_write: bool,
}

impl Hook<'_> {
    /// Each call of `say` has all the lines so far, so that a slow step loses nothing of the earlier ones.
    pub(super) fn after_tool(&self, say: &dyn Fn(Vec<String>)) {
        let files = self.touched_files();
        let run = Run::of(self.event, self.dialect.failure);
        if files.is_empty() && run.is_none() {
            tracing::debug!("the tool used no file of the project or the memory");
            return;
        }
        self.record_use_of_notes(&files);
        let mut paths: Vec<&RelPath> = Vec::new();
        let mut written = Vec::new();
        for file in &files {
            if let Location::Project(path) = &file.location {
                paths.push(path);
                written.extend(file.is_write.then_some(path));
            }
        }
        let subjects = Subjects::new(paths, run.as_ref()).with_written(written);
        let mut lines = self.lines_of_applying(&subjects);
        say(lines.clone());
        if let Some(run) = &run {
            let room = NOTES_MAX.saturating_sub(lines.len()).max(1);
            lines.extend(self.notes_quoting(run, room));
            say(lines.clone());
            lines.extend(self.nudge_after_run(run));
            say(lines.clone());
        }
        say([self.findings_in_written(&files), lines].concat());
    }

    fn touched_files(&self) -> Vec<TouchedFile> {
        let environment = self.session.environment();
        let mut files = Vec::new();
        for touch in self.event.touches() {
            for path in files_named(environment.expand(&environment.cwd, &touch.path)) {
                let file =
                    TouchedFile { location: self.site.locate(&path), is_write: touch.is_write };
                if !matches!(file.location, Location::Outside(_)) && !files.contains(&file) {
                    files.push(file);
                }
            }
        }
        files
    }

    /// A note that the agent has opened itself needs no showing. A read is heat.
    fn record_use_of_notes(&self, files: &[TouchedFile]) {
        for file in files {
            let Some(path) = file.location.in_memory() else { continue };
            if self.site.layout().role(path) != Role::Note {
                continue;
            }
            self.marks.first(path.as_str());
            if !file.is_write {
                self.session.log_heat(self.site, &[path.stem()]);
            }
        }
    }

    /// Lint's findings in the notes, indexes and status file that were written. Only this reads the whole memory.
    fn findings_in_written(&self, files: &[TouchedFile]) -> Vec<String> {
        let is_linted = |location: &&Location| {
            location.in_memory().is_some() || self.site.status_locations().contains(location)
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
}

/// The file at `path`, or those that a shell takes a `*` in it for.
fn files_named(path: PathBuf) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path];
    }
    let Some(text) = path.to_str().filter(|text| text.contains('*')) else { return Vec::new() };
    // A shell's `**` is one `*`, and so no whole tree is walked.
    let parts = text.split('*').filter(|part| !part.is_empty()).map(glob::Pattern::escape);
    let ending = if text.ends_with('*') { "*" } else { "" };
    let matches = glob::glob(&(parts.collect::<Vec<_>>().join("*") + ending));
    let paths = matches.into_iter().flatten().flatten();
    paths.filter(|path| path.is_file()).take(WILDCARD_FILES_MAX).collect()
}
