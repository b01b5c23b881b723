//! Puts a branch on top of its remote's, and the uncommitted changes back on top of that.

use crate::Synced;
use crate::{Error, Git, Holder, Site, Watch};
use floppy_model::RelPath;

const STASH: &str = "floppy sync";

impl Site {
    /// `None` once the branch is on top of `onto`.
    pub(crate) fn rebase(
        &self,
        holder: &Holder,
        onto: &str,
        is_careful: bool,
    ) -> Result<Option<Synced>, Error> {
        let (git, watcher) = (holder.git(), self.watcher(holder));
        // No note may be written between the stash and its return.
        let _writer = self.writer()?;
        let dirty = git.status(&["--untracked-files=no", "--ignore-submodules=all"])?.changes;
        if let Some(first) = dirty.first().filter(|_| is_careful) {
            return Ok(Some(Synced::HeldBack(format!(
                "the remote has new commits, and taking them would stash {}",
                first.path
            ))));
        }
        let incoming = names(
            git,
            &["diff", "--name-only", "-z", "--no-renames", &format!("HEAD...{onto}"), "--"],
        );
        let is_merged =
            |path: &str| RelPath::new(path).is_ok_and(|path| watcher(&path) == Watch::Memory);
        if let Some(both) =
            dirty.iter().find(|change| incoming.contains(&change.path) && !is_merged(&change.path))
        {
            return Ok(Some(Synced::Failed(format!(
                "the remote changes {}, which has uncommitted changes here",
                both.path
            ))));
        }
        self.install_merge_driver(holder)?;
        let (start, stash_before) = (git.run(&["rev-parse", "HEAD"])?, git.resolve("refs/stash"));
        if !dirty.is_empty() {
            git.run(&["stash", "push", "--quiet", &format!("--message={STASH}")])?;
        }
        let rebased = git.run(&[
            "-c",
            "rerere.enabled=false",
            "-c",
            "rebase.updateRefs=false",
            "rebase",
            "--quiet",
            "--merge",
            "--no-fork-point",
            "--no-autosquash",
            onto,
        ]);
        let unmerged = || names(git, &["diff", "--name-only", "-z", "--diff-filter=U"]);
        let mut conflicts = unmerged();
        if holder.interruption().is_some() {
            git.run(&["rebase", "--abort"])?;
        }
        // `--index` keeps what was staged, and refuses before it changes anything.
        let is_stashed = git.resolve("refs/stash") != stash_before;
        if is_stashed
            && !git.succeeds(&["stash", "pop", "--quiet", "--index"])
            && (!unmerged().is_empty() || !git.succeeds(&["stash", "pop", "--quiet"]))
        {
            // The stash holds every uncommitted change, and fits the commit that it was made on.
            conflicts = unmerged();
            git.run(&["reset", "--quiet", "--hard", &start])?;
            git.run(&["stash", "pop", "--quiet", "--index"])?;
            return Ok(Some(Synced::Failed(format!(
                "the remote's changes conflict with uncommitted ones in {}",
                conflicts.join(", ")
            ))));
        }
        if conflicts.is_empty() {
            rebased.map(|_| None)
        } else {
            Ok(Some(Synced::Conflict(conflicts)))
        }
    }
}

impl Holder {
    /// The stash in which a sync that was killed left uncommitted changes.
    pub fn stranded_stash(&self) -> Option<String> {
        let listed = self.git().run(&["stash", "list", "--format=%gd %gs"]).ok()?;
        Some(
            listed
                .lines()
                .find(|line| line.ends_with(&format!(": {STASH}")))?
                .split(' ')
                .next()?
                .to_owned(),
        )
    }

    /// Brings those changes back, if they were made on this commit and so cannot conflict. Whether it did.
    pub fn restore_stash(&self) -> bool {
        let fits =
            |stash: &String| self.git().resolve(&format!("{stash}^")) == self.git().resolve("HEAD");
        self.stranded_stash().filter(fits).is_some_and(|stash| {
            self.git().succeeds(&["stash", "pop", "--quiet", "--index", &stash])
        })
    }
}

fn names(git: &Git, arguments: &[&str]) -> Vec<String> {
    git.run(arguments).unwrap_or_default().split_terminator('\0').map(str::to_owned).collect()
}
