//! `store` and `workplace`.

use std::fmt;

use floppy_model::{Plan, count};
use floppy_repo::{Error, LocalFiles, Migrated, Side, Site, Store, Wiring, WiringFault, Workspace};
use serde::Serialize;

use crate::outcome::write_lines;
use crate::{Failure, FailureKind, Outcome, Refusal, Session};

/// What was wired, and what is wrong with the wiring.
#[derive(Debug, Default, Serialize)]
pub struct Wired {
    pub(crate) done: Vec<String>,
    pub(crate) faults: Vec<String>,
}

/// What to do with the notes in a real folder that a store is to take the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Migration {
    /// Refuse if there are any.
    Refuse,
    /// Say what would move, and change nothing.
    Preview,
    /// Move them into the store.
    Apply,
}

/// Clones and links the public store.
pub fn store(session: &Session, migration: Migration) -> Result<Wired, Failure> {
    let workspace = Workspace::new(Site::trusting(session.environment(), None)?);
    let site = workspace.site();
    let store = public_store(site)?;
    let own = site.project().root().join(site.config().memory_dir());
    let is_in_project = own.starts_with(site.project().root());
    let local = if is_in_project { LocalFiles::below(&own) } else { LocalFiles::none(&own) };
    if !local.paths().is_empty() && migration == Migration::Refuse {
        let files = count(local.paths().len(), "file");
        let message = format!("{} holds {files}, which the store would hide", own.display());
        return Err(Failure::refused(message, "move them into it with `floppy store --migrate`"));
    }
    if let Some(unshared) = local.paths().iter().find(|path| !site.layout().scope(path).is_corpus())
    {
        let message = format!(
            "{} is not a shared project note, and must not go to the store",
            own.join(unshared.as_str()).display()
        );
        let hint = format!(
            "move `{}` out of it, run this again, and then put that folder in {}, where git ignores it",
            unshared.as_str().split('/').next().unwrap_or_default(),
            store.scope_dir().display()
        );
        return Err(Failure::refused(message, hint));
    }
    migrate_and_wire(session, &workspace, &store, &[local], migration)
}

/// Whether the public store is wired. It changes nothing.
pub fn check_store(session: &Session) -> Result<Wired, Failure> {
    let store = public_store(&Site::trusting(session.environment(), None)?)?;
    let notes = store.scope_dir();
    let mut wired = Wired::default();
    if store.is_wired() {
        wired.faults = wiring_faults(session.site()?)?;
    } else {
        wired.faults.push(format!(
            "{} does not lead to {}: run `floppy store`",
            store.view().display(),
            notes.display()
        ));
    }
    if wired.faults.is_empty() {
        wired.done.push(format!("The memory is at {}.", notes.display()));
    }
    Ok(wired)
}

/// One line for each thing that would make notes go uncommitted, with its next step.
pub(crate) fn wiring_faults(site: &Site) -> Result<Vec<String>, Failure> {
    let faults = site.wiring_faults()?;
    let refusals = faults.iter().map(Refusal::of_wiring);
    Ok(refusals.map(|fault| format!("{}: {}", fault.message, fault.hint)).collect())
}

fn public_store(site: &Site) -> Result<Store, Failure> {
    site.store(Side::Public)?.ok_or_else(|| {
        let hint = "put `public_repo` and `project_key` in .floppy/config";
        Failure::new(FailureKind::Config, "no store is set up for this project", hint)
    })
}

