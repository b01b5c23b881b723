//! The record of each write, kept outside the work tree.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use floppy_model::{clip, one_line};
use floppy_text::mask_secrets;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::step::{Origin, Step};
use crate::error::At;
use crate::files::{create_private_dir, remove_if_there, sync_dir};
use crate::{Error, fault};

const OPERATIONS_MAX: usize = 200;
const BYTES_MAX: u64 = 64 << 20;

/// How far a write has come. It is the ending of its record's file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Staging,
    Committed,
    Done,
    /// It is done, and reversed another write.
    Undo,
}

impl State {
    pub(super) fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Undo)
    }

    fn ending(self) -> &'static str {
        match self {
            Self::Staging => "staging",
            Self::Committed => "committed",
            Self::Done => "json",
            Self::Undo => "undo.json",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) id: u64,
    pub(super) time: Timestamp,
    pub(super) label: String,
    pub(super) undoes: Option<u64>,
    pub(super) steps: Vec<Step>,
}

impl Record {
    pub(super) fn new(id: u64, label: &str, undoes: Option<u64>, steps: Vec<Step>) -> Self {
        let label = clip(&one_line(&mask_secrets(label)), 120).into_owned();
        Self { id, time: Timestamp::now(), label, undoes, steps }
    }

    pub(super) fn is_pull(&self) -> bool {
        self.steps.iter().any(|step| step.origin != Origin::Plan)
    }
}

#[derive(Debug)]
pub(super) struct Journal {
    dir: PathBuf,
}

impl Journal {
    pub(super) fn at(state_dir: &Path) -> Self {
        Self { dir: state_dir.join("journal") }
    }

    /// Every record's id and state, oldest first.
    pub(super) fn list(&self) -> Vec<(u64, State)> {
        let parse = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (id, ending) = name.split_once('.')?;
            let state = [State::Staging, State::Committed, State::Done, State::Undo]
                .into_iter()
                .find(|state| state.ending() == ending)?;
            Some((id.parse().ok()?, state))
        };
        let mut records: Vec<_> =
            fs::read_dir(&self.dir).into_iter().flatten().flatten().filter_map(parse).collect();
        records.sort_by_key(|(id, _)| *id);
        records
    }

    pub(super) fn next_id(&self) -> u64 {
        self.list().last().map_or(1, |(id, _)| id + 1)
    }

    pub(super) fn read(&self, id: u64, state: State) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.path(id, state)).ok()?).ok()
    }

    pub(super) fn begin(&self, record: &Record) -> Result<(), Error> {
        create_private_dir(&self.dir)?;
        let path = self.path(record.id, State::Staging);
        let write = || {
            let mut file = File::create(&path)?;
            fault::point()?;
            file.write_all(&serde_json::to_vec(record)?)?;
            file.sync_all()
        };
        write().at("write", &path)
    }

    pub(super) fn advance(&self, id: u64, from: State, to: State) -> Result<(), Error> {
        let path = self.path(id, to);
        fault::point().and_then(|()| fs::rename(self.path(id, from), &path)).at("write", &path)
    }

    pub(super) fn sync(&self) -> Result<(), Error> {
        sync_dir(&self.dir)
    }

    pub(super) fn remove(&self, id: u64, state: State) -> Result<(), Error> {
        remove_if_there(&self.path(id, state))
    }

    /// Drops the oldest records past the bounds. The newest always stays.
    ///
    /// An undo does not count, or undoing would push out what is still to be undone.
    pub(super) fn trim(&self) {
        let mut operations = 0;
        let mut bytes = 0;
        let mut is_full = false;
        for (id, state) in self.list().into_iter().rev() {
            if state == State::Done {
                operations += 1;
                bytes += fs::metadata(self.path(id, state)).map_or(0, |metadata| metadata.len());
                is_full |= operations > OPERATIONS_MAX || operations > 1 && bytes > BYTES_MAX;
            }
            if is_full && state.is_finished() {
                // One that cannot be removed now is tried again after the next write.
                self.remove(id, state).ok();
            }
        }
    }

    fn path(&self, id: u64, state: State) -> PathBuf {
        self.dir.join(format!("{id:08}.{}", state.ending()))
    }
}
