//! Takes the chosen files through the gate, the commit and the sync.

use floppy_gate::Gate;
use floppy_lint::Severity;
use floppy_model::count;
use floppy_repo::{
    CommitGate, Committed, Holder, Naming, PendingCommit, Purpose, Selection, Site, Snapshot,
    SyncOptions, SyncReport, Synced, Workspace,
};

use super::Request;
use super::report::{Objections, Stage, Wrapped};
use super::repository::Repository;
use crate::{Failure, Refusal, Session};

/// Judges the files, and unless the purpose is only a check, commits and syncs them.
pub(crate) fn check_and_commit(
    session: &Session,
    request: &Request,
    naming: Naming,
    purpose: Purpose,
) -> Result<Wrapped, Failure> {
    let workspace = session.workspace()?;
    let site = workspace.site();
    // No write is half done while the files are read. The user's hooks may want the lock afterwards.
    let transaction = match purpose {
        Purpose::Commit => Some(session.begin()?),
        Purpose::Check => None,
    };
    let load = || match &transaction {
        Some(transaction) => transaction.snapshot(),
        None => workspace.snapshot(),
    };
    let (on_disk, selection) = rayon::join(load, || Selection::of(site));
    site.require_router(on_disk.memory())?;
    let mut selection = selection?;
    selection.choose(site, on_disk.memory(), &request.files, naming);
    let prepare = || -> Result<_, Failure> {
        let committed = site.baseline(selection.holders(), &on_disk)?;
        let commits = selection.prepare(site, on_disk.memory(), committed.memory(), purpose)?;
        Ok((committed, commits))
    };
    // Git's steps leave a core idle, and the gate will need every note's links.
    let find_links = || {
        for note in on_disk.memory().notes() {
            note.links();
        }
    };
    let (committed, commits) = rayon::join(prepare, find_links).0?;
    drop(transaction);

    let gate = CommitGate::new(site, &selection, &on_disk, &committed)?;
    let run = Run { site, selection: &selection, gate, request };
    let commits: Vec<&PendingCommit> = commits.iter().collect();
    let stage = if purpose == Purpose::Commit { Stage::Commit } else { Stage::Check };
    let mut report = Wrapped::new(stage, site, &selection);
    report.add(run.judge(&commits)?);
    report.add_loose_ends(site, &selection);
    if purpose == Purpose::Check || !report.refusals.is_empty() {
        return Ok(report);
    }
    let pulled = run.commit_and_sync(&commits, &mut report);
    if pulled > 0 {
        report.warnings.extend(pulled_errors(session, workspace, &on_disk));
    }
    Ok(report)
}

struct Run<'a> {
    site: &'a Site,
    selection: &'a Selection,
    gate: CommitGate<'a>,
    request: &'a Request,
}

impl Run<'_> {
    fn judge(&self, commits: &[&PendingCommit]) -> Result<Objections, Failure> {
        let judgment = self.gate.judge(commits, &self.request.message)?;
        Ok(Objections::of(self.site, self.selection, &judgment))
    }

    /// Takes the repositories in turn, until one refuses its commit. Gives how many commits were pulled.
    fn commit_and_sync(&self, commits: &[&PendingCommit], report: &mut Wrapped) -> usize {
        let selection = self.selection;
        let syncs_anyway =
            selection.naming() == Naming::Everything || !selection.already_committed().is_empty();
        let mut pulled = 0;
        for (position, holder) in selection.holders().iter().enumerate() {
            let mut commit = None;
            if !selection.chosen_in(holder).is_empty() {
                commit = self.commit(holder, commits, position, report);
                if !report.refusals.is_empty() {
                    break;
                }
            } else if !syncs_anyway || holder.mounts().next().is_none() || holder.is_borrowed() {
                continue;
            }
            let synced = self.sync(holder);
            pulled += synced.pulled;
            report.repositories.push(Repository::new(holder, commit, synced));
        }
        pulled
    }

    /// Makes the commit at `position`, and gives its hash. What a hook puts in its place must pass the gate too.
    fn commit(
        &self,
        holder: &Holder,
        commits: &[&PendingCommit],
        position: usize,
        report: &mut Wrapped,
    ) -> Option<String> {
        let mut objections = Objections::default();
        let accepts = |made: &PendingCommit| {
            let mut commits = commits.to_vec();
            commits[position] = made;
            match self.judge(&commits) {
                Ok(found) => objections = found,
                Err(failure) => {
                    let hint = failure.hint.unwrap_or_default();
                    objections.refusals.push(Refusal::new("commit", failure.message, &hint));
                }
            }
            objections.refusals.is_empty()
        };
        let committed = holder.commit_pending(&self.request.message, commits[position], accepts);
        let mut hash = None;
        match committed {
            Ok(Committed::As(id)) => hash = Some(id),
            Ok(Committed::TakenBack) => {
                let preface = "a hook changed the commit, which was taken back: ";
                for refusal in &mut objections.refusals {
                    refusal.message.insert_str(0, preface);
                }
            }
            Ok(_) => {}
            Err(error) => {
                let message = format!("in {}, {error}", holder.holding().name());
                let hint = "mend what git or its hook reports, and run this again";
                objections.refusals = vec![Refusal::new("commit", message, hint)];
            }
        }
        report.add(objections);
        hash
    }

    fn sync(&self, holder: &Holder) -> SyncReport {
        if let Some(reason) = self.site.sync_stopper() {
            return SyncReport::new(Synced::Skipped(reason), None);
        }
        // A push would take along the commits of projects that may have forbidden it.
        if holder.is_borrowed() {
            let reason = "only a wrap in a project that is linked to it does that".to_owned();
            return SyncReport::new(Synced::Skipped(reason), None);
        }
        let mut options = SyncOptions::default();
        options.push = !self.request.no_push;
        options.careful = !self.request.push;
        self.site.sync_and_report(holder, options)
    }
}

/// Two changes that are sound apart, such as a rename and a new link, may not be sound together.
fn pulled_errors(session: &Session, workspace: &Workspace, before: &Snapshot) -> Option<String> {
    workspace.refresh();
    let after = workspace.snapshot();
    let site = workspace.site();
    let linter = session.lenient_linter(site);
    let surroundings = || site.surroundings(&after);
    let comparison = Gate::new(&linter, &surroundings).compare(before.version(), after.version());
    match comparison.brought.count(Severity::Error) {
        0 => None,
        errors => Some(format!(
            "with what was pulled, the memory has {}: run `floppy lint --fix`",
            count(errors, "new error")
        )),
    }
}