/// Clones and links the private store. One that came with the repository needs `has_agreed`.
pub fn workplace(
    session: &Session,
    migration: Migration,
    has_agreed: bool,
) -> Result<Wired, Failure> {
    let workspace = Workspace::new(Site::trusting(session.environment(), None)?);
    let site = workspace.site();
    let Some(store) = site.store(Side::Private)? else {
        let hint = "put `private_repo` and `project_key` in .floppy/config.local; `private_repo` may also be in your own config, for all projects";
        return Err(Failure::refused("no private store is set up for this project", hint));
    };
    if site.project().git().is_ok_and(|git| git.has_remote(store.url())) {
        return Err(Refusal::of_wiring(&WiringFault::PrivateStoreIsPublic).into());
    }
    if let Some(url) = site.offered_private_store().filter(|_| !has_agreed) {
        return Err(Failure::refused(
            format!(
                "the committed .floppy/config names {url} as the private store, which may be somebody else's"
            ),
            "name your own as `private_repo` in .floppy/config.local; only if the person says that this one is theirs, add `--agree`",
        ));
    }
    if !site.dir().is_dir() {
        return Err(Error::MissingMemory(site.dir().to_owned()).into());
    }
    let private = site.config().private_dir();
    let mut local = vec![
        LocalFiles::below(&site.dir().join(private)),
        LocalFiles::common_below(&site.dir().join("common").join(private)),
    ];
    if let Some(own) = local.iter().find(|files| !files.paths().is_empty())
        && migration == Migration::Refuse
    {
        let files = count(own.paths().len(), "file");
        let hint = "see what would move to the store with `floppy workplace --migrate-local`";
        return Err(Failure::refused(
            format!("{} is a real folder with {files}", own.dir().display()),
            hint,
        ));
    }
    // A machine may be linked to a teammate's store, which must not get the notes of other projects.
    if site.is_private_repo_committed() && !has_agreed {
        return migrate_and_wire(session, &workspace, &store, &local, migration);
    }
    // No link hides those notes, so they move only when that is asked for.
    let for_all = LocalFiles::common_below(&session.environment().common_private_dir());
    if migration != Migration::Refuse || for_all.paths().is_empty() {
        local.push(for_all);
    } else {
        session.notice(format!(
            "{} for all your projects will stay on this machine; `floppy workplace --migrate-local` shows how to move them",
            count(for_all.paths().len(), "file")
        ));
    }
    let mut wired = migrate_and_wire(session, &workspace, &store, &local, migration)?;
    let is_wired = !wired.failed() && migration != Migration::Preview && !session.is_dry_run();
    if is_wired && store.take_in_all_projects()? {
        let url = store.url();
        wired.done.push(format!("The common-private notes of all your projects now go to {url}."));
    }
    Ok(wired)
}

/// Moves the `local` files into the store, and then links it.
fn migrate_and_wire(
    session: &Session,
    workspace: &Workspace,
    store: &Store,
    local: &[LocalFiles],
    migration: Migration,
) -> Result<Wired, Failure> {
    let site = workspace.site();
    let mut wired = Wired::default();
    session.imply_trust(site)?;
    if local.iter().any(|files| !files.paths().is_empty()) && !session.is_dry_run() {
        wired.done = store.prepare(site.project().root())?.done;
    }

    let transaction = session.begin_in(workspace)?;
    let mut plan = Plan::new();
    for files in local {
        let scope = if files.are_common() { ", which is for all your projects" } else { "" };
        for (path, outcome) in files.paths().iter().zip(files.add_move(store, &mut plan)?) {
            match outcome {
                Migrated::Moved => wired.done.push(format!("move {path}{scope}")),
                Migrated::Identical => wired.done.push(format!("identical {path}")),
                Migrated::Conflict => wired.faults.push(format!(
                    "conflict: the store has another {path}; make the two alike, or rename one"
                )),
            }
        }
    }
    if !wired.faults.is_empty() {
        wired.done.push("Nothing was moved.".to_owned());
        return Ok(wired);
    }
    if migration == Migration::Preview {
        wired.done.push("Nothing was moved: add `--apply`.".to_owned());
        return Ok(wired);
    }
    transaction.commit(&plan, "move into the store")?;
    drop(transaction);
    if !session.is_dry_run() {
        local.iter().for_each(LocalFiles::remove_empty_folders);
    }

    let wiring = wire(session, site, store)?;
    let transaction = session.begin_outside(workspace)?;
    let mut plan = Plan::new();
    site.plan_ignoring_links(&mut plan, &wiring.links)?;
    site.plan_ignoring_unshared(&mut plan)?;
    transaction.commit(&plan, "wire a store")?;
    wired.done.extend(wiring.done);
    for change in plan.changes() {
        wired.done.push(format!("ignore the links in {}", change.location()));
    }
    if !session.is_dry_run() {
        for holder in site.holders() {
            site.install_merge_driver(&holder)?;
        }
        wired.done.push(format!("The store's notes are at {}.", store.scope_dir().display()));
    }
    Ok(wired)
}

/// Clones and links `store`. It may sync, so the caller must not hold the write lock.
pub(crate) fn wire(session: &Session, site: &Site, store: &Store) -> Result<Wiring, Failure> {
    let mut wiring = Wiring::default();
    if session.is_dry_run() {
        let clone = store.clone_dir().display();
        wiring.done.push(format!("would clone or update {} at {clone}, and link it", store.url()));
    } else {
        wiring = store.wire(site)?;
    }
    for warning in &wiring.warnings {
        session.notice(warning);
    }
    // The store's links may lead to more.
    session.imply_trust(site)?;
    Ok(wiring)
}

impl fmt::Display for Wired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, self.faults.iter().chain(&self.done))
    }
}

impl Outcome for Wired {
    fn failed(&self) -> bool {
        !self.faults.is_empty()
    }
}
