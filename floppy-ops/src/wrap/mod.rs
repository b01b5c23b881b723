//! `guard`, `check`, `commit` and `wrap`.

mod exposed;
mod gate;
mod report;
mod repository;
mod run;
mod selection;
mod shares;
mod status;
mod wiring;

pub(crate) use exposed::{exposed_file, exposure_advice, is_linted_secret};
use floppy_repo::{Purpose, Site, StatusFile, Turn};
pub(crate) use gate::with_unheld;
pub use report::Wrapped;
use report::{Refusal, Stage};
use run::carry_out;
use selection::{Naming, Selection};
pub(crate) use wiring::{ignored_fault, loose_ends, wiring_faults};

use crate::editing::refuse_secrets;
use crate::{Failure, FailureKind, Session, lint};

/// What to commit, and how far to take it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The commit message.
    pub message: String,
    /// The files. A wrap with none takes every change to the memory and the status files.
    pub files: Vec<String>,
    /// Pull, but do not push.
    pub no_push: bool,
    /// Sync even if that pushes or pulls other work.
    pub push: bool,
}

/// Whether `files` are exactly the watched changes, and the memory is wired to be committed.
pub fn guard(session: &Session, files: &[String]) -> Result<Wrapped, Failure> {
    let site = listing_site(session, "guard", files)?;
    let memory = site.load();
    let selection = Selection::new(site, &memory, files, Naming::Exact)?;
    let mut report = Wrapped::new(Stage::Guard, site, &selection);
    let unlisted = report.unlisted.iter().map(|name| {
        Refusal::new(
            "unlisted",
            format!("{name} has changed and is not listed"),
            "list it, or leave it to whoever changed it",
        )
    });
    report.refusals.extend(unlisted.collect::<Vec<_>>());
    let status = site.status(StatusFile::Project).and_then(|(_, text)| text.ok());
    let committed = site.committed(&selection.holders)?;
    report.refusals.extend(status::status_faults(site, &committed, &selection, status.as_ref()));
    let findings = lint::linter(site)?
        .retain(|rule| rule == "status-quota")
        .check(&memory, &lint::surroundings(session, site));
    let over = findings
        .diagnostics()
        .iter()
        .filter(|found| found.severity() == floppy_lint::Severity::Error);
    report.refusals.extend(over.map(|found| {
        Refusal::new(found.rule(), found.message().to_owned(), found.help().unwrap_or_default())
    }));
    Ok(report)
}

/// What a commit of `files` would bring. It changes nothing.
pub fn check(session: &Session, files: &[String]) -> Result<Wrapped, Failure> {
    let site = listing_site(session, "check", files)?;
    let request = Request { files: files.to_vec(), ..Request::default() };
    carry_out(session, site, &request, Naming::Exact, Purpose::Check)
}

/// Commits the files named and syncs. A commit ends the session's wrap, so it frees the lock.
pub fn commit(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = listing_site(session, "commit", &request.files)?;
    let _turns = prepare(session, site, request)?;
    let request = Request { push: true, ..request.clone() };
    let report = carry_out(session, site, &request, Naming::Exact, purpose(session))?;
    if report.repositories.iter().any(|repository| repository.commit.is_some()) {
        site.wrap_lock()?.release()?;
    }
    Ok(report)
}

/// Locks, checks, commits, syncs and unlocks.
pub fn wrap(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = session.floppy_site("wrap")?;
    let (turns, lock) = (prepare(session, site, request)?, site.wrap_lock()?);
    let run = || carry_out(session, site, request, Naming::Loose, purpose(session));
    let Some(turn) = turns.first() else { return run() };
    if let Some(stale) = lock.acquire_for_wrap(turn)? {
        session.notice(format!("took over the stale lock of {stale}"));
    }
    let report = run();
    lock.release()?;
    report
}

fn purpose(session: &Session) -> Purpose {
    if session.is_dry_run() { Purpose::Check } else { Purpose::Commit }
}

fn listing_site<'s>(
    session: &'s Session,
    command: &str,
    files: &[String],
) -> Result<&'s Site, Failure> {
    if files.is_empty() {
        return Err(Failure::usage(
            format!("`{command}` was given no file"),
            "name the files; `floppy wrap --dry-run -m MESSAGE` lists the memory's changes",
        ));
    }
    session.floppy_site(command)
}

/// Takes each repository's turn and finishes what was interrupted, unless this is a dry run.
fn prepare(session: &Session, site: &Site, request: &Request) -> Result<Vec<Turn>, Failure> {
    if request.message.trim().is_empty() {
        return Err(Failure::usage(
            "the commit message is empty",
            "say what was learned, with `-m`",
        ));
    }
    refuse_secrets([request.message.as_str()])?;
    let holders = site.holders();
    let turns = holders
        .iter()
        .filter(|_| !session.is_dry_run())
        .map(|holder| holder.turn())
        .collect::<Result<_, _>>()?;
    for holder in &holders {
        if let Some(operation) = holder.interruption() {
            return Err(Failure::new(
                FailureKind::Conflict,
                format!("{} is in the middle of a {operation}", holder.git().root().display()),
                format!(
                    "finish it with `git {operation} --continue`, or give it up with `git {operation} --abort`"
                ),
            ));
        }
    }
    if session.is_dry_run() {
        return Ok(turns);
    }
    // Taking the write lock finishes an interrupted write, and says so.
    drop(session.begin(site)?);
    for holder in &holders {
        if site.finish_sync(holder)? {
            session.notice(format!(
                "finished a sync that was interrupted in {}",
                holder.holding().name()
            ));
        }
        if holder.restore_stash() {
            session.notice(
                "brought back the uncommitted changes that an interrupted sync had stashed",
            );
        }
    }
    Ok(turns)
}
