//! The one path by which a command changes files.

use std::fmt;
use std::sync::Arc;

use floppy_model::{ChangeKind, Location, Plan};
use floppy_repo::{Applied, Reversal, Site, Snapshot, Workspace, WriteGuard, Writes};
use floppy_text::{ALLOW_MARKER, find_secrets, mask_secrets};
use serde::Serialize;

use crate::pending::{Inbox, Item, Origin};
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
    /// The id under which it waits for approval, if it was not made.
    inbox: Option<String>,
    /// How the person lists what waits.
    #[serde(skip)]
    inbox_command: String,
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
        Self { dry_run: true, diff: Some(masked_diff(plan)), ..Self::planned(plan) }
    }

    pub(crate) fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Whether it waits in the inbox.
    pub(crate) fn is_waiting(&self) -> bool {
        self.inbox.is_some()
    }

    /// Whether no file changes.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 12;
        if let Some(id) = &self.inbox {
            return writeln!(
                f,
                "Not written yet: with `writes=review`, this waits for the person's approval as {id} in `{}`.",
                self.inbox_command
            );
        }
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
    /// The session, if its plan is to wait in the inbox.
    held: Option<&'a Session>,
}

impl Session {
    /// Begins a write to this session's memory, as far as the person's `writes` allows one.
    pub fn begin(&self) -> Result<Transaction<'_>, Failure> {
        let workspace = self.workspace()?;
        let is_held = self.writes(workspace.site()) == Writes::Review;
        Ok(Transaction { held: is_held.then_some(self), ..self.begin_in(workspace)? })
    }

    /// Begins a write that sets a memory up. It has several steps, so it never waits in the inbox.
    pub(crate) fn begin_in<'a>(
        &self,
        workspace: &'a Workspace,
    ) -> Result<Transaction<'a>, Failure> {
        self.refuse_if_read_only(workspace.site())?;
        self.begin_outside(workspace)
    }

    /// Takes out of the inbox the items that a write has answered in another way, such as in a review file.
    pub(crate) fn settle(&self, written: &Written, ids: &[String]) {
        if !self.is_dry_run()
            && !written.is_waiting()
            && let Ok(site) = self.site()
            && let Err(error) = Inbox::of(site).remove(ids)
        {
            self.notice(error.to_string());
        }
    }

    pub(crate) fn refuse_if_read_only(&self, site: &Site) -> Result<(), Failure> {
        if self.writes(site) != Writes::Off {
            return Ok(());
        }
        Err(Failure::refused(
            "the memory is read-only, since the person has set `writes=off`",
            "only they should change that, in .floppy/config.local or ~/.config/floppy/config",
        ))
    }

    /// Begins a write that changes no note, such as that of a host's settings. It needs no consent.
    pub fn begin_outside<'a>(&self, workspace: &'a Workspace) -> Result<Transaction<'a>, Failure> {
        if self.is_dry_run() {
            return Ok(Transaction { workspace, guard: None, held: None });
        }
        let guard = workspace.lock()?;
        self.set_written();
        for line in guard.recovered() {
            self.notice(line);
        }
        Ok(Transaction { workspace, guard: Some(guard), held: None })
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

    /// Applies `plan` or puts it into the inbox, unless it brings a secret.
    pub fn commit(&self, plan: &Plan, label: &str) -> Result<Written, Failure> {
        refuse_new_secret(plan)?;
        match (&self.guard, self.held) {
            (None, _) => Ok(Written::dry_run(plan)),
            _ if plan.is_empty() => Ok(Written::default()),
            (Some(_), Some(session)) => self.hold(session, plan, label),
            (Some(guard), None) => Ok(Written::applied(plan, guard.apply(plan, label)?)),
        }
    }

    /// Takes an operation back.
    pub(crate) fn undo(&self, reversal: &Reversal) -> Result<Written, Failure> {
        let plan = &reversal.plan;
        match (&self.guard, self.held) {
            (None, _) => Ok(Written::dry_run(plan)),
            (Some(_), Some(session)) => {
                self.hold(session, plan, &format!("undo {}", reversal.operation.label))
            }
            (Some(guard), None) => Ok(Written::applied(plan, guard.undo(reversal)?)),
        }
    }

    fn hold(&self, session: &Session, plan: &Plan, label: &str) -> Result<Written, Failure> {
        const COMPARED: usize = 20;
        let site = self.workspace.site();
        let snapshot = self.snapshot();
        let item = Item::of_plan(Origin::Agent, label, plan, snapshot.memory());
        let inbox = Inbox::of(site);
        let (earlier, _) = inbox.items();
        let mut newest = earlier.iter().rev().filter(|other| other.id != item.id).take(COMPARED);
        if let Some(rival) = newest.find(|other| !item.can_follow(other, site, snapshot.memory())) {
            session.notice(format!(
                "this and {} ({}) change the same text, so only one of them can be approved; to keep both, make one write that has both",
                rival.id, rival.title
            ));
        }
        inbox.add(&item)?;
        let inbox_command = session.command("inbox");
        Ok(Written { inbox: Some(item.id), inbox_command, ..Written::default() })
    }
}

/// What `plan` changes, as it may be shown.
pub(crate) fn masked_diff(plan: &Plan) -> String {
    plan.diff(|text| mask_secrets(text).into_owned())
}

pub(crate) fn refuse_new_secret(plan: &Plan) -> Result<(), Failure> {
    match floppy_gate::new_secret(plan) {
        Some(kind) => Err(secret_refusal(kind)),
        None => Ok(()),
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
