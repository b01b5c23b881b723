//! Pulls and pushes. It never forces, and never leaves a rebase in progress.

use std::time::Duration;

use floppy_model::{RelPath, count};
use serde::Serialize;

use crate::commit::UNPUSHED_ROOT;
use crate::{BlobChange, Commit, Error, Git, Holder, Holding, Site, Watch};

const ATTEMPTS: u64 = 6;
const NETWORK_LIMIT: Duration = Duration::from_secs(90);

/// How far a sync may go.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Push after the pull.
    pub push: bool,
    /// In the code repository, stand back from anything that is not memory work.
    pub careful: bool,
}

/// How a sync ended. Every commit is kept, however it did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "detail", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Synced {
    /// It pulled and pushed what there was. The text says what.
    Done(String),
    /// It was not tried, for this reason.
    Skipped(String),
    /// It would have touched other work, for this reason.
    HeldBack(String),
    /// These files conflict with the remote's.
    Conflict(Vec<String>),
    /// The remote branch shares no history with this one.
    Unrelated(String),
    /// An unpushed commit holds the text of this note, which has been made private since.
    Private(String),
    /// A rule on the server forbids a direct push. The text is the server's.
    Protected(String),
    /// Git failed, with this output.
    Failed(String),
}

/// The remote branch that the current one goes with.
struct Target {
    remote: String,
    branch: String,
    is_upstream_set: bool,
}

impl Site {
    /// Brings a repository level with its remote.
    pub fn sync(&self, holder: &Holder, options: SyncOptions) -> Synced {
        let target = match target(holder) {
            Ok(target) => target,
            Err(reason) => return Synced::Skipped(reason.to_owned()),
        };
        let mut pulled = 0;
        for attempt in 1..=ATTEMPTS {
            match self.attempt(holder, &target, options, &mut pulled) {
                Err(Error::Git { command, output })
                    if command == "push" && is_protected(&output) =>
                {
                    return Synced::Protected(output);
                }
                Err(Error::Git { command, output })
                    if command == "push" && is_race(&output) && attempt < ATTEMPTS =>
                {
                    // Clones that lost the same race must not all come back at once.
                    std::thread::sleep(Duration::from_millis(
                        attempt * (40 + u64::from(std::process::id() % 97) * 2),
                    ));
                }
                ended => return ended.unwrap_or_else(|error| Synced::Failed(error.to_string())),
            }
        }
        Synced::Failed("the remote kept moving".to_owned())
    }

    fn attempt(
        &self,
        holder: &Holder,
        target: &Target,
        options: SyncOptions,
        pulled: &mut usize,
    ) -> Result<Synced, Error> {
        let (git, Target { remote, branch, is_upstream_set }) = (holder.git(), target);
        let (name, tracking) =
            (format!("{remote}/{branch}"), format!("refs/remotes/{remote}/{branch}"));
        let is_careful = options.careful && holder.holding() == Holding::Code;
        if is_careful && let Some(reason) = self.other_commits(holder, &tracking)? {
            return Ok(Synced::HeldBack(reason));
        }
        let exists = match git.run_within(
            &[
                "fetch",
                "--quiet",
                "--no-tags",
                "--",
                remote,
                &format!("+refs/heads/{branch}:{tracking}"),
            ],
            NETWORK_LIMIT,
        ) {
            Err(Error::Git { output, .. }) if output.contains("couldn't find remote ref") => false,
            fetched => fetched.map(|_| true)?,
        };
        let number = |range: String| {
            git.run(&["rev-list", "--count", &range, "--"])
                .map(|number| number.parse().unwrap_or(0))
        };
        let behind: usize = if exists { number(format!("HEAD..{tracking}"))? } else { 0 };
        if behind > 0 {
            // Two clones of an empty store each make a first commit, and those do belong together.
            if !git.succeeds(&["merge-base", "HEAD", &tracking])
                && git.setting(UNPUSHED_ROOT).is_none()
            {
                return Ok(Synced::Unrelated(name));
            }
            if is_careful && let Some(reason) = self.other_commits(holder, &tracking)? {
                return Ok(Synced::HeldBack(reason));
            }
            if let Some(stopped) = self.rebase(holder, &tracking, is_careful)? {
                return Ok(stopped);
            }
            *pulled += behind;
        }
        let ahead = number(if exists { format!("{tracking}..HEAD") } else { "HEAD".to_owned() })?;
        if options.push && ahead > 0 {
            if let Some(slug) = self.made_private(holder, &tracking)? {
                return Ok(Synced::Private(slug));
            }
            git.run_within(
                &[
                    "push",
                    "--quiet",
                    "--no-follow-tags",
                    "--",
                    remote,
                    &format!("HEAD:refs/heads/{branch}"),
                ],
                NETWORK_LIMIT,
            )?;
        }
        if exists || options.push {
            git.succeeds(&["config", "--unset", UNPUSHED_ROOT]);
            if !is_upstream_set {
                git.succeeds(&["branch", &format!("--set-upstream-to={tracking}")]);
            }
        }
        let parts = [
            (*pulled > 0).then(|| format!("pulled {} from {name}", count(*pulled, "commit"))),
            (ahead > 0).then(|| {
                format!(
                    "{} {} to {name}",
                    if options.push { "pushed" } else { "did not push" },
                    count(ahead, "commit")
                )
            }),
        ];
        let done = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        Ok(Synced::Done(if done.is_empty() { format!("level with {name}") } else { done }))
    }

