//! Keeps the text of private notes out of the commits to a shared repository.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use floppy_model::{Location, Memory, Note, RelPath};

use super::ledger::Ledger;
use super::marks::{line_marks, note_marks, prose_marks, slug_mark, text_marks};
use super::{Exposure, ExposureKind, Outgoing};
use crate::{Error, Git, Holder, Holding, Site, Watch};

pub(super) fn find(
    site: &Site,
    holder: &Holder,
    git: &Git,
    commits: &[Outgoing],
    working: &Memory,
) -> Result<Vec<Exposure>, Error> {
    // The private store is where such text belongs.
    let is_private_store = holder.holding() == Holding::PrivateStore
        || holder.dir_of(site.config().private_dir()).is_some();
    if site.layout().is_plain() || is_private_store {
        return Ok(Vec::new());
    }
    let mut found = private_files(site, holder, commits);
    let Ledger { mut private, common } = site.read_ledger()?;
    for note in working.notes().filter(|note| note.scope().is_private()) {
        private.extend(note_marks(note).into_iter().map(|mark| (mark, note.slug().to_owned())));
    }
    if private.is_empty() {
        return Ok(found);
    }
    // Code is left out: a private note may well quote it.
    let watcher = site.watcher(holder);
    let checked_path = |path: &str| {
        let path = RelPath::new(path).ok()?;
        (holder.holding() != Holding::Code || watcher(&path) == Watch::Memory).then_some(path)
    };
    let mut shared = None;
    for commit in commits {
        let mut files = Vec::new();
        let mut ids = BTreeSet::new();
        for delta in &commit.changes.deltas {
            let Some(path) = checked_path(&delta.path) else { continue };
            let versions = [&delta.before, &delta.after].into_iter().flatten();
            ids.extend(versions.filter(|entry| entry.is_file()).map(|entry| entry.id.as_str()));
            files.push((path, delta));
        }
        let blobs = git.read_texts(&ids)?;
        let mut known = BTreeSet::new();
        let mut brought = vec![(None, None, line_marks(&commit.message))];
        for (path, delta) in &files {
            let [before, after] =
                [&delta.before, &delta.after].map(|entry| blobs.get(&entry.as_ref()?.id));
            known.extend(before.into_iter().flat_map(|bytes| text_marks(path, bytes)));
            let Some(bytes) = after else { continue };
            let location = holder.location_of(path);
            let may_be_note = !matches!(location, Location::Project(_)) && path.is_markdown();
            let mut name = may_be_note.then(|| slug_mark(path.stem()));
            // In a store, what another project still has in its file is that project's to judge.
            if let Location::Outside(file) = &location
                && let Ok(now) = fs::read(file)
            {
                known.extend(text_marks(path, &now));
                known.extend(name.take());
            }
            brought.push((Some(path.as_str()), name, text_marks(path, bytes)));
        }
        for (path, name, marks) in brought {
            // Any change to the note's own file counts, since a short line has no mark of its own.
            for mark in marks.iter().filter(|mark| !known.contains(*mark)).chain(&name) {
                let Some(slug) = private.get(mark) else { continue };
                if !shared.get_or_insert_with(|| shared_marks(working, &common)).contains(mark) {
                    found.push(commit.exposure(path, ExposureKind::PrivateText(slug.clone())));
                    break;
                }
            }
        }
    }
    Ok(found)
}

/// The files of a private scope that were committed by hand.
fn private_files(site: &Site, holder: &Holder, commits: &[Outgoing]) -> Vec<Exposure> {
    let is_private = |path: &str| {
        let in_memory = match holder.location_of(&RelPath::new(path).ok()?) {
            Location::Memory(path) => path,
            // The memory has moved to a store since.
            Location::Project(path) => {
                RelPath::new(path.inside(site.config().memory_dir())?).ok()?
            }
            _ => return None,
        };
        Some(site.layout().scope(&in_memory).is_private())
    };
    let mut found = Vec::new();
    for commit in commits {
        for delta in commit.changes.deltas.iter().filter(|delta| delta.after.is_some()) {
            if is_private(&delta.path) == Some(true) {
                found.push(commit.exposure(Some(&delta.path), ExposureKind::PrivateFile));
            }
        }
    }
    found
}

/// What the shared notes say now, which somebody has chosen to share.
fn shared_marks(working: &Memory, common: &BTreeSet<String>) -> BTreeSet<String> {
    let mut private: BTreeMap<&str, &Note> = BTreeMap::new();
    private.extend(
        working.notes().filter(|note| note.scope().is_private()).map(|note| (note.slug(), note)),
    );
    // Another branch or work tree may still have the shared copy of a note that has gone private.
    let has_gone_private =
        |note: &Note| private.get(note.slug()).is_some_and(|twin| twin.summary() == note.summary());
    let shared =
        working.notes().filter(|note| !note.scope().is_private() && !has_gone_private(note));
    let mut marks: BTreeSet<String> = shared.flat_map(note_marks).collect();
    // Copying a line out of a note that is still private is no choice to share it.
    for note in working.notes().filter(|note| note.scope().is_private()) {
        for mark in prose_marks(note).iter().filter(|mark| !common.contains(*mark)) {
            marks.remove(mark);
        }
    }
    marks
}
