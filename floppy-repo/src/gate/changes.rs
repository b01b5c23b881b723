//! Lints only what has changed: since a revision, or in git's index.

use floppy_gate::{Comparison, Gate, with_files_outside_git};
use floppy_lint::{Diagnostic, Linter};
use floppy_model::Location;

use super::{exposed_file, is_linted_secret};
use crate::{Error, ExposureKind, Holder, Past, Site, Snapshot};

impl Site {
    /// The memory at each repository's `HEAD`, for a change to be measured against.
    ///
    /// Scopes outside git have no committed state, so they are taken from `on_disk`.
    pub fn baseline(&self, holders: &[Holder], on_disk: &Snapshot) -> Result<Snapshot, Error> {
        let committed = self.committed_beside(holders, on_disk.memory())?;
        Ok(with_scopes_outside_git(committed, holders, on_disk))
    }

    /// The findings of `snapshot` that the memory did not have at a revision or on a day.
    pub fn lint_since(
        &self,
        snapshot: &Snapshot,
        when: &str,
        linter: Linter,
    ) -> Result<Comparison, Error> {
        self.require_router(snapshot.memory())?;
        let linter = self.with_lint_levels(linter)?;
        let holders = self.holders();
        // Before the first commit everything is new, and a pre-commit hook must work then too.
        let before = if when == "HEAD" {
            self.baseline(&holders, snapshot)?
        } else {
            with_scopes_outside_git(self.past(when)?, &holders, snapshot)
        };
        let surroundings = || self.surroundings(snapshot);
        Ok(Gate::new(&linter, &surroundings).compare(before.version(), snapshot.version()))
    }

    /// The findings that the staged changes bring, by the bytes that `git commit` would commit.
    ///
    /// `advise` gives the next step for something that the commit would give away.
    pub fn lint_staged(
        &self,
        on_disk: &Snapshot,
        linter: Linter,
        advise: impl Fn(&ExposureKind) -> String,
    ) -> Result<Comparison, Error> {
        self.require_router(on_disk.memory())?;
        let linter = self.with_lint_levels(linter)?;
        let holders = self.holders();
        // The project's own repository comes last, and is the one whose hook runs this.
        let holder = holders.last().ok_or_else(|| Error::NotARepository(self.dir.clone()))?;
        let staged = self.staged(holder)?;
        let before = self.baseline(&holders, on_disk)?;
        let after = self.after_commits(&before, &[(holder, &staged)], on_disk.memory())?;
        let surroundings = || self.surroundings(on_disk);
        let mut comparison =
            Gate::new(&linter, &surroundings).compare(before.version(), after.version());

        let brought: Vec<&Diagnostic> = comparison.brought.diagnostics().iter().collect();
        let mut exposed = surroundings();
        for exposure in self.exposures(holder, &staged, "", on_disk.memory())? {
            let Some(file) = exposed_file(holder, &exposure) else { continue };
            let kind = &exposure.kind;
            if !is_secret_in_code(kind, &file) && !is_linted_secret(kind, Some(&file), &brought) {
                let message = format!("the staged file {kind}");
                exposed = exposed.with_exposure(file, &message, &advise(kind));
            }
        }
        let exposures = linter.check_only(after.memory(), &exposed, |rule| rule == "exposure");
        comparison.brought = comparison.brought.joined(exposures);
        Ok(comparison)
    }
}

/// A secret in the project's code is for the project's own checks.
fn is_secret_in_code(kind: &ExposureKind, file: &Location) -> bool {
    matches!(kind, ExposureKind::Secret(_)) && file.in_memory().is_none()
}

fn with_scopes_outside_git(mut past: Past, holders: &[Holder], on_disk: &Snapshot) -> Snapshot {
    let mounted = holders.iter().flat_map(Holder::mounts).map(|(scope, _)| scope);
    let scopes_in_git: Vec<&str> = mounted.filter(|scope| !scope.is_empty()).collect();
    past.memory = with_files_outside_git(&past.memory, on_disk.memory(), &scopes_in_git);
    past.into()
}
