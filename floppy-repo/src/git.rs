//! The git program.

use std::ffi::{OsStr, OsString};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::error::At;
use crate::{Error, fault, process};

/// Git sets these for its hooks. Inherited, they would aim a command at the wrong repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

/// Only the reflog of a remote's branch tells which commits a force-push has removed from it.
pub(crate) const KEEP_REFLOGS: &str = "core.logAllRefUpdates=true";

/// Runs git in one work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    root: PathBuf,
    limit: Option<Duration>,
    variables: Vec<(&'static str, OsString)>,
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
        Self { root: root.to_owned(), limit: None, variables: Vec::new() }
    }

    /// The same, with one more environment variable.
    pub(crate) fn with(&self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        let mut git = self.clone();
        git.variables.push((name, value.as_ref().to_owned()));
        git
    }

    /// The same, seeing objects as they are stored and pushed, whatever `git replace` says.
    pub(crate) fn unreplaced(&self) -> Self {
        self.with("GIT_NO_REPLACE_OBJECTS", "1")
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

    /// Whether git ignores a path, tracked or not. False if git fails; see [`Git::matches_ignore_rule`].
    pub fn ignores(&self, path: &str) -> bool {
        self.matches_ignore_rule(path).unwrap_or(false)
    }

    /// Whether an ignore rule matches a path, tracked or not.
    pub fn matches_ignore_rule(&self, path: &str) -> Result<bool, Error> {
        let path = format!("./{path}");
        Ok(self.ask(&["check-ignore", "--quiet", "--no-index", "--", &path])?.is_some())
    }

    /// The value of one of a path's attributes, or `set`, `unset` or `unspecified`.
    pub(crate) fn attribute(&self, name: &str, path: &str) -> Result<String, Error> {
        let printed = self.run(&["check-attr", "-z", name, "--", path])?;
        Ok(printed.split('\0').nth(2).unwrap_or_default().to_owned())
    }

    /// Fetches every branch of the default remote, giving up after `limit`.
    pub fn fetch(&self, limit: Duration) -> Result<(), Error> {
        let arguments = ["-c", KEEP_REFLOGS, "fetch", "--quiet", "--prune", "--no-tags"];
        self.run_within(&arguments, limit).map(drop)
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

    /// One value of its config, unless it is not set.
    pub(crate) fn setting(&self, key: &str) -> Result<Option<String>, Error> {
        self.ask(&["config", "--get", key])
    }

    /// Whether a boolean of its config is set and true.
    pub(crate) fn is_on(&self, key: &str) -> Result<bool, Error> {
        let value = self.ask(&["config", "--type=bool", "--get", key])?;
        Ok(value.as_deref() == Some("true"))
    }

    /// What git prints, without the last newline.
    pub(crate) fn run(&self, arguments: &[&str]) -> Result<String, Error> {
        self.feed(arguments, &[]).map(|printed| text_of(&printed))
    }

    /// As [`Git::run`], for a command that answers "no" by exiting with 1.
    pub(crate) fn ask(&self, arguments: &[&str]) -> Result<Option<String>, Error> {
        let output = self.output(arguments, &[])?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        checked(arguments, output).map(|printed| Some(text_of(&printed)))
    }

    /// As [`Git::run`], for a command that uses the network or runs hooks, and may never end.
    pub(crate) fn run_within(&self, arguments: &[&str], limit: Duration) -> Result<String, Error> {
        self.clone().within(Some(limit)).run(arguments)
    }

    /// The bytes that git prints for `input`. Lists go this way, as a command line holds too few.
    pub(crate) fn feed(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        checked(arguments, self.output(arguments, input)?)
    }

    pub(crate) fn output(&self, arguments: &[&str], input: &[u8]) -> Result<Output, Error> {
        let run = || {
            fault::point()?;
            let mut command = self.command(arguments);
            if !input.is_empty() {
                command.stdin(input_file(input)?);
            }
            match self.limit {
                Some(limit) => process::output_within(&mut command, limit),
                None => command.output().map(Some),
            }
        };
        let begun = Instant::now();
        let output = run().at("run", Path::new("git"))?;
        // The other arguments may hold a commit's message.
        let status = output.as_ref().and_then(|output| output.status.code());
        tracing::debug!(command = verb(arguments), status, took = ?begun.elapsed(), "ran git");
        output.ok_or_else(|| Error::Git {
            command: verb(arguments),
            output: format!("no answer in {:?}", self.limit.unwrap_or_default()),
        })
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
        command.envs(self.variables.iter().cloned());
        command
    }
}

/// `input` as a file, from which a process can read it with no risk of a full pipe.
pub(crate) fn input_file(input: &[u8]) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file)
}

/// Each item followed by `end`, as git reads a list.
pub(crate) fn list_input(items: impl IntoIterator<Item = impl AsRef<str>>, end: u8) -> Vec<u8> {
    let mut input = Vec::new();
    for item in items {
        input.extend(item.as_ref().as_bytes());
        input.push(end);
    }
    input
}

pub(crate) fn text_of(printed: &[u8]) -> String {
    String::from_utf8_lossy(printed).trim_end_matches('\n').to_owned()
}

pub(crate) fn checked(arguments: &[&str], output: Output) -> Result<Vec<u8>, Error> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = format!("{}\n{}", text_of(&output.stdout), text_of(&output.stderr));
    let said = if said.trim().is_empty() { output.status.to_string() } else { said };
    Err(Error::Git { command: verb(arguments), output: said.trim().to_owned() })
}

fn verb(arguments: &[&str]) -> String {
    arguments
        .iter()
        .find(|word| !word.starts_with('-') && !word.contains('='))
        .map(|word| (*word).to_owned())
        .unwrap_or_default()
}
