//! Judges the bytes of a commit, and refuses only what they bring.

use floppy_lint::{Diagnostic, Findings, Linter, Printer, Severity};
use floppy_model::{ChangeKind, Location, Memory, QUOTA_FILE, clip, count};
use floppy_quota::{Raise, Usage};
use floppy_repo::{Holder, Past, Site, Snapshot, StatusFile};

use super::Refusal;
use super::exposed::{exposed_file, exposure_advice, is_linted_secret};
use super::selection::{Selection, listed_name};
use super::status::{status_faults, status_text};
use super::wiring::ignored_fault;
use crate::{Failure, Session, lint};

/// What stops a commit, and what is only worth knowing.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) refusals: Vec<Refusal>,
    pub(super) warnings: Vec<String>,
}

/// What a commit is measured against.
pub(super) struct Gate<'a> {
    session: &'a Session,
    site: &'a Site,
    working: &'a Memory,
    selection: &'a Selection,
    linter: Linter,
    before: Past,
    found_before: Findings,
    found_on_disk: Findings,
}

impl<'a> Gate<'a> {
    pub(super) fn new(
        session: &'a Session,
        site: &'a Site,
        working: &'a Memory,
        selection: &'a Selection,
        mut before: Past,
    ) -> Result<Self, Failure> {
        // Drift is never gated, and reading the cited code three times is most of the work.
        let linter = lint::linter(site)?.retain(|rule| rule != "drifted-note");
        before.memory = with_unheld(&before.memory, working, &selection.holders);
        let found_before =
            linter.check(&before.memory, &lint::surroundings_with(session, site, &before.statuses));
        let found_on_disk = linter.check(working, &lint::surroundings(session, site));
        Ok(Self { session, site, working, selection, linter, before, found_before, found_on_disk })
    }

    /// Judges one snapshot for each of the selection's repositories.
    pub(super) fn judge(&self, snapshots: &[&Snapshot], message: &str) -> Result<Verdict, Failure> {
        let commits = || self.selection.holders.iter().zip(snapshots);
        let mut after = self.before.clone();
        for (holder, snapshot) in commits().filter(|(_, snapshot)| !snapshot.is_empty()) {
            after = self.site.after_snapshot(&after, holder, snapshot, self.working)?;
        }
        let brought = self.lint(&after.memory, &after).since(&self.found_before);
        let mut verdict = self.weigh(&brought, &after);
        verdict.refusals.extend(illegal_raises(&self.before.memory, &after.memory));
        let status = self
            .site
            .status_location(StatusFile::Project)
            .and_then(|file| status_text(&after, &file));
        verdict.refusals.extend(status_faults(self.site, &self.before, self.selection, status));
        for (holder, snapshot) in commits() {
            for exposure in self.site.exposures(holder, snapshot, message, self.working)? {
                let location = exposed_file(holder, &exposure);
                if !is_linted_secret(&exposure, location.as_ref(), &brought) {
                    let name = location
                        .map_or("the message".to_owned(), |file| listed_name(self.site, &file));
                    let (rule, hint) = exposure_advice(&exposure.kind);
                    verdict.refusals.push(Refusal::new(
                        rule,
                        format!("{name} {}", exposure.kind),
                        &hint,
                    ));
                }
            }
        }
        Ok(verdict)
    }

    fn lint(&self, memory: &Memory, past: &Past) -> Findings {
        self.linter.check(memory, &lint::surroundings_with(self.session, self.site, &past.statuses))
    }

