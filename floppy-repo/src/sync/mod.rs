//! Pulls and pushes without putting anybody's work at risk.
//!
//! A sync has four steps, and only the last touches the user's branch, index or files:
//!
//! 1. [`remote`] finds out what the remote has, and which commits here it never had.
//! 2. [`replay`] builds those commits again on top of the remote's, in a scratch index.
//! 3. Each commit that would be sent is judged, and then they are pushed.
//! 4. [`landing`] moves the branch there, and refuses rather than overwrites.

mod caution;
mod landing;
mod merge;
mod remote;
mod replay;
mod report;
mod stash;
mod target;

use std::time::Duration;

use floppy_model::count;
use remote::Remote;
use report::Stop;
pub use report::{Remedy, SyncReport, Synced};
use target::Target;

use crate::commit::UNPUSHED_ROOT;
use crate::{Error, ExposureKind, Git, Holder, Holding, Site};

const ATTEMPTS: u64 = 6;

/// How far a sync may go.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Push after the pull.
    pub push: bool,
    /// In the code repository, stand back from anything that is not memory work.
    pub careful: bool,
}

/// A commit and its parents.
#[derive(Clone, Debug)]
struct Revision {
    id: String,
    parents: Vec<String>,
}

/// One repository's sync with one remote branch.
struct Syncer<'a> {
    site: &'a Site,
    holder: &'a Holder,
    git: Git,
    target: Target,
    pushes: bool,
    is_careful: bool,
}

impl Site {
    /// Brings a repository level with its remote.
    pub fn sync(&self, holder: &Holder, options: SyncOptions) -> Synced {
        self.sync_and_report(holder, options).synced
    }

    /// As [`Site::sync`], and also says what came in and what a person can do next.
    pub fn sync_and_report(&self, holder: &Holder, options: SyncOptions) -> SyncReport {
        let run = || {
            self.finish_sync(holder)?;
            let syncer = Syncer {
                site: self,
                holder,
                git: holder.git().unreplaced(),
                target: Target::of(holder)?,
                pushes: options.push,
                is_careful: options.careful && holder.holding() == Holding::Code,
            };
            syncer.run()
        };
        run().unwrap_or_else(Stop::into_report)
    }
}

impl Syncer<'_> {
    fn run(&self) -> Result<SyncReport, Stop> {
        for attempt in 1..ATTEMPTS {
            match self.attempt() {
                // Clones that lost the same race must not all come back at once.
                Err(stop) if stop.is_lost_race() => std::thread::sleep(Duration::from_millis(
                    attempt * (40 + u64::from(std::process::id() % 97) * 2),
                )),
                ended => return ended,
            }
        }
        self.attempt()
    }

    fn attempt(&self) -> Result<SyncReport, Stop> {
        let head = self.head()?;
        let remote = self.fetch(&head)?;
        if let Some(tip) = remote.tip() {
            self.require_related(&head, tip)?;
            self.require_not_rewritten(&head, tip)?;
        }
        let own = remote.own_commits(&head)?;
        if self.is_careful {
            self.require_memory_work(&own)?;
        }
        let (new, pulled, removed) = match remote.tip() {
            Some(tip) => (
                self.replay(&head, tip, &own)?,
                count_commits(&self.git, tip, &[&head])?,
                remote.removed_commits(&head, &own)?,
            ),
            None => (head.clone(), 0, 0),
        };
        let ahead = count_commits(&self.git, &new, &Vec::from_iter(remote.tip()))?;
        // A new branch starts with commits that the remote has on its other branches.
        let sent = if remote.tip().is_some() { ahead } else { own.len() };
        let moves = new != head;
        if moves && self.is_careful {
            self.require_code_at_rest(&head, &new, removed)?;
        }

        let mut refusal = None;
        if self.pushes && ahead > 0 {
            if moves {
                // What could not be taken here is not pushed, or the branch would be left behind its own commits.
                self.check_landing(&head, &new)?;
            }
            if self.is_careful {
                // A push may go to another address than the fetch came from, which lacks other commits.
                self.require_memory_work(&remote.outgoing(&new)?)?;
            }
            refusal = self.judge(&remote, &new)?;
            if refusal.is_none() {
                remote.push(&head, &new)?;
            }
        }
        if moves {
            self.land(&head, &new)?;
            remote.forget_replays()?;
        }
        if let Some(refusal) = refusal {
            return Ok(SyncReport { pulled, ..refusal });
        }
        if remote.tip().is_some() || self.pushes {
            self.git.succeeds(&["config", "--unset", UNPUSHED_ROOT]);
            self.target.set_upstream(&self.git)?;
        }

        let name = self.target.name();
        let mut parts = Vec::new();
        if pulled > 0 {
            parts.push(format!("pulled {} from {name}", count(pulled, "commit")));
        }
        if removed > 0 {
            parts.push(format!(
                "left out {} that a force-push removed from {name} (the branch was at {head:.8})",
                count(removed, "commit")
            ));
        }
        if ahead > 0 {
            let verb = if self.pushes { "pushed" } else { "did not push" };
            parts.push(format!("{verb} {} to {name}", count(sent, "commit")));
        }
        if parts.is_empty() {
            parts.push(format!("level with {name}"));
        }
        Ok(SyncReport { synced: Synced::Done(parts.join(", ")), pulled, remedy: None })
    }

    fn fetch(&self, head: &str) -> Result<Remote<'_>, Stop> {
        let fetched = Remote::fetch(self.holder, &self.target, head);
        if fetched.is_err() && self.is_careful {
            // Nothing would be pushed past unpushed code anyway, so being offline is no failure then.
            let remote = Remote::as_last_fetched(self.holder, &self.target)?;
            self.require_memory_work(&remote.own_commits(head)?)?;
        }
        Ok(fetched?)
    }

    fn head(&self) -> Result<String, Error> {
        self.git.run(&["rev-parse", "--verify", &self.target.local])
    }

    /// Why `new` must not be pushed, if there is a reason.
    fn judge(&self, remote: &Remote, new: &str) -> Result<Option<SyncReport>, Error> {
        let outgoing = remote.outgoing(new)?;
        if let Some(id) = remote.first_withdrawn(new, &outgoing)? {
            let reason = format!(
                "the commit {id:.8} was removed from {}, and a push would bring it back",
                self.target.remote
            );
            return Ok(Some(SyncReport::new(
                Synced::HeldBack(reason),
                Some(Remedy::DropOrPushByHand),
            )));
        }
        let ids: Vec<&str> = outgoing.iter().map(|commit| commit.id.as_str()).collect();
        let Some(exposure) = self.site.first_exposure(self.holder, &ids)? else { return Ok(None) };
        let offender = outgoing.iter().find(|commit| Some(&commit.id) == exposure.commit.as_ref());
        let onto = offender.and_then(|commit| commit.parents.first().cloned());
        let synced = match (&exposure.kind, &exposure.path) {
            (ExposureKind::PrivateText(slug), _) => Synced::Private(slug.clone()),
            (ExposureKind::PrivateFile, Some(path)) => Synced::Private(path.clone()),
            _ => Synced::Refused(exposure.to_string()),
        };
        Ok(Some(SyncReport::new(synced, Some(Remedy::Recommit { onto }))))
    }
}

/// How many commits `tip` has that none of `others` has.
fn count_commits(git: &Git, tip: &str, others: &[&str]) -> Result<usize, Error> {
    let printed = git.run(&[&["rev-list", "--count", tip, "--not"], others, &["--"]].concat())?;
    printed.parse().map_err(|_| Error::Git { command: "rev-list".to_owned(), output: printed })
}
