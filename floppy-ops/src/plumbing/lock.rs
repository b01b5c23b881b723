//! `lock`.

use std::fmt;

use floppy_repo::{Error, Owner};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// What to do with the wrap lock.
#[derive(Clone, Debug)]
pub enum Action {
    /// Take it under this label.
    Acquire(String),
    /// Free it, whoever holds it.
    Release,
    /// Only look.
    Status,
}

/// The wrap lock as a command leaves it.
#[derive(Debug, Serialize)]
pub struct Locked {
    held: bool,
    holder: Option<Owner>,
    #[serde(skip)]
    is_finding: bool,
}

/// Takes, frees or shows the lock that the bash floppy uses too.
pub fn lock(session: &Session, action: &Action) -> Result<Locked, Failure> {
    let lock = session.floppy_site("lock")?.wrap_lock()?;
    match action {
        Action::Acquire(_) if session.is_dry_run() => {
            if let Some(owner) = lock.owner()
                && !owner.stale
            {
                return Err(Error::Locked(owner).into());
            }
        }
        Action::Acquire(label) => {
            if let Some(stale) = lock.acquire(label)? {
                session.notice(format!("took over the stale lock of {stale}"));
            }
        }
        Action::Release if !session.is_dry_run() => {
            lock.release()?;
        }
        Action::Release | Action::Status => {}
    }
    let holder = lock.owner();
    Ok(Locked {
        held: holder.is_some(),
        is_finding: matches!(action, Action::Status) && holder.is_some(),
        holder,
    })
}

impl fmt::Display for Locked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.holder {
            Some(owner) => writeln!(
                f,
                "The wrap lock is held by {owner}{}.",
                if owner.stale { ", and is stale" } else { "" }
            ),
            None => writeln!(f, "The wrap lock is free."),
        }
    }
}

impl Outcome for Locked {
    fn failed(&self) -> bool {
        self.is_finding
    }
}
