//! The record of each write, kept outside the work tree.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use floppy_model::{clip, one_line};
use floppy_text::mask_secrets;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::fault;
use super::step::Step;
use crate::Error;
use crate::error::At;
use crate::files::{create_private_dir, sync_dir};

const OPERATIONS_MAX: usize = 200;
const BYTES_MAX: u64 = 64 << 20;

/// How far a write has come. It is the ending of its record's file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Staging,
    Committed,
    Done,
}

impl State {
    fn ending(self) -> &'static str {
        match self {
            Self::Staging => "staging",
            Self::Committed => "committed",
            Self::Done => "json",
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
            let state = [State::Staging, State::Committed, State::Done]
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
        super::step::remove_if_there(&self.path(id, state))
    }

    /// Drops the oldest records past the bounds. The newest always stays.
    pub(super) fn trim(&self) {
        let mut bytes = 0;
        for (newer, (id, state)) in self.list().into_iter().rev().enumerate() {
            bytes += fs::metadata(self.path(id, state)).map_or(0, |metadata| metadata.len());
            if newer >= OPERATIONS_MAX || newer > 0 && bytes > BYTES_MAX {
                // One that cannot be removed now is tried again after the next write.
                self.remove(id, state).ok();
            }
        }
    }

    fn path(&self, id: u64, state: State) -> PathBuf {
        self.dir.join(format!("{id:08}.{}", state.ending()))
    }
}
