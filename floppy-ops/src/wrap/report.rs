//! What a check, a commit or a wrap says.

use std::fmt;

use floppy_model::{ChangeKind, count};
use floppy_repo::{Holding, Site, Uncommitted};
use serde::Serialize;

use super::repository::Repository;
use super::selection::{Candidate, Selection, listed_name};
use crate::{Outcome, shell_word};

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

impl Wrapped {
    pub(super) fn new(stage: Stage, site: &Site, selection: &Selection) -> Self {
        let listed = |file: &Candidate| Listed {
            name: listed_name(site, &file.change.location),
            repository: selection.holders[file.holder].holding(),
            change: file.change.clone(),
        };
        let in_code = selection
            .chosen()
            .filter(|file| selection.holders[file.holder].holding() == Holding::Code);
        Self {
            stage,
            git_add: in_code.map(|file| shell_word(file.change.path.as_str())).collect(),
            files: selection.chosen().map(listed).collect(),
            unlisted: selection
                .unlisted()
                .map(|change| listed_name(site, &change.location))
                .collect(),
            refusals: selection.refusals.clone(),
            warnings: selection
                .settled
                .iter()
                .map(|name| format!("`{name}` is committed already"))
                .collect(),
            repositories: Vec::new(),
        }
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
        self.repositories.iter().try_for_each(|repository| repository.fmt(f))?;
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
