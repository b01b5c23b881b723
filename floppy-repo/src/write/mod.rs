//! Applies plans whole or not at all.
//!
//! A write first records its steps in the journal, then stages each new file beside its
//! target. Renaming the record commits it. A crash before that is rolled back by the
//! next writer, and a crash after it is finished.

mod fault;
mod journal;
mod patch;
mod step;
mod undo;

use std::collections::BTreeSet;
use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use floppy_model::Plan;
use journal::{Journal, Record, State};
use step::Step;
pub use undo::{Operation, Reversal};

use crate::error::At;
use crate::files::sync_dir;
use crate::{Error, Site};

const LOCK_WAIT: Duration = Duration::from_secs(30);

/// The right to change a memory. It holds an operating system lock, which a crash frees.
#[derive(Debug)]
pub struct Writer<'a> {
    site: &'a Site,
    journal: Journal,
    recovered: Vec<String>,
    _lock: File,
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
    /// Waits for the write lock, then settles any write that was interrupted.
    pub fn writer(&self) -> Result<Writer<'_>, Error> {
        let state = self.state_dir()?;
        let lock = lock(&state.join("write.lock"))?;
        let mut writer =
            Writer { site: self, journal: Journal::at(&state), recovered: Vec::new(), _lock: lock };
        writer.recover()?;
        Ok(writer)
    }
}

impl Writer<'_> {
    /// One line for each thing that was done about an interrupted write.
    pub fn recovered(&self) -> &[String] {
        &self.recovered
    }

    /// Applies a plan, under a label that the journal shows.
    pub fn apply(&self, plan: &Plan, label: &str) -> Result<Applied, Error> {
        self.write(plan, label, None)
    }

    fn write(&self, plan: &Plan, label: &str, undoes: Option<u64>) -> Result<Applied, Error> {
        let id = self.journal.next_id();
        let steps = plan
            .changes()
            .enumerate()
            .map(|(number, change)| Step::prepare(self.site, plan, change, id, number));
        let record = Record::new(id, label, undoes, steps.collect::<Result<_, _>>()?);
        if let Err(error) = self.stage(plan, &record) {
            // If this fails too, the record stays and the next writer tries again.
            self.roll_back(&record).ok();
            return Err(error);
        }
        let collisions =
            self.finish(&record).map_err(|error| Error::Unfinished(Box::new(error)))?;
        self.journal.trim();
        Ok(Applied { operation: id.to_string(), collisions })
    }

    fn stage(&self, plan: &Plan, record: &Record) -> Result<(), Error> {
        self.journal.begin(record)?;
        for (step, change) in record.steps.iter().zip(plan.changes()) {
            step.stage(change.after())?;
        }
        sync_dirs(record)?;
        self.journal.advance(record.id, State::Staging, State::Committed)
    }

    fn finish(&self, record: &Record) -> Result<Vec<String>, Error> {
        self.journal.sync()?;
        // Deletions come last, so that a moved note is never in neither place.
        let (deletions, writes): (Vec<&Step>, Vec<&Step>) =
            record.steps.iter().partition(|step| step.after.is_none());
        let mut collisions = Vec::new();
        for step in writes.into_iter().chain(deletions) {
            collisions.extend(step.finish(record.id)?);
        }
        sync_dirs(record)?;
        self.journal.advance(record.id, State::Committed, State::Done)?;
        Ok(collisions)
    }

    fn roll_back(&self, record: &Record) -> Result<(), Error> {
        record.steps.iter().try_for_each(Step::unstage)?;
        self.journal.remove(record.id, State::Staging)
    }

    fn recover(&mut self) -> Result<(), Error> {
        for (id, state) in
            self.journal.list().into_iter().filter(|(_, state)| *state != State::Done)
        {
            match (self.journal.read(id, state), state) {
                (Some(record), State::Committed) => {
                    let collisions = self.finish(&record)?;
                    self.recovered.push(format!(
                        "finished operation {id} ({}), which was interrupted",
                        record.label
                    ));
                    self.recovered.extend(collisions);
                }
                (Some(record), _) => {
                    self.roll_back(&record)?;
                    self.recovered.push(format!(
                        "rolled back `{}`, which was interrupted before it changed anything",
                        record.label
                    ));
                }
                // The record was torn while it was written, so nothing was staged.
                (None, _) => self.journal.remove(id, state)?,
            }
        }
        Ok(())
    }
}

fn sync_dirs(record: &Record) -> Result<(), Error> {
    let dirs: BTreeSet<&Path> = record.steps.iter().flat_map(Step::changed_dirs).collect();
    dirs.into_iter().try_for_each(sync_dir)
}

fn lock(path: &PathBuf) -> Result<File, Error> {
    let file =
        OpenOptions::new().create(true).append(true).read(true).open(path).at("open", path)?;
    match file.try_lock() {
        Ok(()) => return Ok(file),
        Err(TryLockError::Error(error)) => return Err(error).at("lock", path),
        Err(TryLockError::WouldBlock) => {}
    }
    // Blocking is fairer than polling. If the wait is given up, the thread drops the lock it gets.
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(file.lock().map(|()| file)));
    receiver.recv_timeout(LOCK_WAIT).map_err(|_| Error::Busy(LOCK_WAIT.as_secs()))?.at("lock", path)
}
