//! Notes that wait for their pointer until they are on the default branch, so that no two branches change one index.

use floppy_lint::{Linter, Repairs, Surroundings};
use floppy_model::{File, Location, Memory, Note};

use crate::{Error, Site, Snapshot};

const RULE: &str = "orphan-note";

impl Site {
    /// Whether a note that is added now gets no pointer.
    pub fn leaves_notes_unfiled(&self) -> bool {
        // A store's branches are not the code's.
        self.config().leaves_branch_notes_unfiled()
            && !self.is_external()
            && self.branches().is_ok_and(|branches| !branches.is_on_default())
    }

    /// Whether this is where the notes that wait get their pointers.
    pub fn files_notes(&self) -> bool {
        self.config().leaves_branch_notes_unfiled() && !self.leaves_notes_unfiled()
    }

    /// The notes that wait for a pointer. One for which `linter` has `orphan-note` off needs none.
    pub fn unfiled_notes<'a>(&self, snapshot: &'a Snapshot, linter: Linter) -> Vec<&'a Note> {
        let memory = snapshot.memory();
        if !self.config().leaves_branch_notes_unfiled() {
            return Vec::new();
        }
        let around = Surroundings::new().filing_notes();
        let findings = linter.without_fixes().check_only(memory, &around, |rule| rule == RULE);
        let paths = findings.diagnostics().iter().filter_map(|found| found.location());
        paths.filter_map(Location::in_memory).filter_map(|it| memory.note(it.as_str())).collect()
    }

    /// The pointers for those notes, as far as their indexes have room.
    pub fn plan_filing(&self, memory: &Memory, linter: Linter) -> Repairs {
        let around = Surroundings::new().filing_notes();
        linter.retain(|rule| rule == RULE).fix(memory, &around, false)
    }

    /// `memory` without the notes that no commit has yet.
    pub fn without_new_notes(&self, memory: &Memory) -> Result<Memory, Error> {
        let new = self.uncommitted_notes()?;
        let is_new = |file: &File| new.iter().any(|note| note.path() == file.path());
        let files = memory.files().iter().filter(|file| !is_new(file)).cloned();
        Ok(Memory::new(memory.layout().clone(), files))
    }
}
