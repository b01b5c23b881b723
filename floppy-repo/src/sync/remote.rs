//! What the target remote has, what it once had, and the push to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::{Revision, Target};
use crate::files::{add_lines, is_executable, read_if_there, remove_if_there};
use crate::git::{KEEP_REFLOGS, list_input, text_of};
use crate::{Error, Git, Holder};

const NETWORK_LIMIT: Duration = Duration::from_secs(90);
/// A pre-push hook may run a whole test suite.
const HOOKED_PUSH_LIMIT: Duration = Duration::from_secs(60 * 60);
/// Lines of `COMMIT REPLAY`, written before each push of a replay and removed once the branch has moved.
const REPLAYS: &str = "floppy.replays";
/// Any time before a reflog began. Git answers with the value that the ref had then.
const LONG_AGO: &str = "@{100000001}";

/// The commit at each branch, by the branch's name.
type Branches = BTreeMap<String, String>;

pub(super) struct Remote<'a> {
    holder: &'a Holder,
    git: Git,
    target: &'a Target,
    branches: Branches,
    /// The branches at each address that a push goes to, if that is not the one fetched from.
    push_addresses: Vec<Branches>,
}

impl<'a> Remote<'a> {
    /// The remote as this clone last saw it.
    pub(super) fn as_last_fetched(holder: &'a Holder, target: &'a Target) -> Result<Self, Error> {
        let git = holder.git().unreplaced();
        let prefix = target.tracking_ref("");
        let listed = git.run(&["for-each-ref", "--format=%(objectname)%09%(refname)", &prefix])?;
        let mut branches = parse_branches(&listed, &prefix);
        branches.remove("HEAD");
        Ok(Self { holder, git, target, branches, push_addresses: Vec::new() })
    }

    /// Asks the remote, and fetches as much as it takes to tell which commits of `head` it has.
    pub(super) fn fetch(holder: &'a Holder, target: &'a Target, head: &str) -> Result<Self, Error> {
        let known = Self::as_last_fetched(holder, target)?;
        let git = holder.git();
        let mut branches = list_branches(git, &target.remote)?;
        let has_moved = |name: &&String| known.branches.get(*name) != branches.get(*name);
        let needs_others = !branches.contains_key(&target.branch)
            || known.has_commits_from_other_branches(head)?;
        let is_wanted = |name: &&String| {
            **name == target.branch || needs_others && known.branches.contains_key(*name)
        };
        let wanted: Vec<String> =
            branches.keys().filter(is_wanted).filter(has_moved).cloned().collect();
        if !wanted.is_empty() {
            let refspecs = wanted
                .iter()
                .map(|name| format!("+refs/heads/{name}:{}", target.tracking_ref(name)));
            let command = [
                "-c",
                KEEP_REFLOGS,
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-prune",
                "--stdin",
                "--",
                &target.remote,
            ];
            git.clone().within(Some(NETWORK_LIMIT)).feed(&command, &list_input(refspecs, b'\n'))?;
            let mut fetched = Self::as_last_fetched(holder, target)?.branches;
            fetched.retain(|name, _| wanted.contains(name));
            branches.extend(fetched);
        }
        let address = git.run(&["remote", "get-url", "--", &target.remote])?;
        let push_urls = git.run(&["remote", "get-url", "--push", "--all", "--", &target.remote])?;
        let mut push_addresses = Vec::new();
        if push_urls != address {
            for url in push_urls.lines() {
                push_addresses.push(list_branches(git, url)?);
            }
        }
        Ok(Self { branches, push_addresses, ..known })
    }

    /// The commit at the target branch, if the remote has that branch.
    pub(super) fn tip(&self) -> Option<&str> {
        self.branches.get(&self.target.branch).map(String::as_str)
    }

