//! Approves and declines items.

use std::fmt;

use floppy_consolidate::Decision;
use floppy_repo::Writes;
use serde::Serialize;

use super::{read, resolve};
use crate::pending::{Change, Inbox, Item, Refused, stage};
use crate::{Edited, Failure, Outcome, Session, Written};

/// What a person says to an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Apply it.
    Approve,
    /// Drop it. The reason is recorded for a proposal of `consolidate`.
    Decline(Option<String>),
}

/// A verdict on one item.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The item's id, or the start of it.
    pub id: String,
    /// What becomes of it.
    pub verdict: Verdict,
}

/// What was done about the answers.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Decided(Edited<Tally>);

#[derive(Debug, Default, Serialize)]
struct Tally {
    approved: Vec<String>,
    declined: Vec<String>,
    /// Those that could not be applied. They stay in the inbox.
    refused: Vec<Refused>,
}

/// Applies the approved items as one operation, and takes them and the declined ones out of the inbox.
pub fn decide(session: &Session, answers: &[Answer]) -> Result<Decided, Failure> {
    let site = session.site()?;
    let inbox = Inbox::of(site);
    let waiting = inbox.ids();
    let mut tally = Tally::default();
    let mut approved: Vec<Item> = Vec::new();
    let mut recorded = Vec::new();
    for Answer { id, verdict } in answers {
        let id = resolve(session, &waiting, id)?;
        if tally.approved.contains(&id) || tally.declined.contains(&id) {
            continue;
        }
        match verdict {
            Verdict::Approve => {
                approved.push(read(session, &id)?);
                tally.approved.push(id);
            }
            Verdict::Decline(reason) => {
                recorded.extend(record_of_decline(session, &id, reason)?);
                tally.declined.push(id);
            }
        }
    }

    let mut edited =
        Edited { written: Written::default(), detail: Vec::new(), warnings: Vec::new() };
    if !approved.is_empty() || !recorded.is_empty() {
        let label = match &approved[..] {
            [only] => format!("inbox: {}", only.title),
            _ => "inbox".to_owned(),
        };
        let approved = Vec::from_iter(&approved);
        session.take_as_approved();
        edited = session.edit(&label, |site, editor| {
            Ok(stage(site, editor, &approved, recorded, session.today()))
        })?;
    }
    let Edited { written, detail: refused, warnings } = edited;
    let is_refused = |id: &String| refused.iter().any(|refused| refused.id == *id);
    tally.approved.retain(|id| !is_refused(id));
    tally.declined.retain(|id| !is_refused(id));
    tally.refused = refused;
    if !session.is_dry_run() {
        inbox.remove(&[&tally.approved[..], &tally.declined].concat())?;
    }
    Ok(Decided(Edited { written, detail: tally, warnings }))
}

/// A declined proposal is recorded, so that it does not come back until its notes change.
fn record_of_decline(
    session: &Session,
    id: &str,
    reason: &Option<String>,
) -> Result<Option<Decision>, Failure> {
    let site = session.site()?;
    // An item that cannot be read can still be declined.
    let Ok(Some(Item { change: Change::Proposal(proposed), .. })) = Inbox::of(site).get(id) else {
        return Ok(None);
    };
    let snapshot = session.snapshot()?;
    if proposed.staleness(snapshot.memory()).is_some() || session.writes(site) == Writes::Off {
        return Ok(None);
    }
    let mut decision = proposed.decision(floppy_consolidate::Verdict::Decline);
    decision.reason.clone_from(reason);
    Ok(Some(decision))
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Refused { id, reason } in &self.refused {
            writeln!(f, "refused {id}: {reason}; it stays in the inbox")?;
        }
        writeln!(f, "{} approved, {} declined.", self.approved.len(), self.declined.len())
    }
}

impl fmt::Display for Decided {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.written.is_empty() { self.0.detail.fmt(f) } else { self.0.fmt(f) }
    }
}

impl Outcome for Decided {
    fn failed(&self) -> bool {
        self.0.failed() || !self.0.detail.refused.is_empty()
    }
}
