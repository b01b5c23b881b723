//! `quota audit`.

use std::fmt;

use floppy_model::count;
use floppy_repo::{CommittedRaise, RaiseAudit};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// Every raise in a range of history, oldest first.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Audit(RaiseAudit);

/// Judges each raise in `range`, or in all of `HEAD`'s history.
pub fn audit(session: &Session, range: Option<&str>) -> Result<Audit, Failure> {
    let site = session.floppy_site("quota audit")?;
    Ok(Audit(site.audit_raises(range.unwrap_or("HEAD"))?))
}

impl Audit {
    fn illegal_raises(&self) -> usize {
        self.0.raises.iter().filter(|past| !past.raise.legal).count()
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for CommittedRaise { commit, raise, .. } in &self.0.raises {
            let verdict = if raise.legal { "legal  " } else { "ILLEGAL" };
            writeln!(f, "{} {} {verdict} {raise}", commit.date, commit.short())?;
        }
        writeln!(
            f,
            "{} in {} of quota.lock; {} broke the rule.",
            count(self.0.raises.len(), "raise"),
            count(self.0.commits, "change"),
            self.illegal_raises()
        )
    }
}

impl Outcome for Audit {
    fn failed(&self) -> bool {
        self.illegal_raises() > 0
    }
}
