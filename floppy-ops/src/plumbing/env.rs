//! `env`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// The settings in force, as the `FLOPPY_*` variables that a status script receives.
#[derive(Debug, Serialize)]
pub struct Variables(BTreeMap<String, String>);

/// The settings in force.
pub fn env(session: &Session) -> Result<Variables, Failure> {
    let site = session.site()?;
    session.notice_config_problems(site);
    Ok(Variables(site.variables()))
}

impl fmt::Display for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.0 {
            writeln!(f, "{name}={value}")?;
        }
        Ok(())
    }
}

impl Outcome for Variables {}
