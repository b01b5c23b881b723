//! What a check, a commit or a wrap says.

use std::fmt;

use floppy_model::{ChangeKind, count};
use floppy_repo::{Holder, Holding, Synced, Uncommitted};
use serde::Serialize;

use crate::Outcome;
use crate::session::shell_word;

/// The files, what stopped them, and what became of each repository.
#[derive(Debug, Serialize)]
pub struct Wrapped {
    pub(super) files: Vec<Listed>,
    pub(super) unlisted: Vec<String>,
    pub(super) refusals: Vec<Refusal>,
    pub(super) warnings: Vec<String>,
    pub(super) repositories: Vec<Repository>,
    #[serde(skip)]
    pub(super) stage: Stage,
    #[serde(skip)]
    pub(super) git_add: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Guard,
    Check,
    Commit,
}

#[derive(Debug, Serialize)]
pub(super) struct Listed {
    #[serde(flatten)]
    pub(super) change: Uncommitted,
    pub(super) repository: Holding,
    #[serde(skip)]
    pub(super) name: String,
}

/// One reason not to commit.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Refusal {
    rule: &'static str,
    pub(crate) message: String,
    pub(crate) hint: String,
}

impl Refusal {
    pub(super) fn new(rule: &'static str, message: String, hint: &str) -> Self {
        Self { rule, message, hint: hint.to_owned() }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Repository {
    repository: Holding,
    path: String,
    pub(super) commit: Option<String>,
    /// `done`, `skipped`, `held-back`, `conflict`, `unrelated`, `private`, `protected` or `failed`.
    sync: &'static str,
    message: String,
    hint: Option<String>,
}

impl Repository {
    pub(super) fn new(holder: &Holder) -> Self {
        let path = holder.git().root().display().to_string();
        Self {
            repository: holder.holding(),
            path,
            commit: None,
            sync: "skipped",
            message: String::new(),
            hint: None,
        }
    }

    pub(super) fn with_sync(self, synced: Synced) -> Self {
        let git = if self.repository == Holding::Code {
            "git".to_owned()
        } else {
            format!("git -C {}", shell_word(&self.path))
        };
        let again = "then run `floppy wrap -m MESSAGE` again";
        let (sync, message, hint) = match synced {
            Synced::Done(what) => ("done", what, None),
            Synced::Skipped(why) => ("skipped", format!("not synced, as {why}"), None),
            Synced::HeldBack(why) => (
                "held-back",
                format!("not synced, as {why}"),
                Some("push when that work is ready, or sync it all with `--push`".to_owned()),
            ),
            Synced::Conflict(files) => (
                "conflict",
                format!("not synced: the remote has another version of {}", files.join(", ")),
                Some(format!(
                    "run `{git} pull --rebase`, keep what is true in each file, `{git} add` it and `{git} rebase --continue`; {again}"
                )),
            ),
            Synced::Unrelated(branch) => (
                "unrelated",
                format!(
                    "not synced: {branch} has an unrelated history, so nothing was pulled or pushed"
                ),
                Some(format!("check `{git} remote -v`, and find out who replaced that branch")),
            ),
            Synced::Private(slug) => (
                "private",
                format!(
                    "not pushed: an unpushed commit has the text of `{slug}`, which is private now"
                ),
                Some(format!(
                    "fold the unpushed commits into one with `{git} reset --soft @{{upstream}}`, {again}"
                )),
            ),
            Synced::Protected(output) => (
                "protected",
                format!("not pushed: the branch is protected\n{output}"),
                Some(format!(
                    "run `{git} push origin HEAD:refs/heads/memory-update`, and open a pull request from that branch"
                )),
            ),
            Synced::Failed(output) => {
                ("failed", format!("not synced: {output}"), Some(format!("mend that, {again}")))
            }
            _ => ("failed", "not synced".to_owned(), None),
        };
        Self { sync, message, hint, ..self }
    }

    fn failed(&self) -> bool {
        !matches!(self.sync, "done" | "skipped" | "held-back")
    }
}

fn some<T>(
    f: &mut fmt::Formatter<'_>,
    items: &[T],
    most: usize,
    line: impl Fn(&T) -> String,
) -> fmt::Result {
    items.iter().take(most).try_for_each(|item| writeln!(f, "{}", line(item)))?;
    if items.len() > most {
        writeln!(f, "and {} more, which `--json` lists", items.len() - most)
    } else {
        Ok(())
    }
}

impl fmt::Display for Wrapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        some(f, &self.files, 60, |Listed { change, name, .. }| match change.kind {
            ChangeKind::Create => format!("added   {name}"),
            ChangeKind::Delete => format!("removed {name}"),
            _ => format!("changed {name}"),
        })?;
        if self.stage != Stage::Guard {
            some(f, &self.unlisted, 8, |name| format!("not listed, so left as it is: {name}"))?;
        }
        some(f, &self.warnings, 8, |warning| format!("warning: {warning}"))?;
        some(f, &self.refusals, 10, |Refusal { message, hint, .. }| {
            format!("error: {message}\n  hint: {hint}")
        })?;
        for repository in &self.repositories {
            let Repository { commit, message, hint, .. } = repository;
            let done = commit
                .as_ref()
                .map_or("Nothing to commit".to_owned(), |id| format!("Committed {id:.8}"));
            let kept = if repository.failed() && commit.is_some() {
                ", and the commit is kept"
            } else {
                ""
            };
            writeln!(f, "{done} in {}{kept}; {message}", repository.repository.name())?;
            hint.iter().try_for_each(|hint| writeln!(f, "  hint: {hint}"))?;
        }
        match (self.stage, self.refusals.len()) {
            (Stage::Guard, 0) if !self.git_add.is_empty() => {
                writeln!(f, "git add -- {}", self.git_add.join(" "))
            }
            (Stage::Guard | Stage::Check, 0) => {
                writeln!(f, "{} can be committed.", count(self.files.len(), "file"))
            }
            (Stage::Commit, 0) => Ok(()),
            _ if !self.repositories.is_empty() => writeln!(f, "The rest was not committed."),
            (_, refusals) => {
                writeln!(f, "Refused for {}; nothing was committed.", count(refusals, "reason"))
            }
        }
    }
}

impl Outcome for Wrapped {
    fn failed(&self) -> bool {
        !self.refusals.is_empty() || self.repositories.iter().any(Repository::failed)
    }
}
