//! How a sync ends.

use serde::Serialize;

use crate::Error;

/// How a sync ended. No unpushed commit and no uncommitted change is lost, however it did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "detail", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Synced {
    /// It pulled and pushed what there was. The text says what.
    Done(String),
    /// It was not tried, for this reason.
    Skipped(String),
    /// It would have touched other work, for this reason.
    HeldBack(String),
    /// These files conflict with the remote's.
    Conflict(Vec<String>),
    /// The remote branch shares no history with this one.
    Unrelated(String),
    /// An unpushed commit holds the text of this note, which is private now.
    Private(String),
    /// A rule on the server forbids a direct push. The text is the server's.
    Protected(String),
    /// Git failed, with this output.
    Failed(String),
    /// An unpushed commit holds a secret, or something that cannot be checked for one. The text says where.
    Refused(String),
}

/// What a person can do about a sync that stopped, where that does not follow from how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Take back the commits after this one, or all if there is none, and commit the files as they are now.
    Recommit {
        /// The last commit that may be pushed.
        onto: Option<String>,
    },
    /// Commit the files that the remote changes too.
    CommitFirst,
    /// Pull with git, which can do what a sync does not dare to.
    PullByHand,
    /// Rebase the branch without a commit that the remote has dropped, or push it on purpose.
    DropOrPushByHand,
    /// Force-push a branch that was rewritten on purpose, or pull the old commits back.
    ForcePushOrPull,
}

/// All that is known about a sync.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncReport {
    /// How it ended.
    pub synced: Synced,
    /// How many of the remote's commits it brought.
    pub pulled: usize,
    /// The next step, if it is a special one.
    pub remedy: Option<Remedy>,
}

impl SyncReport {
    /// A sync that ended this way and pulled nothing.
    pub fn new(synced: Synced, remedy: Option<Remedy>) -> Self {
        Self { synced, pulled: 0, remedy }
    }
}

/// Why a sync goes no further.
#[derive(Debug)]
pub(super) enum Stop {
    Decided(SyncReport),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    pub(super) fn with(synced: Synced, remedy: Option<Remedy>) -> Self {
        Self::Decided(SyncReport::new(synced, remedy))
    }

    /// Whether another clone or work tree moved the remote's branch at the same moment.
    pub(super) fn is_lost_race(&self) -> bool {
        const SIGNS: [&str; 6] = [
            "fetch first",
            "non-fast-forward",
            "stale info",
            "cannot lock ref",
            "failed to update ref",
            "incorrect old value",
        ];
        let Self::Failed(Error::Git { command, output }) = self else { return false };
        matches!(command.as_str(), "push" | "fetch")
            && !is_protected(output)
            && SIGNS.iter().any(|sign| output.contains(sign))
    }

    pub(super) fn into_report(self) -> SyncReport {
        let synced = match self {
            Self::Decided(report) => return report,
            Self::Failed(Error::Git { command, output })
                if command == "push" && is_protected(&output) =>
            {
                Synced::Protected(output)
            }
            Self::Failed(error) => Synced::Failed(error.to_string()),
        };
        SyncReport::new(synced, None)
    }
}

fn is_protected(output: &str) -> bool {
    ["gh013", "gh006", "rule violation", "protected branch", "branch protection"]
        .iter()
        .any(|sign| output.to_lowercase().contains(sign))
}
