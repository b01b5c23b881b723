//! What `model` prints.

use std::fmt;

use floppy_meaning::{Choice, Installed, Published};
use floppy_model::count;
use floppy_search::Coverage;
use serde::Serialize;

use crate::outcome::write_lines;
use crate::{Failure, FailureKind, Outcome, Session, shell_word};

/// The models in use, and this memory's vectors.
#[derive(Debug, Serialize)]
pub struct ModelState {
    pub(super) embedder: Option<Described>,
    reranker: Option<Described>,
    pub(super) vectors: Option<Vectors>,
    dry_run: bool,
    /// What the command did, or would do.
    pub(super) changes: Vec<String>,
    #[serde(skip)]
    sync_command: String,
}

#[derive(Debug, Serialize)]
pub(super) struct Described {
    name: String,
    folder: String,
    /// Why it cannot be run.
    problem: Option<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct Vectors {
    files: usize,
    embedded: usize,
    missing: usize,
}

impl From<Coverage> for Vectors {
    fn from(Coverage { files, embedded, missing, .. }: Coverage) -> Self {
        Self { files, embedded, missing }
    }
}

impl Described {
    pub(super) fn unverified(choice: &Choice) -> Self {
        Self { name: choice.name(), folder: choice.folder.display().to_string(), problem: None }
    }

    pub(super) fn verified(choice: &Choice) -> Self {
        let problem = choice.verify().err().map(|error| error.to_string());
        Self { problem, ..Self::unverified(choice) }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.problem.is_none()
    }

    fn remedy(&self) -> String {
        let name = Published::named(&self.name).map_or(self.folder.as_str(), |known| known.name);
        format!("run `floppy model install {}`, or `floppy model remove`", shell_word(name))
    }
}

impl ModelState {
    pub(super) fn of(
        session: &Session,
        installed: &Installed,
        describe: fn(&Choice) -> Described,
    ) -> Self {
        Self {
            embedder: installed.embedder.as_ref().map(describe),
            reranker: installed.reranker.as_ref().map(describe),
            vectors: None,
            dry_run: session.is_dry_run(),
            changes: Vec::new(),
            sync_command: session.command("model sync"),
        }
    }

    /// The first thing that is wrong, or else the models' names.
    pub(super) fn verdict(&self) -> Result<String, Failure> {
        for model in self.models() {
            if let Some(problem) = &model.problem {
                return Err(Failure::new(FailureKind::Io, problem, model.remedy()));
            }
        }
        if let Some(vectors) = self.vectors.as_ref().filter(|vectors| vectors.missing > 0) {
            let message = format!("there are no vectors for {}", count(vectors.missing, "file"));
            return Err(Failure::not_found(message, format!("run `{}`", self.sync_command)));
        }
        Ok(self.models().map(|model| model.name.as_str()).collect::<Vec<_>>().join(" and "))
    }

    fn models(&self) -> impl Iterator<Item = &Described> {
        self.embedder.iter().chain(&self.reranker)
    }
}

impl fmt::Display for ModelState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.models().next().is_none() && self.changes.is_empty() {
            let offer = "`floppy model install` adds one, so that search goes by meaning too";
            return writeln!(f, "No model is installed. {offer}.");
        }
        for (job, model) in [("Embedder", &self.embedder), ("Reranker", &self.reranker)] {
            let Some(model) = model else { continue };
            writeln!(f, "{job}: {}", model.name)?;
            if let Some(problem) = &model.problem {
                writeln!(f, "  error: {problem}\n  hint: {}", model.remedy())?;
            }
        }
        if let Some(Vectors { files, embedded, missing }) = self.vectors {
            write!(f, "Vectors:  {} of {}", files - missing, count(files, "file"))?;
            if embedded > 0 {
                write!(f, ", {embedded} of them made now")?;
            }
            if missing > 0 {
                write!(f, "; `{}` makes the rest", self.sync_command)?;
            }
            writeln!(f)?;
        }
        write_lines(f, &self.changes)
    }
}

impl Outcome for ModelState {
    fn failed(&self) -> bool {
        self.changes.is_empty() && !self.models().all(Described::is_whole)
    }
}
