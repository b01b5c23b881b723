//! The one path by which a command changes files.

use std::fmt;
use std::sync::Arc;

use floppy_model::{ChangeKind, Location, Plan};
use floppy_repo::{Applied, Reversal, Snapshot, Workspace, WriteGuard};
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
    /// What `plan` changes. That it was applied, or only tried, is for the caller to add.
    fn planned(plan: &Plan) -> Self {
        let changes = plan.summary().into_iter().map(|change| Changed {
            kind: change.kind(),
            location: change.location().clone(),
            from: change.moved_from().map(Location::to_string),
        });
        Self { changes: changes.collect(), ..Self::default() }
    }

    fn applied(plan: &Plan, applied: Applied) -> Self {
        let operation = Some(applied.operation);
        Self { operation, collisions: applied.collisions, ..Self::planned(plan) }
    }

    fn dry_run(plan: &Plan) -> Self {
        let diff = plan.diff(|text| mask_secrets(text).into_owned());
        Self { dry_run: true, diff: Some(diff), ..Self::planned(plan) }
    }

    pub(crate) fn is_dry_run(&self) -> bool {
        self.dry_run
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
        for collision in &self.collisions {
            writeln!(f, "conflict: {collision}")?;
        }
        if let Some(id) = &self.operation {
            writeln!(f, "Operation {id}; `floppy undo {id}` takes it back.")?;
        }
        Ok(())
    }
}

impl Outcome for Written {
    fn failed(&self) -> bool {
        !self.collisions.is_empty()
    }
}

/// A write that has begun. Unless it is a dry run it holds the lock, so what it reads is what its plan will meet.
#[derive(Debug)]
pub struct Transaction<'a> {
    workspace: &'a Workspace,
    guard: Option<WriteGuard<'a>>,
}

impl Session {
    /// Begins a write to this session's memory.
    pub fn begin(&self) -> Result<Transaction<'_>, Failure> {
        self.begin_in(self.workspace()?)
    }

    /// Begins a write to a memory that is being set up.
    pub(crate) fn begin_in<'a>(
        &self,
        workspace: &'a Workspace,
    ) -> Result<Transaction<'a>, Failure> {
        if self.is_dry_run() {
            return Ok(Transaction { workspace, guard: None });
        }
        let guard = workspace.lock()?;
        self.set_written();
        for line in guard.recovered() {
            self.notice(line);
        }
        Ok(Transaction { workspace, guard: Some(guard) })
    }
}

impl Transaction<'_> {
    /// The memory to plan on.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        match &self.guard {
            Some(guard) => guard.snapshot(),
            None => self.workspace.snapshot(),
        }
    }

    /// Applies `plan`, unless it brings a secret.
    pub fn commit(&self, plan: &Plan, label: &str) -> Result<Written, Failure> {
        if let Some(kind) = floppy_gate::new_secret(plan) {
            return Err(secret_refusal(kind));
        }
        match &self.guard {
            None => Ok(Written::dry_run(plan)),
            Some(_) if plan.is_empty() => Ok(Written::default()),
            Some(guard) => Ok(Written::applied(plan, guard.apply(plan, label)?)),
        }
    }

    /// Takes an operation back.
    pub(crate) fn undo(&self, reversal: &Reversal) -> Result<Written, Failure> {
        match &self.guard {
            None => Ok(Written::dry_run(&reversal.plan)),
            Some(guard) => Ok(Written::applied(&reversal.plan, guard.undo(reversal)?)),
        }
    }
}

/// For texts that are changed before they are stored, after which a secret would not be seen.
pub(crate) fn refuse_secrets<'t>(texts: impl IntoIterator<Item = &'t str>) -> Result<(), Failure> {
    match texts.into_iter().flat_map(find_secrets).next() {
        Some(secret) => Err(secret_refusal(secret.kind)),
        None => Ok(()),
    }
}

fn secret_refusal(kind: &str) -> Failure {
    Failure::refused(
        format!("the text holds a secret ({kind}), so nothing was written"),
        format!(
            "name a variable such as `$API_TOKEN` instead; if it is harmless, put `{ALLOW_MARKER}` on its line"
        ),
    )
}
