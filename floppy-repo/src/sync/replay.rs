//! Builds the unpushed commits again on top of the remote's. Nothing but objects is written.

use std::collections::BTreeSet;

use super::merge::Merger;
use super::{Remedy, Revision, Stop, Synced, Syncer, count_commits};
use crate::git::text_of;
use crate::trees::Scratch;
use crate::{Error, Git};

impl Syncer<'_> {
    /// A commit that has `tip` among its ancestors, and the work of the `own` commits of `head`.
    pub(super) fn replay(&self, head: &str, tip: &str, own: &[Revision]) -> Result<String, Stop> {
        let keeps_all = count_commits(&self.git, head, &[tip])? == own.len();
        if keeps_all && count_commits(&self.git, tip, &[head])? == 0 {
            return Ok(head.to_owned());
        }
        self.site.install_merge_driver(self.holder)?;
        match own.iter().find(|commit| commit.parents.len() > 1) {
            // Flattening a merge would lose how its conflicts were settled.
            Some(_) if keeps_all => return self.merge(head, tip),
            Some(merge) => {
                let reason = format!(
                    "{} was rewritten, and the merge {:.8} is built on it",
                    self.target.name(),
                    merge.id
                );
                return Err(Stop::with(Synced::Failed(reason), Some(Remedy::PullByHand)));
            }
            None => {}
        }
        let mut onto = tip.to_owned();
        let applied = self.applied_on_remote(head, tip)?;
        for commit in own {
            let parent = self.git.tree_or_empty(commit.parents.first().map(String::as_str))?;
            // Applying it again would bring back what has been removed since. All empty commits look alike.
            if applied.contains(&commit.id) && !self.git.deltas(&parent, &commit.id)?.is_empty() {
                continue;
            }
            if let Some(tree) = self.tree_with(&onto, &parent, &commit.id)? {
                onto = self.copy_commit(&commit.id, &tree, &onto)?;
            }
        }
        Ok(onto)
    }

    /// The commits of `head` whose patch `tip` has under another hash, as after a pull request was squashed.
    fn applied_on_remote(&self, head: &str, tip: &str) -> Result<BTreeSet<String>, Error> {
        let range = format!("{tip}...{head}");
        let marked = self.git.run(&["rev-list", "--cherry-mark", "--right-only", &range, "--"])?;
        Ok(marked.lines().filter_map(|line| line.strip_prefix('=')).map(str::to_owned).collect())
    }

    fn merge(&self, head: &str, tip: &str) -> Result<String, Stop> {
        let base = self.git.ask(&["merge-base", head, tip])?;
        let base = self.git.tree_or_empty(base.as_deref())?;
        let tree = self.tree_with(head, &base, tip)?.unwrap_or_else(|| format!("{head}^{{tree}}"));
        let message = format!("Merge {}\n", self.target.name());
        Ok(commit_tree(&self.git, &tree, &[head, tip], message.as_bytes())?)
    }

    /// The tree of `onto` with the changes that lead from `base` to `changed`. `None` if it has them all.
    fn tree_with(&self, onto: &str, base: &str, changed: &str) -> Result<Option<String>, Stop> {
        let conflict = |paths: Vec<String>| Stop::with(Synced::Conflict(paths), None);
        let changes = self.git.deltas(base, changed)?;
        let merger = Merger { git: &self.git, may_merge: &|_| true };
        let merged = merger.apply(&changes, &self.git.deltas(base, onto)?)?;
        if !merged.conflicts.is_empty() {
            return Err(conflict(merged.conflicts));
        }
        let scratch = Scratch::at(&self.git, onto)?;
        scratch.edit(&merged.edits)?;
        let result = scratch.deltas(onto)?;
        // Git lets a file take the place of a folder with the same name, and says nothing.
        let touched: BTreeSet<&String> = result.iter().map(|delta| &delta.path).collect();
        let displaced = touched.into_iter().filter(|path| !merged.edits.contains_key(*path));
        let displaced: Vec<String> = displaced.cloned().collect();
        if !displaced.is_empty() {
            return Err(conflict(displaced));
        }
        // A commit that was empty from the start is there for its message.
        if result.is_empty() && !changes.is_empty() {
            return Ok(None);
        }
        Ok(Some(scratch.write_tree()?))
    }

    /// A commit with the author, date and message of `original`.
    fn copy_commit(&self, original: &str, tree: &str, parent: &str) -> Result<String, Error> {
        let format = "--pretty=format:%an%x00%ae%x00%ad%x00%B";
        let command = [
            "log",
            "-n1",
            "--no-show-signature",
            "--no-notes",
            "--date=raw",
            format,
            original,
            "--",
        ];
        let printed = self.git.feed(&command, &[])?;
        let mut fields = printed.splitn(4, |byte| *byte == 0);
        let mut git = self.git.clone();
        for (name, prefix) in
            [("GIT_AUTHOR_NAME", ""), ("GIT_AUTHOR_EMAIL", ""), ("GIT_AUTHOR_DATE", "@")]
        {
            git = git.with(name, format!("{prefix}{}", text_of(fields.next().unwrap_or_default())));
        }
        commit_tree(&git, tree, &[parent], fields.next().unwrap_or_default())
    }
}

fn commit_tree(git: &Git, tree: &str, parents: &[&str], message: &[u8]) -> Result<String, Error> {
    let mut command = vec!["commit-tree", tree];
    command.extend(parents.iter().flat_map(|parent| ["-p", parent]));
    // Unlike `git commit`, this command does not read the setting.
    if git.is_on("commit.gpgSign")? {
        command.push("-S");
    }
    git.feed(&command, message).map(|id| text_of(&id))
}
