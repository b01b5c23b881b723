//! Commits a pending commit with the git program, so that the user's hooks and signing run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::time::Duration;

use crate::error::At;
use crate::trees::{Delta, Edits, Scratch};
use crate::{Error, Holder, Holding, PendingCommit, Purpose, Uncommitted};

/// Set in a store whose first commit was made here and has not been pushed.
pub(crate) const UNPUSHED_ROOT: &str = "floppy.unpushedRoot";

/// How a commit ended, if git made no objection.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Committed {
    /// It was made, and has this hash.
    As(String),
    /// The pending commit changes nothing.
    Nothing,
    /// A hook changed what was committed, that was not accepted, and the commit was taken back.
    TakenBack,
}

impl Holder {
    /// Commits these files and no others, and gives the hash. If it fails, nothing stays staged by it.
    pub fn commit(&self, message: &str, files: &[&Uncommitted]) -> Result<String, Error> {
        let pending = self.prepare_commit(files, &BTreeMap::new(), Purpose::Commit)?;
        match self.commit_pending(message, &pending, |_| true)? {
            Committed::As(id) => Ok(id),
            Committed::Nothing | Committed::TakenBack => Err(Error::Git {
                command: "commit".to_owned(),
                output: "nothing to commit".to_owned(),
            }),
        }
    }

    /// Commits exactly a pending commit that was prepared for [`Purpose::Commit`]. What others have staged stays staged.
    ///
    /// If a hook commits something else, such as formatted files, `accepts` is asked about that.
    pub fn commit_pending(
        &self,
        message: &str,
        pending: &PendingCommit,
        accepts: impl FnOnce(&PendingCommit) -> bool,
    ) -> Result<Committed, Error> {
        let git = self.git();
        let base = git.tree_or_empty(pending.base.as_deref())?;
        let staged = git.staged_deltas(&base, &[])?;
        let mut stage = pending.edits();
        let mut unstage: Edits =
            pending.deltas.iter().map(|delta| (delta.path.clone(), delta.before.clone())).collect();
        for delta in staged.iter().filter(|delta| pending.paths.contains(&delta.path)) {
            stage.entry(delta.path.clone()).or_insert_with(|| delta.before.clone());
            unstage.insert(delta.path.clone(), delta.after.clone());
        }
        // Staging comes first. After a kill, an index that lagged behind HEAD would undo the commit.
        git.edit_index(&stage)?;
        if pending.is_empty() {
            return Ok(Committed::Nothing);
        }
        if let Err(error) = self.run_commit(message, pending, &base) {
            if git.head()? == pending.base {
                git.edit_index(&unstage)?;
            }
            return Err(error);
        }
        if pending.base.is_none() && self.holding() != Holding::Code {
            git.run(&["config", UNPUSHED_ROOT, "true"])?;
        }

        let head = git.run(&["rev-parse", "HEAD"])?;
        let parent = git.ask(&["rev-parse", "--verify", "--quiet", &format!("{head}^")])?;
        let made = PendingCommit::new(git.unreplaced(), parent.clone(), git.deltas(&base, &head)?);
        if let Some(other) = parent.as_deref().filter(|_| parent != pending.base) {
            // Another commit came just before this one or just after. Only one that came before is undone by it.
            if git.deltas(&base, other)?.iter().any(|delta| !made.paths.contains(&delta.path)) {
                self.take_back(&head, Some(other))?;
                return Err(Error::HeadMoved(git.root().to_owned()));
            }
        } else if made.deltas != pending.deltas && !accepts(&made) {
            self.take_back(&head, parent.as_deref())?;
            git.edit_index(&unstage)?;
            return Ok(Committed::TakenBack);
        }
        git.edit_index(&changes_by_hooks(pending, &made))?;
        git.refresh_index();
        Ok(Committed::As(head))
    }

    /// Commits from an index of its own, which is what the hooks see and may change.
    fn run_commit(&self, message: &str, pending: &PendingCommit, base: &str) -> Result<(), Error> {
        let scratch = Scratch::empty(self.git())?;
        self.copy_index(&scratch)?;
        scratch.git().run(&["read-tree", "-m", "-i", base])?;
        scratch.edit(&pending.edits())?;
        if self.git().head()? != pending.base {
            return Err(Error::HeadMoved(self.git().root().to_owned()));
        }
        let arguments = ["commit", "--quiet", &format!("--message={message}")];
        scratch.git().run_within(&arguments, Duration::MAX).map(drop)
    }

    /// The copy knows which files are unchanged and which are not checked out, as hooks expect.
    fn copy_index(&self, scratch: &Scratch) -> Result<(), Error> {
        let index = self.git_dir().join("index");
        let copy = scratch.dir().join("index");
        let copied = || {
            let written = fs::metadata(&index)?.modified()?;
            fs::copy(&index, &copy)?;
            // Git tells by this time whether a file may have changed just as it was recorded.
            File::options().write(true).open(&copy)?.set_modified(written)
        };
        match copied() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result.at("copy", &index),
        }
    }

    /// Moves the branch off a commit that was just made. No file changes.
    fn take_back(&self, commit: &str, parent: Option<&str>) -> Result<(), Error> {
        let command = ["update-ref", "-m", "floppy: take back a commit"];
        let arguments = match parent {
            Some(parent) => ["HEAD", parent, commit],
            None => ["-d", "HEAD", commit],
        };
        self.git().run(&[command, arguments].concat()).map(drop)
    }
}

/// The entries in which the commit that was `made` differs from the pending commit.
fn changes_by_hooks(pending: &PendingCommit, made: &PendingCommit) -> Edits {
    let intended = pending.edits();
    let mut edits = made.edits();
    let committed: BTreeSet<String> = edits.keys().cloned().collect();
    edits.retain(|path, entry| intended.get(path) != Some(entry));
    for Delta { path, before, .. } in &pending.deltas {
        if !committed.contains(path) {
            edits.insert(path.clone(), before.clone());
        }
    }
    edits
}
