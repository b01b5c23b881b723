//! Lints only what has changed: since a revision, or in git's index.

use floppy_gate::{Comparison, Gate, illegal_raises, with_files_outside_git};
use floppy_lint::{Diagnostic, Linter, Surroundings};
use floppy_model::Location;
use floppy_quota::Raise;

use super::code::CodeAt;
use super::{exposed_file, is_linted_secret};
use crate::{Error, ExposureKind, Holder, Holding, Past, Site, Snapshot};

impl Site {
    /// The memory at each repository's `HEAD`, for a change to be measured against.
    ///
    /// Scopes outside git have no committed state, so they are taken from `on_disk`.
    pub fn baseline(&self, holders: &[Holder], on_disk: &Snapshot) -> Result<Snapshot, Error> {
        let committed = self.committed_beside(holders, on_disk.memory())?;
        Ok(with_scopes_outside_git(committed, holders, on_disk))
    }

    /// The findings that `snapshot` and the code have gained since a revision or a day.
    ///
    /// A revision on another branch stands for the commit at which the two branches parted.
    pub fn lint_since(
        &self,
        snapshot: &Snapshot,
        when: &str,
        linter: Linter,
    ) -> Result<Comparison, Error> {
        self.require_router(snapshot.memory())?;
        let linter = self.with_lint_levels(linter)?;
        let holders = self.holders();
        let past = self.start_of_change(&holders, snapshot, when)?;
        let code = CodeAt::new(&self.project, past.code_commit.clone());
        let code = code.filter(|_| !snapshot.is_past() && !self.layout.is_plain());
        let raises = self.illegal_raises_since(&past, snapshot)?;
        let before = with_scopes_outside_git(past, &holders, snapshot);

        let around = || self.surroundings(snapshot).with_illegal_raises(raises.clone());
        let Some(code) = code else {
            let then = || self.surroundings(snapshot);
            return Ok(compare(&linter, (&before, &then), (snapshot, &around)));
        };
        let then = || code.as_code(self.surroundings(snapshot));
        let now = || code.as_earlier_code(around());
        Ok(compare(&linter, (&before, &then), (snapshot, &now)))
    }

    fn start_of_change(
        &self,
        holders: &[Holder],
        snapshot: &Snapshot,
        when: &str,
    ) -> Result<Past, Error> {
        // Before the first commit everything is new, and a pre-commit hook must work then too.
        if when == "HEAD" {
            return self.committed_beside(holders, snapshot.memory());
        }
        let git = self.project.git().ok().filter(|_| !snapshot.is_past());
        let Some(fork) = git.and_then(|git| git.merge_base(&git.resolve(when)?)) else {
            return self.past(when);
        };
        let is_with_code = |it: &Holder| it.holding() == Holding::Code && it.dir_of("").is_some();
        let past = self.past(if holders.iter().any(is_with_code) { &fork } else { when })?;
        Ok(Past { code_commit: Some(fork), ..past })
    }

    /// The ceilings that are higher than in `past`, unless each step up was within the rule.
    fn illegal_raises_since(&self, past: &Past, snapshot: &Snapshot) -> Result<Vec<Raise>, Error> {
        let mut raises = illegal_raises(&past.memory, snapshot.memory());
        let Some(start) =
            past.commit.as_ref().filter(|_| !raises.is_empty() && !snapshot.is_past())
        else {
            return Ok(raises);
        };
        // Notes may have been consolidated after a raise, which then looks too high for them.
        let audit = self.audit_raises(&format!("{}..HEAD", start.id))?;
        let committed = self.committed_beside(&self.holders(), snapshot.memory())?;
        let mut steps = illegal_raises(&committed.memory, snapshot.memory());
        steps.extend(audit.raises.into_iter().map(|it| it.raise).filter(|raise| !raise.legal));
        raises.retain(|raise| steps.iter().any(|step| step.key == raise.key));
        Ok(raises)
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
        let code = CodeAt::new(&self.project, staged.base.clone());
        let code = code.filter(|_| holder.holding() == Holding::Code && !self.layout.is_plain());
        let mut comparison = match code {
            Some(code) => {
                let then = || code.as_code(surroundings());
                let now = || {
                    code.as_earlier_code(code.with_staged(staged.edits()).as_code(surroundings()))
                };
                compare(&linter, (&before, &then), (&after, &now))
            }
            None => compare(&linter, (&before, &surroundings), (&after, &surroundings)),
        };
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

/// A memory at one moment, and what was around it then.
type Moment<'a> = (&'a Snapshot, &'a dyn Fn() -> Surroundings);

fn compare(linter: &Linter, (before, then): Moment, (after, now): Moment) -> Comparison {
    let earlier = Gate::new(linter, then);
    Gate::new(linter, now).compare_with(&earlier, before.version(), after.version())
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
