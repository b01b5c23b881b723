//! The one path by which a command changes files.

use std::collections::BTreeSet;
use std::fmt;

use floppy_model::{ChangeKind, Location, Plan, Text};
use floppy_repo::{Applied, Site, Writer};
use floppy_text::{ALLOW_MARKER, find_secrets, mask_secrets};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// What a write did, or in a dry run would do.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Written {
    /// The id that `undo` takes. There is none if nothing changed.
    pub operation: Option<String>,
    dry_run: bool,
    changes: Vec<Changed>,
    diff: Option<String>,
    collisions: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Changed {
    kind: ChangeKind,
    #[serde(flatten)]
    location: Location,
    from: Option<String>,
}

impl Written {
    pub(crate) fn new(plan: &Plan, applied: Option<Applied>, dry_run: bool) -> Self {
        let changes = plan.summary().into_iter().map(|change| Changed {
            kind: change.kind(),
            location: change.location().clone(),
            from: change.moved_from().map(Location::to_string),
        });
        let (operation, collisions) = applied
            .map(|applied| (Some(applied.operation), applied.collisions))
            .unwrap_or_default();
        let diff = dry_run.then(|| plan.diff(|text| mask_secrets(text).into_owned()));
        Self { operation, dry_run, changes: changes.collect(), diff, collisions }
    }

    /// Whether no file changes.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 12;
        if self.is_empty() {
            return writeln!(f, "Nothing to change.");
        }
        if let Some(diff) = &self.diff {
            return writeln!(f, "{diff}Dry run: nothing was written.");
        }
        for Changed { kind, location, from } in self.changes.iter().take(LISTED) {
            match (kind, from) {
                (ChangeKind::Move, Some(from)) => writeln!(f, "moved   {from} to {location}")?,
                (ChangeKind::Edit, _) => writeln!(f, "changed {location}")?,
                (ChangeKind::Delete, _) => writeln!(f, "removed {location}")?,
                _ => writeln!(f, "created {location}")?,
            }
        }
        if self.changes.len() > LISTED {
            writeln!(f, "and {} more", self.changes.len() - LISTED)?;
        }
        self.collisions.iter().try_for_each(|collision| writeln!(f, "conflict: {collision}"))?;
        self.operation
            .iter()
            .try_for_each(|id| writeln!(f, "Operation {id}; `floppy undo {id}` takes it back."))
    }
}

impl Outcome for Written {
    fn failed(&self) -> bool {
        !self.collisions.is_empty()
    }
}

/// A write that has begun. It holds the lock, so what is read now is what the plan will meet.
#[derive(Debug)]
pub struct Pending<'a> {
    pub(crate) writer: Option<Writer<'a>>,
}

impl Session {
    /// Takes the write lock, unless this is a dry run.
    pub fn begin<'a>(&self, site: &'a Site) -> Result<Pending<'a>, Failure> {
        let writer = (!self.is_dry_run()).then(|| site.writer()).transpose()?;
        writer.iter().flat_map(Writer::recovered).for_each(|line| self.notice(line));
        Ok(Pending { writer })
    }
}

impl Pending<'_> {
    /// Applies `plan`, unless it brings a secret.
    pub fn commit(&self, plan: &Plan, label: &str) -> Result<Written, Failure> {
        if let Some(kind) = new_secret(plan) {
            return Err(secret_refusal(kind));
        }
        let applied = self
            .writer
            .as_ref()
            .filter(|_| !plan.is_empty())
            .map(|writer| writer.apply(plan, label));
        Ok(Written::new(plan, applied.transpose()?, self.writer.is_none()))
    }
}

/// A secret that is already in the files may stay: refusing it would block the edit that removes it.
fn new_secret(plan: &Plan) -> Option<&'static str> {
    let secrets = |bytes: Option<&[u8]>| {
        let text = Text::decode(bytes.unwrap_or_default().to_vec()).unwrap_or_default();
        let found = find_secrets(text.as_str()).into_iter();
        found.map(|secret| (text.as_str()[secret.span].to_owned(), secret.kind)).collect::<Vec<_>>()
    };
    let known: BTreeSet<String> = plan
        .changes()
        .flat_map(|change| secrets(change.before()))
        .map(|(value, _)| value)
        .collect();
    let mut written = plan.changes().flat_map(|change| secrets(change.after()));
    written.find(|(value, _)| !known.contains(value)).map(|(_, kind)| kind)
}

pub(crate) fn secret_refusal(kind: &str) -> Failure {
    Failure::refused(
        format!("the text holds a secret ({kind}), so nothing was written"),
        format!(
            "name a variable such as `$API_TOKEN` instead; if it is harmless, put `{ALLOW_MARKER}` on its line"
        ),
    )
}
