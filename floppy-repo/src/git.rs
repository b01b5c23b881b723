//! The git program.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde::Serialize;

use crate::Error;
use crate::error::At;

/// Git sets these for its hooks. Inherited, they would aim a command at the wrong repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

/// Runs git in one work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    root: PathBuf,
    limit: Option<Duration>,
}

/// A file that differs from `HEAD` or is not tracked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileStatus {
    /// Its path from the top of the work tree.
    pub path: String,
    /// Git's two letters for the index and the work tree, or `??`.
    pub code: String,
}

/// Where a work tree stands, as far as is known without the network.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// The branch, unless `HEAD` is detached.
    pub branch: Option<String>,
    /// The commit, unless there is none yet.
    pub commit: Option<String>,
    /// The branch that it follows.
    pub upstream: Option<String>,
    /// Its commits that the upstream lacks.
    pub ahead: usize,
    /// The upstream's commits that it lacks.
    pub behind: usize,
    /// What is not committed.
    pub changes: Vec<FileStatus>,
}

impl Git {
    pub(crate) fn at(root: &Path) -> Self {
        Self { root: root.to_owned(), limit: None }
    }

    /// The same, stopping any command that takes longer than `limit`.
    pub fn within(self, limit: Option<Duration>) -> Self {
        Self { limit, ..self }
    }

    /// The top of the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The branch, the upstream and the changes. An untracked folder is one change.
    pub fn position(&self) -> Result<Position, Error> {
        self.status(&["--branch", "--untracked-files=normal"])
    }

    /// One line for each of the last commits; none in a repository with no commit.
    pub fn recent_commits(&self, number: usize, paths: &[&str]) -> Vec<String> {
        let options =
            ["log", "--no-show-signature", "--format=%h %cs %s", "-n", &number.to_string(), "--"];
        self.run(&[&options, paths].concat())
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// Whether git ignores a path, tracked or not.
    pub fn ignores(&self, path: &str) -> bool {
        self.succeeds(&["check-ignore", "--quiet", "--no-index", "--", &format!("./{path}")])
    }

    pub(crate) fn status(&self, options: &[&str]) -> Result<Position, Error> {
        let command = ["--no-optional-locks", "status", "--porcelain=v2", "-z", "--no-renames"];
        let mut position = Position::default();
        for record in self.run(&[&command, options].concat())?.split_terminator('\0') {
            let change = |fields: usize, code: &str| FileStatus {
                path: record.splitn(fields, ' ').last().unwrap_or_default().to_owned(),
                code: code.to_owned(),
            };
            let named = |name: &str| (!name.starts_with('(')).then(|| name.to_owned());
            match record.splitn(4, ' ').collect::<Vec<_>>()[..] {
                ["#", "branch.oid", commit] => position.commit = named(commit),
                ["#", "branch.head", branch] => position.branch = named(branch),
                ["#", "branch.upstream", upstream] => position.upstream = named(upstream),
                ["#", "branch.ab", ahead, behind] => {
                    [position.ahead, position.behind] =
                        [ahead, behind].map(|n| n.trim_matches(['+', '-']).parse().unwrap_or(0));
                }
                ["1", code, ..] => position.changes.push(change(9, code)),
                ["u", code, ..] => position.changes.push(change(11, code)),
                ["?", ..] => position.changes.push(change(2, "??")),
                _ => {}
            }
        }
        Ok(position)
    }

    /// One value of its config.
    pub(crate) fn setting(&self, key: &str) -> Option<String> {
        self.run(&["config", "--get", key]).ok()
    }

    /// What git prints, without the last newline.
    pub(crate) fn run(&self, arguments: &[&str]) -> Result<String, Error> {
        match self.limit {
            Some(limit) => self.run_within(arguments, limit),
            None => {
                checked(arguments, self.command(arguments).output().at("run", Path::new("git"))?)
            }
        }
    }

    /// As [`Git::run`], for a command that uses the network and may never end.
    pub(crate) fn run_within(&self, arguments: &[&str], limit: Duration) -> Result<String, Error> {
        let (status, printed) = crate::process::run_within(&mut self.command(arguments), limit)
            .at("run", Path::new("git"))?;
        let late =
            || Error::Git { command: verb(arguments), output: format!("no answer in {limit:?}") };
        checked(
            arguments,
            Output {
                status: status.ok_or_else(late)?,
                stdout: printed.into_bytes(),
                stderr: Vec::new(),
            },
        )
    }

    /// The remotes' branches, the most recently changed first, each with its day.
    pub fn remote_branches(&self) -> Vec<String> {
        let listed = self.run(&[
            "for-each-ref",
            "--sort=-committerdate",
            "--format=%(refname:lstrip=2) %(committerdate:short)",
            "refs/remotes",
        ]);
        listed
            .unwrap_or_default()
            .lines()
            .filter(|line| !line.contains("/HEAD "))
            .map(str::to_owned)
            .collect()
    }

    /// Whether one of its remotes is the repository at `url`.
    pub fn has_remote(&self, url: &str) -> bool {
        let bare = |url: &str| {
            url.trim_start_matches("file://")
                .trim_end_matches('/')
                .trim_end_matches(".git")
                .to_owned()
        };
        let urls = self.run(&["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        urls.lines()
            .filter_map(|line| line.split_once(' '))
            .any(|(_, known)| bare(known) == bare(url))
    }

    /// One line for each work tree.
    pub fn worktrees(&self) -> String {
        self.run(&["worktree", "list"]).unwrap_or_default()
    }

    /// The tracked files that match a glob.
    pub fn tracked(&self, glob: &str) -> Vec<String> {
        self.run(&["ls-files", "-z", "--", glob])
            .unwrap_or_default()
            .split_terminator('\0')
            .map(str::to_owned)
            .collect()
    }

    pub(crate) fn succeeds(&self, arguments: &[&str]) -> bool {
        self.run(arguments).is_ok()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.root).args(arguments).stdin(Stdio::null());
        // Failures are told apart by their words, and nothing may wait for an answer.
        command.env("LANGUAGE", "en").env("GIT_TERMINAL_PROMPT", "0").env("GIT_EDITOR", "true");
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        command
    }
}

pub(crate) fn checked(arguments: &[&str], output: Output) -> Result<String, Error> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
    if output.status.success() {
        return Ok(text(&output.stdout));
    }

    let output = format!("{}\n{}", text(&output.stdout), text(&output.stderr)).trim().to_owned();
    Err(Error::Git { command: verb(arguments), output })
}

fn verb(arguments: &[&str]) -> String {
    arguments
        .iter()
        .find(|word| !word.starts_with('-') && !word.contains('='))
        .map(|word| (*word).to_owned())
        .unwrap_or_default()
}
