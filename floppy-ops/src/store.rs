//! `store`, `workplace` and `link`.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_model::{Location, Plan, RelPath, count};
use floppy_repo::{Error, Side, Site, Store};
use serde::Serialize;

use crate::{Failure, FailureKind, Outcome, Session, init, stores, trust, wrap};

/// What was wired, and what is wrong with the wiring.
#[derive(Debug, Default, Serialize)]
pub struct Wired {
    pub(crate) done: Vec<String>,
    pub(crate) faults: Vec<String>,
}

/// Clones and links the public store. `migrate` first moves the repository's own notes into it.
pub fn store(session: &Session, migrate: bool) -> Result<Wired, Failure> {
    let site = &Site::trusting(session.environment(), None)?;
    let store = public_store(site)?;
    let own = site.project().root().join(site.config().memory_dir());
    let local = if own.is_symlink() || !own.starts_with(site.project().root()) {
        Vec::new()
    } else {
        files_below(&own)
    };
    if !local.is_empty() && !migrate {
        let message = format!(
            "{} holds {}, which the store would hide",
            own.display(),
            count(local.len(), "file")
        );
        return Err(Failure::refused(message, "move them into it with `floppy store --migrate`"));
    }
    if let Some(unshared) = local.iter().find(|path| !site.layout().scope(path).is_corpus()) {
        let folder = unshared.as_str().split('/').next().unwrap_or_default();
        let hint = format!(
            "move `{folder}` out of it, run this again, and then put that folder in {}, where git ignores it",
            store.scope_dir().display()
        );
        return Err(Failure::refused(
            format!(
                "{} is not a shared project note, and must not go to the store",
                own.join(unshared.as_str()).display()
            ),
            hint,
        ));
    }
    wire(session, site, &store, (&own, &local), true)
}

/// Whether the public store is wired. It changes nothing.
pub fn check_store(session: &Session) -> Result<Wired, Failure> {
    let site = &Site::trusting(session.environment(), None)?;
    let store = public_store(site)?;
    let faults = match store.is_wired() {
        true => wrap::wiring_faults(session.site()?)?
            .into_iter()
            .map(|fault| format!("{}: {}", fault.message, fault.hint))
            .collect(),
        false => vec![format!(
            "{} does not lead to {}: run `floppy store`",
            store.view().display(),
            store.scope_dir().display()
        )],
    };
    Ok(Wired {
        done: Vec::from_iter(
            faults.is_empty().then(|| format!("The memory is at {}.", store.scope_dir().display())),
        ),
        faults,
    })
}

/// What would make notes go uncommitted with nobody the wiser.
pub fn wiring_faults(site: &Site) -> Vec<Failure> {
    match wrap::wiring_faults(site) {
        Ok(faults) => {
            faults.into_iter().map(|fault| Failure::refused(fault.message, fault.hint)).collect()
        }
        Err(error) => vec![error.into()],
    }
}

/// The notes, indexes and records that git ignores, and so would never commit.
pub fn ignored_files(site: &Site) -> Result<Vec<Failure>, Failure> {
    let ignored = site.ignored_files(&site.holders())?;
    let faults = ignored.iter().map(|file| wrap::ignored_fault(site, file));
    Ok(faults.map(|fault| Failure::refused(fault.message, fault.hint)).collect())
}

/// What is not lost, but that nobody would otherwise hear of.
pub fn loose_ends(site: &Site) -> Vec<String> {
    wrap::loose_ends(site, &site.holders())
}

fn public_store(site: &Site) -> Result<Store, Failure> {
    let unset = || {
        Failure::new(
            FailureKind::Config,
            "no store is set up for this project",
            "put `public_repo` and `project_key` in .floppy/config",
        )
    };
    site.store(Side::Public)?.ok_or_else(unset)
}

/// Clones and links the private store. `migrate` plans to move the local private notes into it, and `apply` does it.
pub fn workplace(session: &Session, migrate: bool, apply: bool) -> Result<Wired, Failure> {
    let site = &Site::trusting(session.environment(), None)?;
    let unset = || {
        Failure::refused(
            "no private store is set up for this project",
            "put `private_repo` and `project_key` in .floppy/config",
        )
    };
    let store = site.store(Side::Private)?.ok_or_else(unset)?;
    if let Some(fault) =
        wrap::wiring_faults(site)?.into_iter().find(|fault| fault.message.contains("private_repo"))
    {
        return Err(Failure::refused(fault.message, fault.hint));
    }
    if !site.dir().is_dir() {
        return Err(Error::MissingMemory(site.dir().to_owned()).into());
    }
    let own = site.dir().join(site.config().private_dir());
    let local = if own.is_symlink() { Vec::new() } else { files_below(&own) };
    if !local.is_empty() && !migrate {
        let message =
            format!("{} is a real folder with {}", own.display(), count(local.len(), "file"));
        return Err(Failure::refused(
            message,
            "see what would move to the store with `floppy workplace --migrate-local`",
        ));
    }
    wire(session, site, &store, (&own, &local), apply || !migrate)
}

