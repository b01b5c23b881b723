//! `consolidate.toml`: what was declined, and each pass.

use floppy_model::{Date, Memory, Note, Plan, RelPath, Text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::proposal::id_of;

/// TOML that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct TomlError {
    line: usize,
    message: String,
}

pub(crate) fn parse<T: DeserializeOwned>(text: &Text) -> Result<T, TomlError> {
    toml::from_str(text.as_str()).map_err(|bad| TomlError {
        line: text.position(bad.span().map_or(0, |span| span.start)).line,
        message: bad.message().to_owned(),
    })
}

/// A pass that was made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PastPass {
    /// Its day.
    pub date: Date,
    /// Its half, unless it was the whole corpus.
    pub half: Option<String>,
    /// How many proposals were applied.
    pub applied: usize,
    /// How many were declined.
    pub declined: usize,
    /// The corpus's characters before it.
    pub chars_before: usize,
    /// Those after it.
    pub chars_after: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Declined {
    pub(crate) id: String,
    #[serde(default)]
    pub(crate) notes: Vec<String>,
    pub(crate) date: Option<Date>,
    pub(crate) reason: Option<String>,
}

/// What a memory remembers of its consolidation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) declined: Vec<Declined>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pass: Vec<PastPass>,
}

impl Record {
    /// Its name, at the memory's root.
    pub const FILE: &str = "consolidate.toml";

    /// The record of `memory`; empty if it has none.
    pub fn of(memory: &Memory) -> Result<Self, TomlError> {
        if let Some(reason) = memory.file(Self::FILE).and_then(|file| file.unreadable()) {
            return Err(TomlError { line: 1, message: reason.to_string() });
        }
        memory.document(Self::FILE).map_or(Ok(Self::default()), |document| parse(document.text()))
    }

    /// The latest pass.
    pub fn last_pass(&self) -> Option<&PastPass> {
        self.pass.iter().max_by_key(|pass| pass.date)
    }

    /// The plan that notes a pass which found nothing. It is empty if that is noted already.
    pub fn note_empty_pass(&self, memory: &Memory, half: Option<&str>, today: Date) -> Plan {
        let chars = floppy_quota::Usage::of(memory).chars(None);
        let pass = PastPass {
            date: today,
            half: half.map(str::to_owned),
            chars_before: chars,
            chars_after: chars,
            ..PastPass::default()
        };
        let is_known = self.pass.iter().any(|past| {
            past.chars_after == chars && (past.half.is_none() || past.half == pass.half)
        });
        if is_known || chars == 0 {
            Plan::new()
        } else {
            Self { declined: Vec::new(), pass: vec![pass] }.appended_to(memory)
        }
    }

    pub(crate) fn is_declined(&self, id: &str) -> bool {
        self.declined.iter().any(|declined| declined.id == id)
    }

    /// Whether a proposal for just these notes was declined. The slugs rule most out cheaply.
    pub(crate) fn has_declined(&self, notes: &[&Note]) -> bool {
        let may_be_it = |declined: &Declined| {
            declined.notes.iter().all(|slug| notes.iter().any(|note| note.slug() == slug))
        };
        self.declined.iter().any(may_be_it) && self.is_declined(&id_of(notes, None))
    }

    /// Entries are only ever added at the end, so comments survive and branches merge.
    pub(crate) fn appended_to(&self, memory: &Memory) -> Plan {
        let current = memory.document(Self::FILE).map(|document| document.text());
        let old = current.cloned().unwrap_or_else(|| {
            "# Written by `floppy consolidate`. Delete an entry to see its proposal again.\n".into()
        });
        let mut plan = Plan::new();
        plan.write(
            &RelPath::fixed(Self::FILE),
            current,
            &old.appended(&toml::to_string(self).unwrap_or_default(), 2),
        );
        plan
    }
}