    /// The commits of `head` that the target branch never had, oldest first.
    ///
    /// For a branch that is new there, they are those that no branch of the remote has.
    pub(super) fn own_commits(&self, head: &str) -> Result<Vec<Revision>, Error> {
        let Some(tip) = self.tip() else { return self.commits(head, self.branches.values()) };
        let mut had = self.former_tips(&[&self.target.branch])?;
        had.insert(tip.to_owned());
        had.extend(self.replayed_into(&had)?);
        self.commits(head, &had)
    }

    /// How many commits of `head` the target branch once had, and has no longer. It never had the `own` ones.
    pub(super) fn removed_commits(&self, head: &str, own: &[Revision]) -> Result<usize, Error> {
        let mut has = BTreeSet::from_iter(self.tip().map(str::to_owned));
        has.extend(self.replayed_into(&has)?);
        Ok(self.commits(head, &has)?.len().saturating_sub(own.len()))
    }

    /// The commits that a push of `new` would send, oldest first.
    pub(super) fn outgoing(&self, new: &str) -> Result<Vec<Revision>, Error> {
        if self.push_addresses.is_empty() {
            return self.commits(new, self.branches.values());
        }
        let mut outgoing = Vec::new();
        let mut listed = BTreeSet::new();
        for branches in &self.push_addresses {
            let lacking = self.commits(new, branches.values())?;
            outgoing.extend(lacking.into_iter().filter(|commit| listed.insert(commit.id.clone())));
        }
        Ok(outgoing)
    }

    /// The first of the `outgoing` commits that a branch of the remote once had.
    pub(super) fn first_withdrawn(
        &self,
        new: &str,
        outgoing: &[Revision],
    ) -> Result<Option<String>, Error> {
        // A remote with no branch at all is a new one under an old name.
        if self.branches.is_empty() {
            return Ok(None);
        }
        let names: Vec<&String> = self.branches.keys().chain([&self.target.branch]).collect();
        let mut had = self.former_tips(&names)?;
        if had.is_empty() {
            return Ok(None);
        }
        had.extend(self.branches.values().cloned());
        let never_there: BTreeSet<String> =
            self.commits(new, &had)?.into_iter().map(|commit| commit.id).collect();
        Ok(outgoing
            .iter()
            .find(|commit| !never_there.contains(&commit.id))
            .map(|commit| commit.id.clone()))
    }

    /// Pushes `new`, which has the remote's tip among its ancestors and stands for `head`.
    pub(super) fn push(&self, head: &str, new: &str) -> Result<(), Error> {
        if new != head {
            add_lines(&self.replays_file(), &[format!("{head} {new}")])?;
        }
        let git = self.holder.git();
        let branch = format!("refs/heads/{}", self.target.branch);
        // The lease forces nothing here. It refuses the push if the branch was rewound since the fetch.
        let lease = format!("--force-with-lease={branch}:{}", self.tip().unwrap_or_default());
        let refspec = format!("{new}:{branch}");
        let mut command = vec!["-c", KEEP_REFLOGS, "push", "--quiet", "--no-follow-tags"];
        if self.is_one_repository() {
            command.push(&lease);
        }
        command.extend(["--", &self.target.remote, &refspec]);
        let hook = git.root().join(git.run(&["rev-parse", "--git-path", "hooks/pre-push"])?);
        git.run_within(
            &command,
            if is_executable(&hook) { HOOKED_PUSH_LIMIT } else { NETWORK_LIMIT },
        )?;
        // Git does this by itself, except in a clone of a single branch.
        let tracking = self.target.tracking_ref(&self.target.branch);
        if git.ask(&["merge-base", "--is-ancestor", new, &tracking]).ok().flatten().is_none() {
            git.run(&["update-ref", "--create-reflog", "-m", "floppy: push", &tracking, new])?;
        }
        Ok(())
    }

    /// Called once the branch holds the replayed commits themselves.
    pub(super) fn forget_replays(&self) -> Result<(), Error> {
        remove_if_there(&self.replays_file())
    }

