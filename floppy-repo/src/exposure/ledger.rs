//! The record of what has been private, in the repository's git folder.
//!
//! A private note may be changed or removed before the commits that once shared it are pushed, so
//! each write to one leaves its marks here.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use floppy_model::{Memory, Plan, RelPath, Role, one_line};

use super::marks::{note_marks, prose_marks, slug_mark};
use crate::error::At;
use crate::files::read_if_there;
use crate::{Error, Project, Site};

const LEDGER: &str = "floppy.private";

#[derive(Default)]
pub(super) struct Ledger {
    /// The marks of private text, each with the slug of its note.
    pub(super) private: BTreeMap<String, String>,
    /// Those that a shared note had first, such as the lines of a template.
    pub(super) common: BTreeSet<String>,
}

impl Site {
    /// Records the private notes that `plan` touches, and the private text that it shares.
    pub(crate) fn record_private_text(
        &self,
        plan: &Plan,
        memory: &dyn Fn() -> Memory,
    ) -> Result<(), Error> {
        let mut private = BTreeMap::new();
        let mut shared_changes = Vec::new();
        for change in plan.changes() {
            let Some(path) = change.location().in_memory() else { continue };
            if self.layout.role(path) != Role::Note {
                continue;
            }
            if !self.layout.scope(path).is_private() {
                shared_changes.push((path, change));
                continue;
            }
            for bytes in [change.before(), change.after()].into_iter().flatten() {
                let marks = self.marks_of(path, bytes);
                private.extend(marks.into_iter().map(|mark| (mark, one_line(path.stem()))));
            }
        }
        let Some(ledger) = self.ledger().filter(|_| !private.is_empty()) else { return Ok(()) };
        let mut lines = String::new();
        for (path, change) in &shared_changes {
            // A note that a plan creates from a private one is being shared on purpose.
            let (None, Some(bytes)) = (change.before(), change.after()) else { continue };
            for mark in self.marks_of(path, bytes) {
                if private.remove(&mark).is_some() {
                    lines += &format!("shared {mark}\n");
                }
            }
        }
        let known = self.read_ledger()?.private;
        private.retain(|mark, _| !known.contains_key(mark));
        let common =
            if private.is_empty() { BTreeSet::new() } else { shared_prose(&memory().after(plan)) };
        for (mark, slug) in &private {
            lines += &format!("private {mark} {slug}\n");
            if common.contains(mark) {
                lines += &format!("common {mark}\n");
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        // The first newline ends a line that a crash may have cut.
        let file = File::options().append(true).create(true).open(&ledger);
        let written = file.and_then(|mut file| file.write_all(format!("\n{lines}").as_bytes()));
        // Where the git folder cannot be written, only a note that was shared depends on the record.
        let takes_shared_note = shared_changes.iter().any(|(_, change)| change.after().is_none());
        if takes_shared_note {
            written.at("write", &ledger).map_err(Error::blame_git_dir)
        } else {
            Ok(())
        }
    }

    fn marks_of(&self, path: &RelPath, bytes: &[u8]) -> Vec<String> {
        let file = floppy_model::File::parse(&self.layout, path.clone(), Ok(bytes.to_vec()));
        file.note().map_or_else(|| vec![slug_mark(path.stem())], note_marks)
    }

    /// The ledger is with the commits that it guards, where each work tree finds it.
    fn ledger(&self) -> Option<PathBuf> {
        Some(Project::around(&self.dir).common_dir()?.join(LEDGER))
    }

    pub(super) fn read_ledger(&self) -> Result<Ledger, Error> {
        let mut ledger = Ledger::default();
        let Some(file) = self.ledger() else { return Ok(ledger) };
        let bytes = read_if_there(&file)?.unwrap_or_default();
        for line in String::from_utf8_lossy(&bytes).lines() {
            match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
                ["private", mark, slug] => {
                    drop(ledger.private.insert(mark.to_owned(), slug.to_owned()))
                }
                ["common", mark] => drop(ledger.common.insert(mark.to_owned())),
                ["shared", mark] => drop(ledger.private.remove(mark)),
                _ => {}
            }
        }
        Ok(ledger)
    }
}

fn shared_prose(memory: &Memory) -> BTreeSet<String> {
    memory.notes().filter(|note| !note.scope().is_private()).flat_map(prose_marks).collect()
}
