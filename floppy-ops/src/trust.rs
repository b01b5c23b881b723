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

/// Grants the claims for a command that implies it, and names each before anything is done there.
pub(crate) fn imply(session: &Session, site: &Site) -> Result<(), Failure> {
    if session.is_dry_run() {
        site.claims().iter().for_each(|claim| session.notice(format!("would trust: {claim}")));
    } else {
        site.grant()?.iter().for_each(|claim| session.notice(format!("now trusted: {claim}")));
    }
    Ok(())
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
        self.claims.iter().try_for_each(|claim| writeln!(f, "{verb} {claim}"))
    }
}

impl Outcome for Trusted {}
