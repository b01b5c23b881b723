//! Applies plans whole or not at all.
//!
//! A write first records its steps in the journal, then stages each new file beside its
//! target. Renaming the record commits it. A crash before that is rolled back by the
//! next writer, and a crash after it is finished.

mod finish;
mod journal;
mod locks;
mod patch;
mod respelling;
mod step;
mod traits;
mod undo;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use finish::{Miss, sync_dirs};
use floppy_model::{Location, Memory, Plan};
use journal::{Journal, Record, State};
use locks::Locks;
use step::{Origin, Step};
pub(crate) use step::{Replacement, observe};
use traits::Traits;
pub use undo::{Operation, Reversal};

use crate::error::At;
use crate::files::real_path;
use crate::{Error, Site};

/// The right to change a memory. It holds operating system locks, which a crash frees.
#[derive(Debug)]
pub struct Writer<'a> {
    site: &'a Site,
    journal: Journal,
    recovered: Vec<String>,
    locks: Mutex<Locks>,
}

/// A plan that was applied and synced.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// Its id in the journal.
    pub operation: String,
    /// One line for each file that something else changed meanwhile. Both versions were kept.
    pub collisions: Vec<String>,
}

impl Site {
    /// Waits for the lock of each folder of the memory, then settles any write that was interrupted.
    pub fn writer(&self) -> Result<Writer<'_>, Error> {
        let locks =
            Locks::of(self).map_err(|error| error.blame_state(&self.environment.state_dir))?;
        let mut writer = Writer {
            site: self,
            locks: Mutex::new(locks),
            journal: Journal::at(&self.state_path()),
            recovered: Vec::new(),
        };
        writer.recover()?;
        Ok(writer)
    }
}

/// The folders that the paths in the journal below `state` count from: a memory's, and its project's.
pub(crate) fn written_folders(state: &Path) -> BTreeSet<PathBuf> {
    const RECORDS_READ: usize = 20;
    let journal = Journal::at(state);
    let newest = journal.list().into_iter().rev().take(RECORDS_READ);
    let mut folders = BTreeSet::new();
    for record in newest.filter_map(|(id, state)| journal.read(id, state)) {
        for step in record.steps {
            if let Location::Memory(path) | Location::Project(path) = &step.location {
                folders.extend(step.target.ancestors().nth(path.depth() + 1).map(Path::to_owned));
            }
        }
    }
    folders
}

impl Writer<'_> {
    /// One line for each thing that was done about an interrupted write.
    pub fn recovered(&self) -> &[String] {
        &self.recovered
    }

    /// Applies a plan, under a label that the journal shows.
    pub fn apply(&self, plan: &Plan, label: &str) -> Result<Applied, Error> {
        self.apply_to(plan, label, &|| self.site.load())
    }

    /// As [`Writer::apply`]. `memory` is asked for the memory before the plan, if that is needed.
    pub(crate) fn apply_to(
        &self,
        plan: &Plan,
        label: &str,
        memory: &dyn Fn() -> Memory,
    ) -> Result<Applied, Error> {
        self.write(plan, label, None, &BTreeMap::new(), memory)
    }

    /// `restored` says what some of the new files are to be, besides their bytes.
    fn write(
        &self,
        plan: &Plan,
        label: &str,
        undoes: Option<u64>,
        restored: &BTreeMap<Location, Traits>,
        memory: &dyn Fn() -> Memory,
    ) -> Result<Applied, Error> {
        let changes: Vec<_> = plan.changes().collect();
        let targets: Vec<PathBuf> =
            changes.iter().map(|change| real_path(&self.site.path_of(change.location()))).collect();
        let targets = || targets.iter().map(PathBuf::as_path);
        self.site.require_checked_out(targets())?;
        let covered = self.locks.lock().unwrap_or_else(PoisonError::into_inner).cover(targets());
        covered.map_err(|error| error.blame_state(&self.site.environment.state_dir))?;
        let id = self.journal.next_id();
        let mut steps = Vec::new();
        for (number, change) in changes.iter().enumerate() {
            let mut step = Step::prepare(self.site, plan, change, id, number)?;
            if let Some(traits) = restored.get(change.location()) {
                step.becomes = traits.clone();
            }
            steps.push(step);
        }
        self.site.record_private_text(plan, memory)?;
        let record = Record::new(id, label, undoes, steps);
        let misses =
            self.run(&record, |number| Ok(changes[number].after().unwrap_or_default().into()))?;
        self.journal.trim();
        tracing::debug!(operation = id, files = changes.len(), "applied a plan");
        Ok(Applied {
            operation: id.to_string(),
            collisions: misses.into_iter().map(|miss| miss.reason).collect(),
        })
    }

    /// Writes the files of a pull, and then its `marker` if all of them are in place.
    ///
    /// Gives those that somebody changed at the last moment, which were left as they are.
    pub(crate) fn replace_files(
        &self,
        mut files: Vec<Replacement>,
        marker: Replacement,
    ) -> Result<Vec<PathBuf>, Error> {
        let id = self.journal.next_id();
        let mut steps = Vec::new();
        for (number, file) in files.iter().enumerate() {
            steps.push(Step::replacing(file, Origin::Pull, id, number)?);
        }
        steps.push(Step::replacing(&marker, Origin::PullMarker, id, files.len())?);
        files.push(marker);
        let content = |number: usize| match &files[number].source {
            Some(source) if !source.is_symlink() => {
                fs::read(source).at("read", source).map(Cow::Owned)
            }
            _ => Ok(Cow::default()),
        };
        let misses = self.run(&Record::new(id, "pull", None, steps), content)?;
        Ok(misses.into_iter().map(|miss| miss.target).collect())
    }

    /// Applies a record whole or not at all. `content` gives the new bytes of each step, by its number.
    fn run<'b>(
        &self,
        record: &Record,
        content: impl Fn(usize) -> Result<Cow<'b, [u8]>, Error>,
    ) -> Result<Vec<Miss>, Error> {
        let stage = || {
            self.journal.begin(record)?;
            for (number, step) in record.steps.iter().enumerate() {
                step.stage(&content(number)?)?;
            }
            sync_dirs(record)?;
            for step in &record.steps {
                step.require_unchanged()?;
            }
            self.journal.advance(record.id, State::Staging, State::Committed)
        };
        if let Err(error) = stage() {
            // If this fails too, the record stays and the next writer tries again.
            self.roll_back(record, State::Staging).ok();
            return Err(error.blame_state(&self.site.environment.state_dir));
        }
        self.finish(record).map_err(|error| Error::Unfinished(Box::new(error)))
    }
}
