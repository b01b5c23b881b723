//! `quota audit`.

use std::fmt;

use floppy_model::{Location, QUOTA_FILE, RelPath, Text, count};
use floppy_quota::{Raise, Usage};
use floppy_repo::{Commit, Error, Site, literal};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// Every raise in a range of history, oldest first.
#[derive(Debug, Serialize)]
pub struct Audit {
    pub(crate) raises: Vec<PastRaise>,
    /// How many commits changed `quota.lock`.
    commits: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct PastRaise {
    #[serde(flatten)]
    pub(crate) commit: Commit,
    #[serde(flatten)]
    pub(crate) raise: Raise,
}

/// Judges each raise in `range`, or in all of `HEAD`'s history.
pub fn audit(session: &Session, range: Option<&str>) -> Result<Audit, Failure> {
    of_site(session.floppy_site("quota audit")?, range.unwrap_or("HEAD"))
}

pub(crate) fn of_site(site: &Site, range: &str) -> Result<Audit, Failure> {
    let holders = site.holders();
    let held = holders.iter().find_map(|holder| {
        Some((
            holder,
            holder.dir_of("")?,
            holder.path_of(&Location::Memory(RelPath::fixed(QUOTA_FILE)))?,
        ))
    });
    let (holder, dir, path) = held.ok_or_else(|| Error::NotARepository(site.dir().to_owned()))?;
    let git = holder.git();
    // A repository that git refuses to read is another fault than a range that is not there.
    git.head()?;
    let commits = git
        .log(
            &["--full-history", "--reverse", "--topo-order", "--no-patch"],
            range,
            &[literal(&path)],
        )
        .map_err(|_| {
            match format!("`{range}` is not a range of commits in {}", git.root().display()) {
                message if git.is_shallow() => Error::Shallow(message).into(),
                message => Failure::usage(message, "give one as git names it, such as main..HEAD"),
            }
        })?;
    // The first commit of a shallow clone seems to create every file, and would hide any raise.
    if git.is_shallow() && commits.iter().any(|commit| commit.parents.is_empty()) {
        return Err(Error::Shallow(
            "the raises before its first commit cannot be judged".to_owned(),
        )
        .into());
    }
    let (mut objects, mut audit) =
        (git.objects(), Audit { raises: Vec::new(), commits: commits.len() });
    for commit in commits {
        let mut lock = |id: &str| {
            objects
                .file(id, &path)
                .map(|bytes| Text::decode(bytes.unwrap_or_default()).unwrap_or_default())
        };
        let after = lock(&commit.id)?;
        let befores =
            commit.parents.iter().map(|parent| lock(parent)).collect::<Result<Vec<_>, _>>()?;
        // A merge raises only what is above all of its parents.
        let raises = |usage: &Usage| {
            let mut each =
                befores.iter().map(|before| Raise::between(before.as_str(), after.as_str(), usage));
            let first = each.next().unwrap_or_default();
            each.fold(first, |kept, other| {
                kept.into_iter()
                    .filter(|raise| other.iter().any(|theirs| theirs.key == raise.key))
                    .collect()
            })
        };
        let usage = objects.usage(&commit.id, dir, site.layout())?;
        // A memory that moved away took its ceilings along.
        let has_left = after.as_str().is_empty() && usage.notes(None) == 0;
        audit.raises.extend(
            raises(&usage)
                .into_iter()
                .filter(|_| !has_left)
                .map(|raise| PastRaise { commit: commit.clone(), raise }),
        );
    }
    Ok(audit)
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for PastRaise { commit, raise } in &self.raises {
            writeln!(
                f,
                "{} {} {} {raise}",
                commit.date,
                commit.short(),
                if raise.legal { "legal  " } else { "ILLEGAL" }
            )?;
        }
        let illegal = self.raises.iter().filter(|past| !past.raise.legal).count();
        writeln!(
            f,
            "{} in {} of quota.lock; {illegal} broke the rule.",
            count(self.raises.len(), "raise"),
            count(self.commits, "change")
        )
    }
}

impl Outcome for Audit {
    fn failed(&self) -> bool {
        self.raises.iter().any(|past| !past.raise.legal)
    }
}
