//! Moves the branch, the index and the files to a new commit, and refuses rather than overwrites.
//!
//! Git's own checkout removes each file and then writes it, so a kill or a full disk can leave it
//! empty. Here the files go through floppy's journal, whole or not at all. The last file of that
//! write is a marker in the git folder, from which the next sync moves the index and the branch if
//! this one does not get to it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{ChangeKind, RelPath};
use serde::{Deserialize, Serialize};

use super::merge::Merger;
use super::{Remedy, Stop, Synced, Syncer};
use crate::error::At;
use crate::files::{read_if_there, remove_if_there};
use crate::git::list_input;
use crate::trees::{Delta, Edits, Scratch, TreeEntry};
use crate::write::{Replacement, observe};
use crate::{Error, Git, Holder, Site, Watch, Writer};

const MARKER: &str = "floppy.landing";

/// A branch's move from one commit to another.
#[derive(Debug, Serialize, Deserialize)]
struct Move {
    branch: String,
    old: String,
    new: String,
}

/// Whether the files of a move are in place already.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NotBegun,
    FilesLanded,
}

/// Why a move would cost somebody's work.
enum Obstacle {
    /// These files have uncommitted changes that do not go with the new commit's.
    Uncommitted(Vec<String>),
    /// Something that is no plain file or folder is in the way of this path.
    InTheWay(String),
    Error(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// A move that was found to be safe, with all that it changes.
struct Landing<'a> {
    holder: &'a Holder,
    git: Git,
    motion: Move,
    /// Holds the work tree as it was read, at the paths that matter.
    scratch: Scratch,
    /// The fingerprint that each of those files had before it was read.
    seen: BTreeMap<String, Option<String>>,
    files: Edits,
    index: Edits,
    /// The changed entries that git must not look for on disk.
    skipped: BTreeSet<String>,
}

impl Syncer<'_> {
    /// Whether the branch could move now. Nothing is changed.
    pub(super) fn check_landing(&self, old: &str, new: &str) -> Result<(), Stop> {
        let _writer = self.site.writer()?;
        let landing =
            Landing::plan(self.site, self.holder, self.motion(old, new), Progress::NotBegun);
        landing.map(drop).map_err(|obstacle| self.stop(obstacle))
    }

    pub(super) fn land(&self, old: &str, new: &str) -> Result<(), Stop> {
        let writer = self.site.writer()?;
        let landing =
            Landing::plan(self.site, self.holder, self.motion(old, new), Progress::NotBegun);
        landing
            .and_then(|landing| landing.carry_out(writer))
            .map_err(|obstacle| self.stop(obstacle))
    }

    fn motion(&self, old: &str, new: &str) -> Move {
        Move { branch: self.target.local.clone(), old: old.to_owned(), new: new.to_owned() }
    }

    fn stop(&self, obstacle: Obstacle) -> Stop {
        let (reason, remedy) = match obstacle {
            Obstacle::Uncommitted(paths) => (
                format!(
                    "the remote's changes conflict with uncommitted ones in {}",
                    paths.join(", ")
                ),
                Remedy::CommitFirst,
            ),
            Obstacle::InTheWay(path) => (
                format!(
                    "the remote changes {path}, and a folder, a link or a file is in its way here"
                ),
                Remedy::PullByHand,
            ),
            Obstacle::Error(error) => return error.into(),
        };
        let synced =
            if self.is_careful { Synced::HeldBack(reason) } else { Synced::Failed(reason) };
        Stop::with(synced, Some(remedy))
    }
}

