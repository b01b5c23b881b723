//! What a commit would give away, judged by the bytes that git holds.

mod ledger;
mod marks;
mod private_text;
mod secrets;

use std::collections::BTreeSet;
use std::fmt;

use floppy_model::Memory;

use crate::git::text_of;
use crate::trees::Changeset;
use crate::{Error, Git, Holder, PendingCommit, Site};

/// Something in a commit that must not leave the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exposure {
    /// The commit, unless it is not made yet.
    pub commit: Option<String>,
    /// The file's path in its repository. `None` means the commit's message.
    pub path: Option<String>,
    /// What is in it.
    pub kind: ExposureKind,
}

/// Why something must not leave the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExposureKind {
    /// It brings a credential that looks like this.
    Secret(&'static str),
    /// It brings text of the private note with this slug.
    PrivateText(String),
    /// It is a file of a private scope.
    PrivateFile,
    /// It is a compressed archive, which cannot be searched for secrets.
    Archive,
}

impl fmt::Display for ExposureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Secret(kind) => write!(f, "brings a secret ({kind})"),
            Self::PrivateText(slug) => write!(f, "has the text of `{slug}`, which is private now"),
            Self::PrivateFile => f.write_str("is in a private scope"),
            Self::Archive => f.write_str("is an archive, which cannot be checked for secrets"),
        }
    }
}

impl fmt::Display for Exposure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path.as_deref().unwrap_or("the message"))?;
        if let Some(commit) = &self.commit {
            write!(f, " in the unpushed commit {commit:.8}")?;
        }
        write!(f, " {}", self.kind)
    }
}

/// One commit as it is judged.
struct Outgoing {
    changes: Changeset,
    message: String,
}

impl Outgoing {
    fn exposure(&self, path: Option<&str>, kind: ExposureKind) -> Exposure {
        Exposure { commit: self.changes.commit.clone(), path: path.map(str::to_owned), kind }
    }
}

impl Site {
    /// What `pending` with `message` would give away. `working` says what is private now.
    pub fn exposures(
        &self,
        holder: &Holder,
        pending: &PendingCommit,
        message: &str,
        working: &Memory,
    ) -> Result<Vec<Exposure>, Error> {
        if pending.is_empty() {
            return Ok(Vec::new());
        }
        let changes = Changeset { commit: None, deltas: pending.deltas.clone() };
        let commit = Outgoing { changes, message: message.to_owned() };
        self.judge(holder, &pending.git, &[commit], working)
    }

    /// The first thing that a push of these commits, oldest first, would give away.
    pub(crate) fn first_exposure(
        &self,
        holder: &Holder,
        commits: &[&str],
    ) -> Result<Option<Exposure>, Error> {
        let git = holder.git().unreplaced();
        let objects = git.read_texts(&commits.iter().copied().collect::<BTreeSet<_>>())?;
        let mut outgoing = Vec::new();
        for changes in git.changesets(commits)? {
            let object = changes.commit.as_ref().and_then(|id| objects.get(id));
            outgoing.push(Outgoing {
                message: object.map(|bytes| text_of(bytes)).unwrap_or_default(),
                changes,
            });
        }
        if outgoing.len() != commits.len() {
            let output = format!("it listed {} of {} commits", outgoing.len(), commits.len());
            return Err(Error::Git { command: "diff-tree".to_owned(), output });
        }
        let found = self.judge(holder, &git, &outgoing, &self.load())?;
        let position = |exposure: &Exposure| {
            commits.iter().position(|id| exposure.commit.as_deref() == Some(id))
        };
        Ok(found.into_iter().min_by_key(position))
    }

    fn judge(
        &self,
        holder: &Holder,
        git: &Git,
        commits: &[Outgoing],
        working: &Memory,
    ) -> Result<Vec<Exposure>, Error> {
        let mut found = secrets::find(self, holder, git, commits)?;
        found.extend(private_text::find(self, holder, git, commits, working)?);
        found.dedup();
        Ok(found)
    }
}