    /// Whether a push meets the branch where the fetch found it, which a mirror or a fork may not.
    fn is_one_repository(&self) -> bool {
        let mut tips = self.push_addresses.iter().map(|branches| branches.get(&self.target.branch));
        tips.all(|tip| tip.map(String::as_str) == self.tip())
    }

    fn has_commits_from_other_branches(&self, head: &str) -> Result<bool, Error> {
        let Some(tip) = self.tip() else { return Ok(true) };
        Ok(self.commits(head, [tip])?.len() != self.commits(head, self.branches.values())?.len())
    }

    /// Every commit that these branches of the remote were ever seen at, as names for git.
    fn former_tips(&self, branches: &[&String]) -> Result<BTreeSet<String>, Error> {
        let mut tips = BTreeSet::new();
        if !self.is_one_repository() {
            // Git records a push as if it had reached the address that it fetches from.
            return Ok(tips);
        }
        let mut known = Self::as_last_fetched(self.holder, self.target)?.branches;
        let wanted: BTreeSet<&String> = branches.iter().copied().collect();
        known.retain(|name, _| wanted.contains(name));
        if known.is_empty() {
            return Ok(tips);
        }
        let refs = known.keys().map(|name| self.target.tracking_ref(name));
        let command =
            ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gD", "--stdin"];
        for line in text_of(&self.git.feed(&command, &list_input(refs, b'\n'))?).lines() {
            let Some((id, selector)) = line.split_once(' ') else { continue };
            tips.insert(id.to_owned());
            // An entry lists the new value, so the value before the first one must be asked for.
            tips.extend(selector.rsplit_once("@{").map(|(name, _)| format!("{name}{LONG_AGO}")));
        }
        tips.extend(known.into_values());
        Ok(tips)
    }

    /// The commits whose replay reached `tips`, in a sync that ended before it could move the branch.
    fn replayed_into(&self, tips: &BTreeSet<String>) -> Result<Vec<String>, Error> {
        let lines = text_of(&read_if_there(&self.replays_file())?.unwrap_or_default());
        let mut pushed = Vec::new();
        for (commit, replay) in lines.lines().filter_map(|line| line.split_once(' ')) {
            let is_whole = replay.len() == commit.len();
            if is_whole
                && self.git.resolve(replay).is_some()
                && self.commits(replay, tips)?.is_empty()
            {
                pushed.push(commit.to_owned());
            }
        }
        Ok(pushed)
    }

    fn replays_file(&self) -> PathBuf {
        self.holder.git_dir().join(REPLAYS)
    }

    /// The commits of `tip` that none of `others` has, oldest first. One of `others` need not be here.
    fn commits(
        &self,
        tip: &str,
        others: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Revision>, Error> {
        let excluded = others.into_iter().map(|other| format!("^{}", other.as_ref()));
        let command = [
            "rev-list",
            "--reverse",
            "--topo-order",
            "--parents",
            tip,
            "--ignore-missing",
            "--stdin",
            "--",
        ];
        let listed = text_of(&self.git.feed(&command, &list_input(excluded, b'\n'))?);
        let mut commits = Vec::new();
        for line in listed.lines() {
            let mut ids = line.split(' ').map(str::to_owned);
            commits.extend(ids.next().map(|id| Revision { id, parents: ids.collect() }));
        }
        Ok(commits)
    }
}

fn list_branches(git: &Git, remote: &str) -> Result<Branches, Error> {
    let listed = git.run_within(&["ls-remote", "--heads", "--", remote], NETWORK_LIMIT)?;
    Ok(parse_branches(&listed, "refs/heads/"))
}

/// Reads lines of a commit, a tab and a ref that starts with `prefix`.
fn parse_branches(listed: &str, prefix: &str) -> Branches {
    let branch = |line: &str| {
        let (id, name) = line.split_once('\t')?;
        Some((name.strip_prefix(prefix)?.to_owned(), id.to_owned()))
    };
    listed.lines().filter_map(branch).collect()
}