    /// What is unpushed here besides memory commits.
    fn other_commits(&self, holder: &Holder, tracking: &str) -> Result<Option<String>, Error> {
        let (watcher, unpushed) = (self.watcher(holder), unpushed(holder.git(), tracking)?);
        let is_migrated = |change: &BlobChange| {
            change.after.is_none()
                && change.path.starts_with(&format!("{}/", self.config().memory_dir()))
        };
        let is_memory = |path: &String| {
            path == ".gitignore"
                || RelPath::new(path)
                    .is_ok_and(|path| matches!(watcher(&path), Watch::Memory | Watch::Watched))
        };
        let other = unpushed.iter().find(|commit| {
            commit.parents.len() > 1
                || !commit
                    .changes
                    .iter()
                    .all(|change| is_memory(&change.path) || is_migrated(change))
        });
        Ok(other.map(|commit| format!("the unpushed commit {} is not memory work", commit.short())))
    }

    /// A private note that an unpushed commit added to a shared scope.
    fn made_private(&self, holder: &Holder, tracking: &str) -> Result<Option<String>, Error> {
        let changes =
            unpushed(holder.git(), tracking)?.into_iter().flat_map(|commit| commit.changes);
        let added = changes.filter(|change| change.before.is_none()).filter_map(|change| {
            holder.location_of(&RelPath::new(&change.path).ok()?).in_memory().cloned()
        });
        let gone: Vec<RelPath> = added
            .filter(|path| {
                !self.layout.scope(path).is_private() && !self.path_of(&path.into()).exists()
            })
            .collect();
        if gone.is_empty() {
            return Ok(None);
        }
        let memory = self.load();
        let is_private = |slug: &&str| {
            memory
                .find(slug)
                .into_iter()
                .chain(memory.heirs(slug))
                .any(|note| note.scope().is_private())
        };
        Ok(gone.iter().map(RelPath::stem).find(is_private).map(str::to_owned))
    }
}

impl Git {
    /// Fetches every branch of the default remote, giving up after `limit`.
    pub fn fetch(&self, limit: Duration) -> Result<(), Error> {
        self.run_within(&["fetch", "--quiet", "--prune", "--no-tags"], limit).map(drop)
    }
}

fn unpushed(git: &Git, tracking: &str) -> Result<Vec<Commit>, Error> {
    match git.resolve(tracking) {
        Some(tip) => git.log(&[], &format!("{tip}..HEAD"), &[]),
        None => git.log(&["--not", "--remotes", "--not"], "HEAD", &[]),
    }
}

fn target(holder: &Holder) -> Result<Target, &'static str> {
    let git = holder.git();
    let head = git.run(&["symbolic-ref", "--quiet", "HEAD"]).map_err(|_| "HEAD is detached")?;
    let local = head.trim_start_matches("refs/heads/");
    let remotes = git.run(&["remote"]).unwrap_or_default();
    let remotes: Vec<&str> = remotes.lines().collect();
    let own = git
        .setting(&format!("branch.{local}.remote"))
        .filter(|remote| remotes.contains(&remote.as_str()));
    let usual = remotes
        .iter()
        .find(|remote| **remote == "origin" || remotes.len() == 1)
        .map(|remote| (*remote).to_owned());
    let pushed = [format!("branch.{local}.pushRemote"), "remote.pushDefault".to_owned()]
        .iter()
        .find_map(|key| git.setting(key));
    let remote = pushed
        .filter(|remote| remotes.contains(&remote.as_str()))
        .or(own.clone())
        .or(usual)
        .ok_or("there is no remote")?;
    git.resolve("HEAD").ok_or("there is no commit yet")?;
    // A topic branch often follows main, and must not be pushed to it.
    let followed = git
        .setting(&format!("branch.{local}.merge"))
        .filter(|_| own.is_some() && holder.holding() != Holding::Code);
    let branch = followed
        .as_deref()
        .map_or(local, |branch| branch.trim_start_matches("refs/heads/"))
        .to_owned();
    Ok(Target { remote, branch, is_upstream_set: own.is_some() })
}

fn is_race(output: &str) -> bool {
    [
        "fetch first",
        "non-fast-forward",
        "cannot lock ref",
        "failed to update ref",
        "incorrect old value",
    ]
    .iter()
    .any(|sign| output.contains(sign))
}

fn is_protected(output: &str) -> bool {
    ["gh013", "gh006", "rule violation", "protected branch", "branch protection"]
        .iter()
        .any(|sign| output.to_lowercase().contains(sign))
}
