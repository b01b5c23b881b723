//! When a sync stands back, because only a person can tell what is meant.

use std::collections::BTreeSet;

use floppy_model::RelPath;

use super::{Remedy, Revision, Stop, Synced, Syncer};
use crate::commit::UNPUSHED_ROOT;
use crate::trees::Delta;
use crate::{Error, Uncommitted, Watch};

impl Syncer<'_> {
    /// Stops if the remote's branch is another project's, or has been replaced.
    pub(super) fn require_related(&self, head: &str, tip: &str) -> Result<(), Stop> {
        // Two clones of an empty store each make a first commit, and those do belong together.
        if self.git.ask(&["merge-base", head, tip])?.is_none() && !self.git.is_on(UNPUSHED_ROOT)? {
            if self.git.is_shallow() {
                let lack = format!(
                    "it shares no commit with {} until you run `git fetch --unshallow`",
                    self.target.name()
                );
                return Err(Error::Shallow(lack).into());
            }
            return Err(Stop::with(Synced::Unrelated(self.target.name()), None));
        }
        Ok(())
    }

    fn is_memory_work(&self) -> impl Fn(&Delta) -> bool {
        let watcher = self.site.watcher(self.holder);
        move |delta| {
            let Ok(path) = RelPath::new(&delta.path) else { return false };
            let is_migrated =
                delta.after.is_none() && path.inside(self.site.config().memory_dir()).is_some();
            is_migrated || path.as_str() == ".gitignore" || watcher(&path) != Watch::Other
        }
    }

    /// Holds back if one of these commits is a merge, or changes anything but memory work.
    pub(super) fn require_memory_work(&self, commits: &[Revision]) -> Result<(), Stop> {
        /// A branch that was never pushed may have a long history, and its newest commits decide.
        const AT_ONCE: usize = 200;
        let is_memory_work = self.is_memory_work();
        for batch in commits.rchunks(AT_ONCE) {
            let ids: Vec<&str> = batch.iter().map(|commit| commit.id.as_str()).collect();
            for (commit, changes) in batch.iter().zip(self.git.changesets(&ids)?) {
                if commit.parents.len() > 1 || !changes.deltas.iter().all(&is_memory_work) {
                    let reason = format!("the unpushed commit {:.8} is not memory work", commit.id);
                    return Err(Stop::with(Synced::HeldBack(reason), None));
                }
            }
        }
        Ok(())
    }

    /// Holds back if the pull would change code in the middle of other work, or while it leaves commits out.
    pub(super) fn require_code_at_rest(
        &self,
        head: &str,
        new: &str,
        removed: usize,
    ) -> Result<(), Stop> {
        if self.git.deltas(head, new)?.iter().all(self.is_memory_work()) {
            return Ok(());
        }
        if removed > 0 {
            let reason = format!(
                "{} no longer has commits that are here, and following it would change code",
                self.target.name()
            );
            return Err(Stop::with(Synced::HeldBack(reason), None));
        }
        let is_other_work = |change: &&Uncommitted| {
            // A submodule lags behind every pull that moves it, and no pull touches its files.
            let is_submodule = self.git.root().join(change.path.as_str()).is_dir();
            change.watch == Watch::Other && !change.is_untracked && !is_submodule
        };
        match self.site.uncommitted(self.holder)?.iter().find(is_other_work) {
            Some(change) => {
                let reason =
                    format!("the remote has new code, and {} has uncommitted changes", change.path);
                Err(Stop::with(Synced::HeldBack(reason), None))
            }
            None => Ok(()),
        }
    }

    /// Holds back if the pull would undo an amend or a rebase of commits that were pushed.
    pub(super) fn require_not_rewritten(&self, head: &str, tip: &str) -> Result<(), Stop> {
        let incoming = self.git.run(&["rev-list", tip, "--not", head, "--"])?;
        if incoming.is_empty() {
            return Ok(());
        }
        let command = [
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--format=%H",
            &self.target.local,
            "--",
        ];
        let reflog = self.git.run(&command)?;
        let once_here: BTreeSet<&str> = reflog.lines().collect();
        let Some(id) = incoming.lines().find(|id| once_here.contains(id)) else { return Ok(()) };
        let reason =
            format!("the pushed commit {id:.8} was rewritten here, and a pull would bring it back");
        Err(Stop::with(Synced::HeldBack(reason), Some(Remedy::ForcePushOrPull)))
    }
}
