//! `guard`, `check` and `commit`, the steps that `wrap` takes in one go.

mod report;
mod repository;
mod run;

use floppy_lint::{Linter, Severity};
use floppy_repo::{Naming, Purpose, Selection, Site, Turn};
use report::Stage;
pub use report::Wrapped;
pub(crate) use run::check_and_commit;

use crate::transaction::refuse_secrets;
use crate::{Failure, FailureKind, Refusal, Session};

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
    let site = site_for_list(session, "guard", files)?;
    let on_disk = session.snapshot()?;
    let mut selection = Selection::of(site)?;
    selection.choose(site, on_disk.memory(), files, Naming::Exact);

    let mut report = Wrapped::new(Stage::Guard, site, &selection);
    for name in &report.unlisted {
        let message = format!("{name} has changed and is not listed");
        let hint = "list it, or leave it to whoever changed it";
        report.refusals.push(Refusal::new("unlisted", message, hint));
    }
    let committed = site.baseline(selection.holders(), &on_disk)?;
    for fault in site.status_faults(&selection, &committed, &on_disk) {
        report.refusals.push(Refusal::of_status(site, &fault));
    }
    let linter = site.with_lint_levels(Linter::new())?.retain(|rule| rule == "status-quota");
    for found in linter.check(on_disk.memory(), &site.surroundings(&on_disk)).diagnostics() {
        if found.severity() == Severity::Error {
            let hint = found.help().unwrap_or_default();
            report.refusals.push(Refusal::new(found.rule(), found.message().to_owned(), hint));
        }
    }
    Ok(report)
}

/// What a commit of `files` would bring. It changes nothing.
pub fn check(session: &Session, files: &[String]) -> Result<Wrapped, Failure> {
    site_for_list(session, "check", files)?;
    let request = Request { files: files.to_vec(), ..Request::default() };
    check_and_commit(session, &request, Naming::Exact, Purpose::Check)
}

/// Commits the files named and syncs. A commit ends the session's wrap, so it frees the lock.
pub fn commit(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = site_for_list(session, "commit", &request.files)?;
    let _turns = prepare(session, site, request)?;
    let request = Request { push: true, ..request.clone() };
    let report = check_and_commit(session, &request, Naming::Exact, purpose(session))?;
    if report.repositories.iter().any(|repository| repository.commit.is_some()) {
        site.wrap_lock()?.release()?;
    }
    Ok(report)
}

pub(crate) fn purpose(session: &Session) -> Purpose {
    if session.is_dry_run() { Purpose::Check } else { Purpose::Commit }
}

/// The site for a `command` that needs a list of files.
fn site_for_list<'s>(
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

/// Takes each repository's commit lock and finishes what was interrupted, unless this is a dry run.
pub(crate) fn prepare(
    session: &Session,
    site: &Site,
    request: &Request,
) -> Result<Vec<Turn>, Failure> {
    if request.message.trim().is_empty() {
        let hint = "say what was learned, with `-m`";
        return Err(Failure::usage("the commit message is empty", hint));
    }
    refuse_secrets([request.message.as_str()])?;
    session.refuse_if_read_only(site)?;
    let holders = site.holders();
    let mut turns = Vec::new();
    for holder in &holders {
        if !session.is_dry_run() {
            turns.push(holder.turn()?);
        }
        if let Some(operation) = holder.interruption() {
            let root = holder.git().root().display();
            let hint = format!(
                "finish it with `git {operation} --continue`, or give it up with `git {operation} --abort`"
            );
            let message = format!("{root} is in the middle of a {operation}");
            return Err(Failure::new(FailureKind::Conflict, message, hint));
        }
    }
    if session.is_dry_run() {
        return Ok(turns);
    }
    // Taking the write lock finishes an interrupted write, and says so.
    drop(session.begin()?);
    for holder in &holders {
        if site.finish_sync(holder)? {
            let name = holder.holding().name();
            session.notice(format!("finished a sync that was interrupted in {name}"));
        }
        if holder.restore_stash() {
            session.notice(
                "brought back the uncommitted changes that an interrupted sync had stashed",
            );
        }
    }
    Ok(turns)
}
