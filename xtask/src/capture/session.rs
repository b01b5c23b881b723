//! A transcript with its labels.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use floppy_agent::moments::{Remark, Remarks};
use floppy_agent::transcript::{Transcript, Turn};
use serde::Deserialize;

/// A line that states a moment. Rows that share a moment restate it.
#[derive(Deserialize)]
pub(super) struct Label {
    file: String,
    pub(super) line: usize,
    pub(super) moment: String,
    /// The words that carry the fact. It may be empty.
    pub(super) quote: String,
}

pub(super) struct Session {
    pub(super) name: String,
    pub(super) labels: Vec<Label>,
    pub(super) turns: Vec<Turn>,
    pub(super) remarks: Vec<Remark>,
}

impl Session {
    pub(super) fn load_all(table: &Path) -> Result<Vec<Self>> {
        let reader = csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_path(table);
        let mut by_file: BTreeMap<String, Vec<Label>> = BTreeMap::new();
        for row in reader.with_context(|| format!("cannot read {}", table.display()))?.deserialize()
        {
            let label: Label = row?;
            by_file.entry(label.file.clone()).or_default().push(label);
        }
        ensure!(by_file.len() > 1, "the table must label two transcripts or more");
        let mut sessions = Vec::new();
        for (name, labels) in by_file {
            let mut turns = Vec::new();
            let read = Transcript::file(&table.with_file_name(&name)).read(|turn| {
                turns.push(turn);
                ControlFlow::Continue(())
            });
            read.with_context(|| format!("cannot read {name}"))?;
            let mut listener = Remarks::default();
            let heard = turns.iter().cloned().map(Some).chain([None]);
            let remarks = heard.filter_map(|turn| listener.hear(turn)).collect();
            sessions.push(Self { name, labels, turns, remarks });
        }
        Ok(sessions)
    }

    pub(super) fn moments(&self) -> usize {
        self.labels.iter().map(|label| &label.moment).collect::<BTreeSet<_>>().len()
    }

    /// How many moments have one of their lines among `offered`, with the quote still in its text.
    pub(super) fn covered(&self, offered: impl Iterator<Item = (usize, String)>) -> usize {
        let mut moments = BTreeSet::new();
        for (line, text) in offered {
            let held = self.labels.iter().filter(|it| it.line == line && text.contains(&it.quote));
            moments.extend(held.map(|label| &label.moment));
        }
        moments.len()
    }
}
