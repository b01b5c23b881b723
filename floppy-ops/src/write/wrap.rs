//! `wrap`.

use floppy_repo::Naming;

use crate::plumbing::commit::{Request, Wrapped, check_and_commit, prepare, purpose};
use crate::{Failure, Session};

/// Locks, checks, commits, syncs and unlocks.
pub fn wrap(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = session.floppy_site("wrap")?;
    let turns = prepare(session, site, request)?;
    let lock = site.wrap_lock()?;
    let run = || check_and_commit(session, request, Naming::Loose, purpose(session));
    // A dry run takes no lock.
    let Some(turn) = turns.first() else { return run() };
    if let Some(stale) = lock.acquire_for_wrap(turn)? {
        session.notice(format!("took over the stale lock of {stale}"));
    }
    let report = run();
    lock.release()?;
    report
}
