//! Takes the chosen files through the gate, the commit and the sync.

use floppy_model::{Memory, count};
use floppy_repo::{
    Committed, Holder, Purpose, Site, Snapshot, SyncOptions, SyncReport, Synced, Watch,
};

use super::gate::Gate;
use super::report::{Refusal, Stage, Wrapped};
use super::repository::Repository;
use super::selection::{Naming, Selection};
use super::shares::{Versions, draft_indexes};
use super::{Request, loose_ends};
use crate::{Failure, Session, lint};

/// Judges the files, and unless the purpose is only a check, commits and syncs them.
pub(super) fn carry_out(
    session: &Session,
    site: &Site,
    request: &Request,
    naming: Naming,
    purpose: Purpose,
) -> Result<Wrapped, Failure> {
    // No write is half done while the files are read. The user's hooks may want the lock afterwards.
    let pending = (purpose == Purpose::Commit).then(|| session.begin(site)).transpose()?;
    let working = site.load();
    lint::require_router(site, &working)?;
    let mut selection = Selection::new(site, &working, &request.files, naming)?;
    let committed = site.committed(&selection.holders)?;
    let drafts = draft_indexes(
        site,
        &Versions { working: &working, committed: &committed.memory },
        &mut selection,
    );
    let mut snapshots = Vec::new();
    for (at, holder) in selection.holders.iter().enumerate() {
        snapshots.push(holder.snapshot(&selection.chosen_in(at), &drafts, purpose)?);
    }
    drop(pending);

    let gate = Gate::new(session, site, &working, &selection, committed)?;
    let snapshots: Vec<&Snapshot> = snapshots.iter().collect();
    let verdict = gate.judge(&snapshots, &request.message)?;
    let stage = if purpose == Purpose::Commit { Stage::Commit } else { Stage::Check };
    let mut report = Wrapped::new(stage, site, &selection);
    report.refusals.extend(verdict.refusals);
    report.warnings.extend(verdict.warnings);
    report.warnings.extend(loose_ends(site, &selection.holders));
    let exposed = selection.files.iter().filter(|file| file.change.watch == Watch::Local).count();
    if exposed > 0 {
        report.warnings.push(format!("git does not ignore {} of the private or common scopes, which floppy leaves out: run `floppy init`", count(exposed, "file")));
    }
    if purpose == Purpose::Check || !report.refusals.is_empty() {
        return Ok(report);
    }
    if commit_and_sync(site, &gate, &selection, &snapshots, request, &mut report) {
        report.warnings.extend(pulled_errors(session, site, &working));
    }
    Ok(report)
}

/// Takes the repositories in turn, until one refuses its commit. Gives whether anything was pulled.
fn commit_and_sync(
    site: &Site,
    gate: &Gate,
    selection: &Selection,
    snapshots: &[&Snapshot],
    request: &Request,
    report: &mut Wrapped,
) -> bool {
    let syncs_anyway = selection.naming == Naming::Everything || !selection.settled.is_empty();
    let mut has_pulled = false;
    for (at, holder) in selection.holders.iter().enumerate() {
        let commit = if !selection.chosen_in(at).is_empty() {
            match commit_judged(gate, holder, snapshots, at, &request.message, &mut report.warnings)
            {
                Ok(commit) => commit,
                Err(refusals) => {
                    report.refusals.extend(refusals);
                    break;
                }
            }
        } else if syncs_anyway && holder.mounts().next().is_some() {
            None
        } else {
            continue;
        };
        let synced = sync(site, holder, request);
        has_pulled |= synced.pulled > 0;
        report.repositories.push(Repository::new(holder, commit, synced));
    }
    has_pulled
}

/// Commits the snapshot at position `at`. What a hook puts in its place must pass the gate too.
fn commit_judged(
    gate: &Gate,
    holder: &Holder,
    snapshots: &[&Snapshot],
    at: usize,
    message: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<String>, Vec<Refusal>> {
    let mut refusals = Vec::new();
    let accepts = |made: &Snapshot| {
        let mut snapshots = snapshots.to_vec();
        snapshots[at] = made;
        refusals = match gate.judge(&snapshots, message) {
            Ok(mut verdict) => {
                verdict.warnings.retain(|warning| !warnings.contains(warning));
                warnings.append(&mut verdict.warnings);
                verdict.refusals
            }
            Err(failure) => {
                vec![Refusal::new("commit", failure.message, &failure.hint.unwrap_or_default())]
            }
        };
        refusals.is_empty()
    };
    match holder.commit_snapshot(message, snapshots[at], accepts) {
        Ok(Committed::As(id)) => Ok(Some(id)),
        Ok(Committed::TakenBack) => {
            for refusal in &mut refusals {
                refusal.message.insert_str(0, "a hook changed the commit, which was taken back: ");
            }
            Err(refusals)
        }
        Ok(_) => Ok(None),
        Err(error) => {
            let message = format!("in {}, {error}", holder.holding().name());
            let remedy = "mend what git or its hook reports, and run this again";
            Err(vec![Refusal::new("commit", message, remedy)])
        }
    }
}

fn sync(site: &Site, holder: &Holder, request: &Request) -> SyncReport {
    if let Some(reason) = site.sync_stopper() {
        return SyncReport::new(Synced::Skipped(reason), None);
    }
    let mut options = SyncOptions::default();
    options.push = !request.no_push;
    options.careful = !request.push;
    site.sync_and_report(holder, options)
}

/// Two changes that are sound apart, such as a rename and a new link, may not be together.
fn pulled_errors(session: &Session, site: &Site, before: &Memory) -> Option<String> {
    let merged =
        lint::findings(session, site, &site.load()).since(&lint::findings(session, site, before));
    let errors = merged.count(floppy_lint::Severity::Error);
    (errors > 0).then(|| {
        format!(
            "with what was pulled, the memory has {}: run `floppy lint --fix`",
            count(errors, "new error")
        )
    })
}