impl Site {
    /// Moves the index and the branch after a sync that was interrupted once its files were in place.
    ///
    /// Until then what was pulled looks like uncommitted changes. Gives whether there was such a sync.
    pub fn finish_sync(&self, holder: &Holder) -> Result<bool, Error> {
        // Taking the lock finishes the write of the files, which ends with the marker.
        let writer = self.writer()?;
        let marker = marker_of(holder);
        let Some(bytes) = read_if_there(&marker)? else { return Ok(false) };
        let Ok(motion) = serde_json::from_slice(&bytes) else {
            return remove_if_there(&marker).map(|()| false);
        };
        let landing = Landing::plan(self, holder, motion, Progress::FilesLanded);
        match landing.and_then(|landing| landing.carry_out(writer)) {
            Ok(()) => Ok(true),
            // Somebody has worked on from there, and the next pull merges that like any other change.
            Err(
                Obstacle::Uncommitted(_)
                | Obstacle::InTheWay(_)
                | Obstacle::Error(Error::HeadMoved(_)),
            ) => remove_if_there(&marker).map(|()| false),
            Err(Obstacle::Error(error)) => Err(error),
        }
    }
}

impl<'a> Landing<'a> {
    fn plan(
        site: &Site,
        holder: &'a Holder,
        motion: Move,
        progress: Progress,
    ) -> Result<Self, Obstacle> {
        let git = holder.git().unreplaced();
        let root = git.root();
        require_start(holder, &motion)?;
        let incoming = git.deltas(&motion.old, &motion.new)?;
        // Git refuses to read a tree with a path such as `.git/hooks/x` or `../x`.
        Scratch::at(&git, &motion.new)?;
        require_room(&git, &incoming)?;
        let mut skipped = git.skipped_paths()?;
        let is_absent = |path: &String| root.join(path).symlink_metadata().is_err();

        // A new note may be the renamed form of one that the remote has changed.
        let mut created = site.uncommitted(holder)?;
        created.retain(|file| {
            file.watch == Watch::Memory
                && file.kind == ChangeKind::Create
                && file.path.is_markdown()
        });
        let mut seen = BTreeMap::new();
        let on_disk =
            incoming.iter().filter(|delta| !is_submodule(delta)).map(|delta| delta.path.clone());
        for path in on_disk.chain(created.iter().map(|file| file.path.to_string())) {
            if !(skipped.contains(&path) && is_absent(&path)) {
                let fingerprint = observe(&root.join(&path))?;
                seen.insert(path, fingerprint);
            }
        }
        let scratch = Scratch::at(&git, &motion.old)?;
        scratch.read_files(seen.keys().map(String::as_str))?;
        let uncommitted = scratch.deltas(&motion.old)?;

        // Only floppy's own files are merged. Anything else that is uncommitted stays byte for byte.
        let watcher = site.watcher(holder);
        let is_ours =
            |path: &str| RelPath::new(path).is_ok_and(|path| watcher(&path) == Watch::Memory);
        let merger = Merger { git: &git, may_merge: &is_ours };
        let index = merger.apply(&incoming, &git.staged_deltas(&motion.old, &[])?)?;
        let mut to_write = incoming.clone();
        if progress == Progress::FilesLanded {
            // A file that is as it was has been reverted since, and the others have the change.
            let landed: BTreeSet<&String> = uncommitted.iter().map(|delta| &delta.path).collect();
            to_write.retain(|delta| !landed.contains(&delta.path));
        }
        let files = merger.apply(&to_write, &uncommitted)?;
        let conflicts: BTreeSet<String> =
            files.conflicts.into_iter().chain(index.conflicts).collect();
        if !conflicts.is_empty() {
            return Err(Obstacle::Uncommitted(conflicts.into_iter().collect()));
        }

        let added =
            incoming.iter().filter(|delta| delta.before.is_none() && is_absent(&delta.path));
        skipped.extend(git.outside_sparse_checkout(added.map(|delta| delta.path.as_str()))?);
        let mut files = files.edits;
        files.retain(|path, _| {
            seen.contains_key(path) && !(skipped.contains(path) && is_absent(path))
        });
        let index = index.edits;
        skipped.retain(|path| index.get(path).is_some_and(Option::is_some));
        Ok(Self { holder, git, motion, scratch, seen, files, index, skipped })
    }

