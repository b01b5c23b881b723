//! The remote branch that the current one goes with.

use super::{Stop, Synced};
use crate::{Error, Git, Holder, Holding};

pub(super) struct Target {
    /// The full name of the branch here.
    pub(super) local: String,
    pub(super) remote: String,
    /// The branch's name on the remote.
    pub(super) branch: String,
    has_upstream: bool,
}

impl Target {
    pub(super) fn of(holder: &Holder) -> Result<Self, Stop> {
        let skip = |reason: &str| Stop::with(Synced::Skipped(reason.to_owned()), None);
        let git = holder.git();
        let local = git.branch()?.ok_or_else(|| skip("HEAD is detached"))?;
        let name = short_name(&local);
        let listed = git.run(&["remote"])?;
        let remotes: Vec<&str> = listed.lines().collect();
        let mut followed = git.setting(&format!("branch.{name}.remote"))?;
        followed.take_if(|remote| !remotes.contains(&remote.as_str()));
        let pushed = match git.setting(&format!("branch.{name}.pushRemote"))? {
            Some(remote) => Some(remote),
            None => git.setting("remote.pushDefault")?,
        };
        let remote = match (pushed, &followed, &remotes[..]) {
            (Some(pushed), ..) if remotes.contains(&pushed.as_str()) => pushed,
            // Pushing somewhere else instead would go against the setting.
            (Some(pushed), ..) => {
                return Err(skip(&format!(
                    "git pushes this branch to `{pushed}`, which is no remote"
                )));
            }
            (None, Some(followed), _) => followed.clone(),
            (None, None, [only]) => (*only).to_owned(),
            (None, None, all) if all.contains(&"origin") => "origin".to_owned(),
            (None, None, _) => return Err(skip("there is no remote")),
        };
        if git.head()?.is_none() {
            return Err(skip("there is no commit yet"));
        }
        let mut branch = name.to_owned();
        // In the code repository a topic branch often follows main, and must not be pushed to it.
        if holder.holding() != Holding::Code
            && followed.is_some()
            && let Some(upstream) = git.setting(&format!("branch.{name}.merge"))?
        {
            branch = short_name(&upstream).to_owned();
        }
        Ok(Self { has_upstream: followed.is_some(), local, remote, branch })
    }

    /// As in `origin/main`.
    pub(super) fn name(&self) -> String {
        format!("{}/{}", self.remote, self.branch)
    }

    /// The ref that records where one of the remote's branches was last seen.
    pub(super) fn tracking_ref(&self, branch: &str) -> String {
        format!("refs/remotes/{}/{branch}", self.remote)
    }

    /// Makes the branch follow this one, unless it follows another.
    pub(super) fn set_upstream(&self, git: &Git) -> Result<(), Error> {
        if !self.has_upstream {
            let name = short_name(&self.local);
            git.run(&[
                "config",
                &format!("branch.{name}.merge"),
                &format!("refs/heads/{}", self.branch),
            ])?;
            git.run(&["config", &format!("branch.{name}.remote"), &self.remote])?;
        }
        Ok(())
    }
}

fn short_name(branch: &str) -> &str {
    branch.strip_prefix("refs/heads/").unwrap_or(branch)
}
