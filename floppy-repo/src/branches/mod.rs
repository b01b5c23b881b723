//! A repository's branches, and what they mean for its memory.

mod notes;
mod status;
mod unfiled;

pub use notes::{BranchNote, Whence};
pub use status::FinishedStatus;

use crate::{Error, Git, Project, Site};

/// The names that a default branch usually has.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

/// A repository's branches, as far as they are known without the network.
#[derive(Clone, Debug)]
pub struct Branches {
    current: Option<String>,
    default: Option<String>,
    /// The most recently changed first.
    tips: Vec<Tip>,
}

/// A local branch, or a remote's.
#[derive(Clone, Debug)]
struct Tip {
    /// As in `origin/topic`.
    name: String,
    /// As in `topic`.
    branch: String,
    commit: String,
}

impl Site {
    /// The project's branches.
    pub fn branches(&self) -> Result<Branches, Error> {
        Branches::of(&self.project, self.config().get("default_branch"))
    }
}

impl Project {
    /// The branch that is checked out, unless `HEAD` is detached. Git is asked only if the file does not say.
    fn current_branch(&self) -> Option<String> {
        let head = std::fs::read_to_string(self.git_dir()?.join("HEAD")).ok()?;
        let name = match head.strip_prefix("ref:")?.trim() {
            // A repository that keeps its refs in a reftable has this in the file.
            "refs/heads/.invalid" => self.git().ok()?.branch().ok()??,
            name => name.to_owned(),
        };
        name.strip_prefix("refs/heads/").map(str::to_owned)
    }

    /// The names that a branch had before `git branch --move`, the latest first, as far as its reflog tells.
    fn former_names(&self, branch: &str) -> Vec<String> {
        let log = self.common_dir().map(|dir| dir.join("logs/refs/heads").join(branch));
        let log = log.and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
        let former = |line: &str| {
            let (_, names) = line.split_once("\tBranch: renamed refs/heads/")?;
            Some(names.split_once(' ')?.0.to_owned())
        };
        String::from_utf8_lossy(&log).lines().rev().filter_map(former).collect()
    }
}

impl Branches {
    fn of(project: &Project, configured_default: Option<&str>) -> Result<Self, Error> {
        let (tips, remote_default) = list(&project.git()?)?;
        let has = |name: &&str| tips.iter().any(|tip| tip.branch == *name);
        let default = configured_default
            .map(str::to_owned)
            .or(remote_default)
            .or_else(|| USUAL_DEFAULTS.into_iter().find(has).map(str::to_owned));
        Ok(Self { current: project.current_branch(), default, tips })
    }

    /// The branch that is checked out, unless `HEAD` is detached.
    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    /// The branch that the others are merged into, if that can be told.
    pub fn default_branch(&self) -> Option<&str> {
        self.default.as_deref()
    }

    /// Whether there is a branch of that name.
    pub fn has_default(&self) -> bool {
        self.tips_of(self.default_branch()).next().is_some()
    }

    /// Whether that one is checked out. A repository's only branch is its default one.
    pub fn is_on_default(&self) -> bool {
        let Some(current) = self.current() else { return false };
        match self.default_branch() {
            Some(default) => current == default,
            None => self.tips.iter().all(|tip| tip.branch == current),
        }
    }

    /// The local branch of this name and each remote's, the most recently changed first.
    fn tips_of<'a>(&'a self, branch: Option<&'a str>) -> impl Iterator<Item = &'a Tip> {
        self.tips.iter().filter(move |tip| Some(tip.branch.as_str()) == branch)
    }
}

/// Every branch, and the one that a remote names as its default.
fn list(git: &Git) -> Result<(Vec<Tip>, Option<String>), Error> {
    let format = "--format=%(objectname) %(refname) %(symref)";
    let listed =
        git.run(&["for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/remotes"])?;
    let mut tips = Vec::new();
    let mut default = None;
    for line in listed.lines() {
        let mut fields = line.split(' ');
        let (Some(commit), Some(full_name)) = (fields.next(), fields.next()) else { continue };
        let Some((name, branch)) = names_of(full_name) else { continue };
        match fields.next().and_then(names_of) {
            Some((_, target))
                if branch == "HEAD" && (default.is_none() || name == "origin/HEAD") =>
            {
                default = Some(target.to_owned());
            }
            Some(_) => {}
            None => tips.push(Tip {
                name: name.to_owned(),
                branch: branch.to_owned(),
                commit: commit.to_owned(),
            }),
        }
    }
    Ok((tips, default))
}

/// A ref's short name, and that without its remote.
fn names_of(full_name: &str) -> Option<(&str, &str)> {
    if let Some(local) = full_name.strip_prefix("refs/heads/") {
        return Some((local, local));
    }
    let name = full_name.strip_prefix("refs/remotes/")?;
    Some((name, name.split_once('/')?.1))
}