    fn carry_out(self, writer: Writer) -> Result<(), Obstacle> {
        let root = self.git.root();
        self.scratch.edit(&self.files)?;
        let written = self.files.iter().filter(|(_, entry)| entry.is_some());
        let has_new_rules =
            self.files.keys().any(|path| Path::new(path).ends_with(".gitattributes"));
        let attributes_of = has_new_rules.then_some(self.motion.new.as_str());
        let checked_out =
            self.scratch.check_out(written.map(|(path, _)| path.as_str()), attributes_of)?;
        let mut replacements = Vec::new();
        for (path, entry) in &self.files {
            replacements.push(Replacement {
                target: root.join(path),
                depth: path.matches('/').count(),
                before: self.seen.get(path).cloned().flatten(),
                source: entry.as_ref().map(|_| checked_out.join(path)),
            });
        }
        let marker = marker_of(self.holder);
        let source = self.scratch.dir().join(MARKER);
        fs::write(&source, serde_json::json!(self.motion).to_string()).at("write", &source)?;
        let last = Replacement {
            before: observe(&marker)?,
            target: marker.clone(),
            depth: 0,
            source: Some(source),
        };

        require_start(self.holder, &self.motion)?;
        // If the index cannot be written, as when it is locked, this fails before any file has changed.
        self.git.run(&["update-index", "--force-write-index"])?;
        let changed_meanwhile = writer.replace_files(replacements, last)?;
        if !changed_meanwhile.is_empty() {
            let shown =
                |path: &PathBuf| path.strip_prefix(root).unwrap_or(path).display().to_string();
            return Err(Obstacle::Uncommitted(changed_meanwhile.iter().map(shown).collect()));
        }
        self.move_index()?;
        // A reference-transaction hook may run floppy. Writes are safe now that the files are in place.
        drop(writer);
        let Move { branch, old, new } = &self.motion;
        self.git.run(&["update-ref", "-m", "floppy: sync", branch, new, old])?;
        Ok(remove_if_there(&marker)?)
    }

    fn move_index(&self) -> Result<(), Error> {
        self.git.edit_index(&self.index)?;
        if !self.skipped.is_empty() {
            let command = ["update-index", "--skip-worktree", "-z", "--stdin"];
            self.git.feed(&command, &list_input(&self.skipped, 0))?;
        }
        for (path, entry) in &self.index {
            // As with `git pull`, a new submodule is an empty folder.
            if entry.as_ref().is_some_and(TreeEntry::is_submodule) && !self.skipped.contains(path) {
                let dir = self.git.root().join(path);
                fs::create_dir_all(&dir).at("create", &dir)?;
            }
        }
        self.git.refresh_index();
        Ok(())
    }
}

fn marker_of(holder: &Holder) -> PathBuf {
    holder.git_dir().join(MARKER)
}

fn is_submodule(delta: &Delta) -> bool {
    [&delta.before, &delta.after].into_iter().flatten().all(TreeEntry::is_submodule)
}

/// The user may have committed, switched branches or begun a merge while the push ran.
fn require_start(holder: &Holder, motion: &Move) -> Result<(), Error> {
    let git = holder.git();
    let is_there =
        git.branch()?.as_ref() == Some(&motion.branch) && git.head()?.as_ref() == Some(&motion.old);
    if is_there && holder.interruption().is_none() {
        return Ok(());
    }
    Err(Error::HeadMoved(git.root().to_owned()))
}

/// Each changed path must be a file, or free, below real folders.
fn require_room(git: &Git, incoming: &[Delta]) -> Result<(), Obstacle> {
    let ignores_case = git.is_on("core.ignoreCase")?;
    let mut folded = BTreeSet::new();
    for delta in incoming {
        let path = Path::new(&delta.path);
        let kind_at =
            |path: &Path| git.root().join(path).symlink_metadata().map(|found| found.file_type());
        let mut folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        let has_submodule =
            [&delta.before, &delta.after].into_iter().flatten().any(TreeEntry::is_submodule);
        let is_blocked = folders.any(|folder| kind_at(folder).is_ok_and(|kind| !kind.is_dir()))
            || has_submodule && !is_submodule(delta)
            || !has_submodule && kind_at(path).is_ok_and(|kind| kind.is_dir())
            || ignores_case && !folded.insert(delta.path.to_lowercase());
        if is_blocked {
            return Err(Obstacle::InTheWay(delta.path.clone()));
        }
    }
    Ok(())
}
