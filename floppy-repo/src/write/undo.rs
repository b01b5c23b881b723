//! Reverses a write. The reversal is a write too, so it can be undone in turn.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{Location, Plan, fingerprint};
use jiff::Timestamp;
use serde::Serialize;

use super::journal::{Journal, Record};
use super::step::Step;
use super::traits::Traits;
use super::{Applied, Writer};
use crate::files::real_path;
use crate::{Error, Site};

/// One write in the journal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Operation {
    /// Its id.
    pub id: String,
    /// When it was made.
    pub time: Timestamp,
    /// What it was.
    pub label: String,
    /// The files that it changed.
    pub files: Vec<Location>,
    /// The operation that it reversed, if it is an undo.
    pub undoes: Option<String>,
    /// Whether it has been reversed.
    pub undone: bool,
}

/// The plan that takes an operation back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reversal {
    /// The operation.
    pub operation: Operation,
    /// The plan.
    pub plan: Plan,
    /// The files where a secret comes back as stars, since the journal keeps none.
    pub masked: Vec<Location>,
    id: u64,
    /// What each deleted file was.
    restored: BTreeMap<Location, Traits>,
}

impl Site {
    /// The writes that the journal still holds, newest first.
    pub fn operations(&self) -> Vec<Operation> {
        self.records().map(|(operation, _)| operation).collect()
    }

    /// The plan that reverses the operation `id`, or the last one that stands and is no undo.
    pub fn reversal(&self, id: Option<&str>) -> Result<Reversal, Error> {
        let is_wanted = |operation: &Operation| match id {
            Some(id) => operation.id == id,
            None => !operation.undone && operation.undoes.is_none(),
        };
        let missing = || {
            id.map_or("there is nothing to undo".to_owned(), |id| {
                format!("the journal has no operation `{id}`")
            })
        };
        let (operation, record) = self
            .records()
            .find(|(operation, _)| is_wanted(operation))
            .ok_or_else(|| Error::NoOperation(missing()))?;
        if operation.undone {
            return Err(Error::NoOperation(format!(
                "operation {} is already undone",
                operation.id
            )));
        }
        let mut current = BTreeMap::new();
        for step in &record.steps {
            let bytes = step.content()?;
            if bytes.as_deref().map(fingerprint) != step.after {
                return Err(Error::Stale(step.location.clone()));
            }
            current.insert(&step.location, (self.location_now(step), bytes));
        }
        let mut plan = Plan::new();
        let mut restored = BTreeMap::new();
        let mut moves = Vec::new();
        for step in &record.steps {
            let (location, bytes) = current[&step.location].clone();
            let moved = step.moved_to.as_ref().and_then(|to| current.get(to));
            let base =
                moved.map_or(bytes.as_deref(), |(_, bytes)| bytes.as_deref()).unwrap_or_default();
            let restore = |_| step.back.apply(base).ok_or_else(|| Error::Stale(location.clone()));
            plan.change(
                location.clone(),
                bytes.clone(),
                step.before.as_ref().map(restore).transpose()?,
            );
            if let Some((from, _)) = moved {
                moves.push((from.clone(), location.clone()));
            }
            if let Some(mut was) = step.was.clone() {
                // A link that would lead nowhere comes back as a file, with the text that it had.
                was.link.take_if(|link| {
                    !step.target.parent().is_some_and(|dir| real_path(&dir.join(link)).exists())
                });
                restored.insert(location, was);
            }
        }
        // A move can be marked only once both its files are in the plan.
        for (from, to) in moves {
            plan.mark_moved(from, &to);
        }
        let masked = record
            .steps
            .iter()
            .filter(|step| step.back.masked)
            .map(|step| step.location.clone())
            .collect();
        Ok(Reversal { operation, plan, masked, id: record.id, restored })
    }

    /// A memory can be shared by work trees, and each has its own project files.
    fn location_now(&self, step: &Step) -> Location {
        let is_here = real_path(&self.path_of(&step.location)) == real_path(&step.target);
        if is_here { step.location.clone() } else { Location::Outside(step.target.clone()) }
    }

    fn records(&self) -> impl Iterator<Item = (Operation, Record)> {
        let journal = Journal::at(&self.state_path());
        let mut undone = BTreeSet::new();
        journal.list().into_iter().rev().filter_map(move |(id, state)| {
            let record = journal.read(id, state).filter(|_| state.is_finished())?;
            let is_undone = undone.contains(&id);
            undone.extend(record.undoes.filter(|_| !is_undone));
            let operation = Operation {
                id: id.to_string(),
                time: record.time,
                label: record.label.clone(),
                files: record.steps.iter().map(|step| step.location.clone()).collect(),
                undoes: record.undoes.map(|id| id.to_string()),
                undone: is_undone,
            };
            Some((operation, record))
        })
    }
}

impl Writer<'_> {
    /// As [`Site::reversal`], under the lock.
    pub fn reversal(&self, id: Option<&str>) -> Result<Reversal, Error> {
        self.site.reversal(id)
    }

    /// Applies a reversal.
    pub fn undo(&self, reversal: &Reversal) -> Result<Applied, Error> {
        let label = format!("undo {}", reversal.id);
        self.write(&reversal.plan, &label, Some(reversal.id), &reversal.restored, &|| {
            self.site.load()
        })
    }
}
