//! Who holds a wrap lock.

use serde::Serialize;

/// Who holds a wrap lock.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Owner {
    /// The label that it gave.
    pub owner: Option<String>,
    /// Since when, in UTC.
    pub since: Option<String>,
    /// Its process.
    pub pid: Option<String>,
    /// Its machine.
    pub host: Option<String>,
    /// Whether the lock is old enough to be taken over.
    pub stale: bool,
}

impl std::fmt::Display for Owner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [owner, host, since] = [&self.owner, &self.host, &self.since]
            .map(|value| value.as_deref().unwrap_or("unknown"));
        write!(f, "`{owner}` on {host}, since {since}")
    }
}
