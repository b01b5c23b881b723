//! `guard`, `check`, `commit` and `wrap`.

mod gate;
mod report;
mod selection;
mod wiring;

use floppy_model::{Memory, count};
use floppy_repo::{Holding, Site, SyncOptions, Synced, Turn, Uncommitted, Watch};
pub(crate) use gate::with_unheld;
pub use report::Wrapped;
use report::{Listed, Refusal, Repository, Stage};
use selection::{Selection, listed_name};
pub(crate) use wiring::{loose_ends, wiring_faults};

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
    /// Sync even if that pushes, stashes or rebases other work.
    pub push: bool,
}

/// Whether `files` are exactly the watched changes, and the memory is wired to be committed.
pub fn guard(session: &Session, files: &[String]) -> Result<Wrapped, Failure> {
    let site = listing_site(session, "guard", files)?;
    let memory = site.load();
    let selection = Selection::new(site, &memory, files)?;
    let mut report = Wrapped::new(Stage::Guard, site, &selection);
    let unlisted = report.unlisted.iter().map(|name| {
        Refusal::new(
            "unlisted",
            format!("{name} has changed and is not listed"),
            "list it, or leave it to whoever changed it",
        )
    });
    report.refusals.extend(unlisted.collect::<Vec<_>>());
    report.refusals.extend(gate::status_faults(
        site,
        &site.committed(&selection.holders)?,
        &selection,
    ));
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
    checked(session, site, &site.load(), files).map(|(report, _)| report)
}

/// Commits the files named and syncs. A commit ends the session's wrap, so it frees the lock.
pub fn commit(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = listing_site(session, "commit", &request.files)?;
    let _turns = prepare(session, site, request)?;
    let report = carry_out(session, site, &Request { push: true, ..request.clone() })?;
    if report.repositories.iter().any(|repository| repository.commit.is_some()) {
        site.wrap_lock()?.release()?;
    }
    Ok(report)
}

/// Locks, checks, commits, syncs and unlocks.
pub fn wrap(session: &Session, request: &Request) -> Result<Wrapped, Failure> {
    let site = session.floppy_site("wrap")?;
    let (turns, lock) = (prepare(session, site, request)?, site.wrap_lock()?);
    let Some(turn) = turns.first() else { return carry_out(session, site, request) };
    if let Some(stale) = lock.acquire_for_wrap(turn)? {
        session.notice(format!("took over the stale lock of {stale}"));
    }
    let report = carry_out(session, site, request);
    lock.release()?;
    report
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

/// Takes each repository's turn, unless this is a dry run.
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
    match holders.iter().find_map(|holder| Some((holder.git().root(), holder.interruption()?))) {
        Some((root, operation)) => Err(Failure::new(
            FailureKind::Conflict,
            format!("{} is in the middle of a {operation}", root.display()),
            format!(
                "finish it with `git {operation} --continue`, or give it up with `git {operation} --abort`"
            ),
        )),
        None => {
            if !session.is_dry_run()
                && holders.iter().filter(|holder| holder.restore_stash()).count() > 0
            {
                session.notice(
                    "brought back the uncommitted changes that an interrupted sync had stashed",
                );
            }
            Ok(turns)
        }
    }
}

fn checked(
    session: &Session,
    site: &Site,
    memory: &Memory,
    files: &[String],
) -> Result<(Wrapped, Selection), Failure> {
    lint::require_router(site, memory)?;
    let selection = Selection::new(site, memory, files)?;
    let mut report = Wrapped::new(Stage::Check, site, &selection);
    let (refusals, warnings) = gate::judge(session, site, memory, &selection)?;
    report.refusals.extend(refusals);
    report.warnings = warnings;
    report.warnings.extend(loose_ends(site, &selection.holders));
    let exposed = selection.files.iter().filter(|file| file.change.watch == Watch::Local).count();
    if exposed > 0 {
        report.warnings.push(format!("git does not ignore {} of the private or common scopes, which floppy leaves out: run `floppy init`", count(exposed, "file")));
    }
    Ok((report, selection))
}

fn carry_out(session: &Session, site: &Site, request: &Request) -> Result<Wrapped, Failure> {
    // No write is half done while the files are judged. The user's hooks may want the lock afterwards.
    let pending = session.begin(site)?;
    let memory = site.load();
    let (mut report, selection) = checked(session, site, &memory, &request.files)?;
    drop(pending);
    report.stage = if session.is_dry_run() { Stage::Check } else { Stage::Commit };
    if session.is_dry_run() || !report.refusals.is_empty() {
        return Ok(report);
    }
    let (mut options, mut has_pulled) = (SyncOptions::default(), false);
    (options.push, options.careful) = (!request.no_push, !request.push);
    for (at, holder) in selection.holders.iter().enumerate() {
        let files: Vec<&Uncommitted> =
            selection.chosen().filter(|file| file.holder == at).map(|file| &file.change).collect();
        let holds_notes = holder.mounts().next().is_some();
        if files.is_empty() && !(holds_notes && request.files.is_empty()) {
            continue;
        }
        let committed =
            (!files.is_empty()).then(|| holder.commit(&request.message, &files)).transpose();
        let mut repository = Repository::new(holder);
        match committed {
            Ok(commit) => repository.commit = commit,
            Err(error) => {
                let remedy = "mend what git or its hook reports, and run this again";
                report.refusals.push(Refusal::new(
                    "commit",
                    format!("in {}, {error}", holder.holding().name()),
                    remedy,
                ));
                break;
            }
        }
        let synced = if site.config().syncs() {
            site.sync(holder, options)
        } else {
            Synced::Skipped("`commit_push` is `never`".to_owned())
        };
        has_pulled |= matches!(&synced, Synced::Done(what) if what.starts_with("pulled"));
        report.repositories.push(repository.with_sync(synced));
    }
    if has_pulled {
        // Two changes that are sound apart, such as a rename and a new link, may not be together.
        let merged = lint::findings(session, site, &site.load())
            .since(&lint::findings(session, site, &memory));
        let errors = merged.count(floppy_lint::Severity::Error);
        report.warnings.extend((errors > 0).then(|| {
            format!(
                "with what was pulled, the memory has {}: run `floppy lint --fix`",
                count(errors, "new error")
            )
        }));
    }
    Ok(report)
}

impl Wrapped {
    fn new(stage: Stage, site: &Site, selection: &Selection) -> Self {
        let listed = |file: &selection::Candidate| Listed {
            name: listed_name(site, &file.change.location),
            repository: selection.holders[file.holder].holding(),
            change: file.change.clone(),
        };
        let in_code = selection
            .chosen()
            .filter(|file| selection.holders[file.holder].holding() == Holding::Code);
        Self {
            stage,
            git_add: in_code
                .map(|file| crate::session::shell_word(file.change.path.as_str()))
                .collect(),
            files: selection.chosen().map(listed).collect(),
            unlisted: selection
                .unlisted()
                .map(|change| listed_name(site, &change.location))
                .collect(),
            refusals: selection.refusals.clone(),
            warnings: Vec::new(),
            repositories: Vec::new(),
        }
    }
}
