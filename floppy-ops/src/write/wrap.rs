//! `wrap`.

use floppy_model::count;
use floppy_repo::{Naming, Site};

use crate::plumbing::commit::{Request, Wrapped, check_and_commit, prepare, purpose};
use crate::{Failure, Session};

/// Locks, checks, commits, syncs and unlocks.
pub fn wrap(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = session.floppy_site("wrap")?;
    let turns = prepare(session, site, request)?;
    let lock = site.wrap_lock()?;
    let run = || {
        let mut request = request.clone();
        let indexes = file_notes(session, site, &request)?;
        if !request.files.is_empty() {
            request.files.extend(indexes);
        }
        check_and_commit(session, &request, Naming::Loose, purpose(session))
    };
    // A dry run takes no lock.
    let Some(turn) = turns.first() else { return run() };
    if let Some(stale) = lock.acquire_for_wrap(turn)? {
        session.notice(format!("took over the stale lock of {stale}"));
    }
    let report = run();
    lock.release()?;
    report
}

/// On the default branch, gives the notes that came from others their pointers. Names the indexes that changed.
fn file_notes(session: &Session, site: &Site, request: &Request) -> Result<Vec<String>, Failure> {
    if !site.config().leaves_branch_notes_unfiled() {
        return Ok(Vec::new());
    }
    if site.leaves_notes_unfiled() {
        if !site.branches()?.has_default() {
            session
                .notice("no note is filed until `default_branch` in .floppy/config names a branch");
        }
        return Ok(Vec::new());
    }
    // A pointer only repeats a note that is there already, so it needs no approval.
    let transaction = session.begin_in(session.workspace()?)?;
    let mut memory = transaction.snapshot().memory().clone();
    if !request.files.is_empty() {
        // A new note may be another session's, and a pointer to it would lead nowhere in this commit.
        memory = site.without_new_notes(&memory)?;
    }
    let repairs = site.plan_filing(&memory, session.lenient_linter(site));
    transaction.commit(&repairs.plan, "file the notes from branches")?;
    let filed: usize = repairs.made.values().sum();
    if filed > 0 {
        let verb = if session.is_dry_run() { "would file" } else { "filed" };
        session.notice(format!("{verb} {} that no index listed", count(filed, "note")));
    }
    if !repairs.held_back.is_empty() {
        session.notice(format!(
            "no index has room for {}; `floppy lint --unsafe-fixes` splits a full one",
            count(repairs.held_back.len(), "unfiled note")
        ));
    }
    let changed = repairs.plan.changes().filter(|_| !session.is_dry_run());
    Ok(changed.map(|change| site.project_name(change.location())).collect())
}
