//! Gathers from git and the disk what `floppy-gate` judges.

mod changes;
mod code;
mod selection;
mod wiring;

use floppy_gate::{Gate, ProposedCommit, Verdict};
use floppy_lint::{Diagnostic, Linter, Severity};
use floppy_model::{Location, RelPath, Text};
pub use selection::{NameFault, Naming, Selection};
pub use wiring::{LooseEnd, WiringFault};

use crate::{Error, Exposure, ExposureKind, Holder, PendingCommit, Site, Snapshot, StatusFile};

/// What a commit must not do to the project's status file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatusFault {
    /// This journal is committed without it.
    JournalAlone(RelPath),
    /// It has lost the table row that starts with this.
    LostRow(String),
}

/// Everything that speaks against a commit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgment {
    /// What lint and the ratchet say.
    pub verdict: Verdict,
    /// What it does to the status file.
    pub status_faults: Vec<StatusFault>,
    /// What it would give away that lint does not report, and in which file. `None` is the message.
    pub exposures: Vec<(Option<Location>, ExposureKind)>,
}

/// What the commits of one selection are measured against.
pub struct CommitGate<'a> {
    site: &'a Site,
    selection: &'a Selection,
    on_disk: &'a Snapshot,
    committed: &'a Snapshot,
    linter: Linter,
}

impl<'a> CommitGate<'a> {
    /// A gate between `committed`, which [`Site::baseline`] gives, and `on_disk`.
    pub fn new(
        site: &'a Site,
        selection: &'a Selection,
        on_disk: &'a Snapshot,
        committed: &'a Snapshot,
    ) -> Result<Self, Error> {
        let linter = site.with_lint_levels(Linter::new().without_fixes())?;
        Ok(Self { site, selection, on_disk, committed, linter })
    }

    /// Judges one pending commit for each of the selection's repositories.
    pub fn judge(&self, commits: &[&PendingCommit], message: &str) -> Result<Judgment, Error> {
        let Self { site, selection, on_disk, committed, linter } = self;
        let commits: Vec<_> = selection.holders().iter().zip(commits.iter().copied()).collect();
        let after = site.after_commits(committed, &commits, on_disk.memory())?;

        let mut proposed =
            ProposedCommit::new(committed.version(), after.version(), on_disk.version());
        proposed.chosen = selection.chosen().map(|(_, file)| (&file.location, file.kind)).collect();
        proposed.leaves_changes_out = selection.unlisted().next().is_some();
        proposed.ignored = selection.ignored().iter().map(|file| &file.location).collect();
        let verdict = Gate::new(linter, &|| site.surroundings(on_disk)).judge(&proposed);

        let brought: Vec<&Diagnostic> = verdict.brought.iter().map(|(found, _)| found).collect();
        let mut exposures = Vec::new();
        for (holder, commit) in commits {
            for exposure in site.exposures(holder, commit, message, on_disk.memory())? {
                let file = exposed_file(holder, &exposure);
                if !is_linted_secret(&exposure.kind, file.as_ref(), &brought) {
                    exposures.push((file, exposure.kind));
                }
            }
        }
        let status_faults = site.status_faults(selection, committed, &after);
        Ok(Judgment { verdict, status_faults, exposures })
    }
}

impl Site {
    /// What a commit of `selection` does wrong to the status file, where it leads from `before` to `after`.
    pub fn status_faults(
        &self,
        selection: &Selection,
        before: &Snapshot,
        after: &Snapshot,
    ) -> Vec<StatusFault> {
        let Some(status) = self.status_location(StatusFile::Project) else { return Vec::new() };
        if selection.chosen().all(|(_, file)| file.location != status) {
            let chosen: Vec<_> = selection.chosen().map(|(_, it)| (&it.path, it.kind)).collect();
            let journal = floppy_gate::journal_without_status(&self.project_name(&status), &chosen);
            return Vec::from_iter(journal.cloned().map(StatusFault::JournalAlone));
        }
        let old = before.status(&status).map_or("", Text::as_str);
        let new = after.status(&status).map_or("", Text::as_str);
        let lost = floppy_edit::status::lost_rows(old, new, &self.config().regress_marks());
        lost.iter().map(|row| StatusFault::LostRow(row.to_string())).collect()
    }
}

/// The file that an exposure is in, unless it is in the message.
fn exposed_file(holder: &Holder, exposure: &Exposure) -> Option<Location> {
    let path = exposure.path.as_deref()?;
    Some(match RelPath::new(path) {
        Ok(path) => holder.location_of(&path),
        Err(_) => Location::Outside(holder.git().root().join(path)),
    })
}

/// Whether lint refuses the same secret, which it does with the number of its line.
fn is_linted_secret(kind: &ExposureKind, file: Option<&Location>, found: &[&Diagnostic]) -> bool {
    let is_same = |found: &&Diagnostic| {
        found.rule() == "secret" && found.severity() == Severity::Error && found.location() == file
    };
    matches!(kind, ExposureKind::Secret(_)) && found.iter().any(is_same)
}