/// Moves the `local` files below a folder into the store, and then links it.
fn wire(
    session: &Session,
    site: &Site,
    store: &Store,
    (dir, local): (&Path, &[RelPath]),
    apply: bool,
) -> Result<Wired, Failure> {
    let mut wired = Wired::default();
    trust::imply(session, site)?;
    if !local.is_empty() && !session.is_dry_run() {
        wired.done = store.prepare(site.project().root())?.done;
    }
    let pending = session.begin(site)?;
    let mut plan = Plan::new();
    for path in local {
        let (from, to) = (dir.join(path.as_str()), store.scope_dir().join(path.as_str()));
        let bytes = std::fs::read(&from).map_err(|source| Error::Io {
            action: "read",
            path: from.clone(),
            source,
        })?;
        match std::fs::read(&to) {
            Ok(there) if there != bytes => wired.faults.push(format!(
                "conflict: the store has another {path}; make the two alike, or rename one"
            )),
            Ok(_) => wired.done.push(format!("identical {path}")),
            Err(_) => {
                wired.done.push(format!("move {path}"));
                plan.change(Location::Outside(to), None, Some(bytes.clone()));
            }
        }
        plan.change(Location::Outside(from), Some(bytes), None);
    }
    if !wired.faults.is_empty() || !apply {
        wired.done.push(
            if wired.faults.is_empty() {
                "Nothing was moved: add `--apply`."
            } else {
                "Nothing was moved."
            }
            .to_owned(),
        );
        return Ok(wired);
    }
    if let Some(writer) = pending.writer.filter(|_| !plan.is_empty()) {
        writer.apply(&plan, "move into the store")?;
    }
    if !session.is_dry_run() && !dir.is_symlink() {
        remove_empty(dir);
    }
    let linked = stores::wire(session, site, store)?;
    // The store's links may lead to more.
    trust::imply(session, site)?;
    let pending = session.begin(site)?;
    let mut plan = linked.ignore_links(site)?;
    init::ignore_unshared(site, &mut plan)?;
    pending.commit(&plan, "wire a store")?;
    wired.done.extend(linked.done);
    wired
        .done
        .extend(plan.changes().map(|change| format!("ignore the links in {}", change.location())));
    if !session.is_dry_run() {
        site.holders().iter().try_for_each(|holder| site.install_merge_driver(holder))?;
        wired.done.push(format!("The store's notes are at {}.", store.scope_dir().display()));
    }
    Ok(wired)
}

/// The regular files below `dir`. No symlink is followed.
pub(crate) fn files_below(dir: &Path) -> Vec<RelPath> {
    let (mut files, mut pending): (_, Vec<PathBuf>) = (Vec::new(), vec![dir.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => pending.push(entry.path()),
                Ok(kind) if kind.is_file() => files.extend(RelPath::below(dir, &entry.path())),
                _ => {}
            }
        }
    }
    files.sort();
    files
}

/// Removes a tree of folders as far as it holds nothing.
fn remove_empty(dir: &Path) {
    let folders = dir
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.for_each(|entry| remove_empty(&entry.path()));
    std::fs::remove_dir(dir).ok();
}

/// Makes Claude Code's auto-memory the floppy memory, or with `check` says whether it is.
pub fn link(session: &Session, check: bool) -> Result<Wired, Failure> {
    let (site, mut wired) = (session.floppy_site("link")?, Wired::default());
    for link in site.host_links() {
        let (path, target) = (link.path().display(), link.target().display());
        if let Err(shared) = link.require_own().map_err(Failure::from) {
            wired.faults.push(format!("{}: {}", shared.message, shared.hint.unwrap_or_default()));
        } else if link.is_occupied() {
            wired.faults.push(format!("{path} holds the host's own notes, or leads elsewhere: `floppy import --link` brings them in first"));
        } else if link.is_wired() {
            wired.done.push(format!("{path} leads to {target}"));
        } else if check {
            wired.faults.push(format!("{path} does not lead to the memory: run `floppy link`"));
        } else if session.is_dry_run() {
            wired.done.push(format!("would link {path} to {target}"));
        } else {
            link.wire()?;
            wired.done.push(format!("linked {path} to {target}"));
            let mut beside = link
                .path()
                .parent()
                .and_then(|dir| dir.read_dir().ok())
                .into_iter()
                .flatten()
                .flatten();
            if !beside.any(|entry| entry.path().extension().is_some_and(|ending| ending == "jsonl"))
            {
                session.notice("Claude Code has no session beside that link yet, so the folder's name is not confirmed");
            }
        }
    }
    Ok(wired)
}

impl fmt::Display for Wired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faults.iter().chain(&self.done).try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Outcome for Wired {
    fn failed(&self) -> bool {
        !self.faults.is_empty()
    }
}