    /// Sorts the findings that a commit brings into refusals and warnings.
    fn weigh(&self, brought: &Findings, after: &Past) -> Verdict {
        let printer = Printer::new().with_paths(|location| listed_name(self.site, location));
        // These go away once the files that were left out are committed too.
        let partial = brought.since(&self.found_on_disk);
        let for_ignored = self.caused_by_ignoring(brought, after);
        let mut verdict = Verdict::default();
        for ignored in &self.selection.ignored {
            let fault = ignored_fault(self.site, ignored);
            if for_ignored.failed() {
                verdict.refusals.push(fault);
            } else {
                verdict.warnings.push(format!("{}; {}", fault.message, fault.hint));
            }
        }
        for found in
            brought.diagnostics().iter().filter(|found| !for_ignored.diagnostics().contains(found))
        {
            let line = format!("{} [{}]", clip(&printer.line(found), 300), found.rule());
            let is_partial =
                partial.diagnostics().contains(found) && self.selection.unlisted().next().is_some();
            if found.severity() == Severity::Warning {
                verdict.warnings.push(line);
            } else if is_partial && is_shared_index(found, self.selection) {
                verdict
                    .warnings
                    .push(format!("{line}, until the file that is not listed is committed"));
            } else if is_partial {
                let hint = "list the index and the notes that go with this change too";
                verdict.refusals.push(Refusal::new(found.rule(), line, hint));
            } else {
                let hint = found.help().unwrap_or("see `floppy lint`");
                verdict.refusals.push(Refusal::new(found.rule(), line, hint));
            }
        }
        let others = self.found_on_disk.since(brought);
        if let Some(first) = others.diagnostics().first().filter(|_| others.failed()) {
            let errors = count(others.count(Severity::Error), "error");
            verdict.warnings.push(format!(
                "`floppy lint` has {errors} that these files do not bring, such as {}",
                clip(&printer.line(first), 200)
            ));
        }
        verdict
    }

    /// The findings that would go away if git did not ignore any file.
    fn caused_by_ignoring(&self, brought: &Findings, after: &Past) -> Findings {
        if self.selection.ignored.is_empty() || !brought.failed() {
            return Findings::default();
        }
        let paths = self.selection.ignored.iter().filter_map(|file| file.location.in_memory());
        let ignored = paths.filter_map(|path| self.working.file(path.as_str()));
        let whole = Memory::new(
            self.working.layout().clone(),
            ignored.chain(after.memory.files()).cloned(),
        );
        brought.since(&self.lint(&whole, after))
    }
}

fn illegal_raises(before: &Memory, after: &Memory) -> Vec<Refusal> {
    let [old, new] =
        [before, after].map(|memory| memory.document(QUOTA_FILE).map_or("", |lock| lock.as_str()));
    if old == new {
        return Vec::new();
    }
    let remedy = "restore quota.lock, and use `floppy consolidate`, `floppy index split` or `floppy quota raise`";
    let illegal =
        Raise::between(old, new, &Usage::of(after)).into_iter().filter(|raise| !raise.legal);
    illegal
        .map(|raise| Refusal::new("ratchet", format!("quota.lock raises {raise}"), remedy))
        .collect()
}

/// A hook may stage the whole of an index that two sessions share. One must not then wait for the other's note.
fn is_shared_index(found: &Diagnostic, selection: &Selection) -> bool {
    let dir = found.location().and_then(Location::in_memory).map(|index| index.dir());
    let created = selection.chosen().filter(|file| file.change.kind != ChangeKind::Edit);
    found.rule() == "dangling-pointer"
        && created
            .filter_map(|file| file.change.location.in_memory())
            .any(|note| dir.is_some_and(|dir| note.inside(dir).is_some()))
}

/// Scopes outside git have no committed state, so they are taken from `working`.
pub(crate) fn with_unheld(committed: &Memory, working: &Memory, holders: &[Holder]) -> Memory {
    let mounts: Vec<&str> = holders
        .iter()
        .flat_map(|holder| holder.mounts())
        .map(|(prefix, _)| prefix)
        .filter(|prefix| !prefix.is_empty())
        .collect();
    let unheld = working.files().iter().filter(|file| {
        !working.layout().scope(file.path()).is_corpus()
            && mounts.iter().all(|prefix| file.path().inside(prefix).is_none())
    });
    Memory::new(working.layout().clone(), unheld.chain(committed.files()).cloned())
}
