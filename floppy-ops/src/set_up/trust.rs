//! `trust`.

use std::fmt;

use floppy_repo::{Claim, Site};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// The claims that were granted or taken back.
#[derive(Debug, Serialize)]
pub struct Trusted {
    claims: Vec<Claim>,
    revoked: bool,
    dry_run: bool,
}

/// Grants everything that the repository asks for outside itself, or takes it all back.
pub fn trust(session: &Session, revoke: bool) -> Result<Trusted, Failure> {
    let site = Site::find_trusting(session.environment(), session.dir())?;
    let claims = match (session.is_dry_run(), revoke) {
        (true, true) => site.granted(),
        (true, false) => site.claims(),
        (false, true) => site.revoke()?,
        (false, false) => site.grant()?,
    };
    Ok(Trusted { claims, revoked: revoke, dry_run: session.is_dry_run() })
}

impl fmt::Display for Trusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match (self.revoked, self.dry_run) {
            (false, _) if self.claims.is_empty() => {
                return writeln!(f, "Nothing here waits to be trusted.");
            }
            (true, _) if self.claims.is_empty() => return writeln!(f, "Nothing here was trusted."),
            (false, false) => "Trusted",
            (false, true) => "Would trust",
            (true, false) => "No longer trusted:",
            (true, true) => "Would stop trusting",
        };
        for claim in &self.claims {
            writeln!(f, "{verb} {claim}")?;
        }
        Ok(())
    }
}

impl Outcome for Trusted {}
