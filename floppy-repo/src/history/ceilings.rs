//! How the corpus and its ceilings have moved over time.

use floppy_model::{Date, Location, QUOTA_FILE, RelPath, Text};
use floppy_quota::{Quota, Raise};
use serde::Serialize;

use crate::{Commit, Error, Git, Objects, Site, literal};

/// Every raise of a ceiling in a range of history.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RaiseAudit {
    /// The raises, oldest first.
    pub raises: Vec<CommittedRaise>,
    /// How many commits changed `quota.lock`.
    pub commits: usize,
}

/// A raise, and the commit that made it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CommittedRaise {
    /// The commit.
    #[serde(flatten)]
    pub commit: Commit,
    /// The raise, and whether the rule allows it.
    #[serde(flatten)]
    pub raise: Raise,
}

/// The corpus at one commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CorpusSample {
    /// The commit's day.
    pub date: Date,
    /// The characters of the corpus.
    pub chars: usize,
    /// Its ceiling, if it had one.
    pub chars_max: Option<usize>,
}

/// The repository that holds the shared notes, and their paths in it.
struct SharedNotes {
    git: Git,
    dir: String,
    lock: String,
}

impl SharedNotes {
    /// The text of `quota.lock` in a commit; empty if it has none that can be read.
    fn lock_at(&self, objects: &mut Objects, commit: &str) -> Result<Text, Error> {
        let bytes = objects.file(commit, &self.lock)?.unwrap_or_default();
        Ok(Text::decode(bytes).unwrap_or_default())
    }
}

impl Site {
    /// Judges each raise in `range`, which is a range of commits as git names it.
    pub fn audit_raises(&self, range: &str) -> Result<RaiseAudit, Error> {
        let shared = self.shared_notes().ok_or_else(|| Error::NotARepository(self.dir.clone()))?;
        let git = &shared.git;
        // A repository that git refuses to read is another fault than a range that is not there.
        git.head()?;
        let options = ["--full-history", "--reverse", "--topo-order", "--no-patch"];
        let commits = git.log(&options, range, &[literal(&shared.lock)]).map_err(|source| {
            let unknown = Error::NoRange {
                range: range.to_owned(),
                root: git.root().to_owned(),
                source: Box::new(source),
            };
            if git.is_shallow() { Error::Shallow(unknown.to_string()) } else { unknown }
        })?;
        // The first commit of a shallow clone seems to create every file, and would hide any raise.
        if git.is_shallow() && commits.iter().any(|commit| commit.parents.is_empty()) {
            let reason = "the raises before its first commit cannot be judged";
            return Err(Error::Shallow(reason.to_owned()));
        }

        let mut objects = git.objects();
        let mut raises = Vec::new();
        for commit in &commits {
            let lock = shared.lock_at(&mut objects, &commit.id)?;
            let mut parents = Vec::new();
            for parent in &commit.parents {
                parents.push(shared.lock_at(&mut objects, parent)?);
            }
            let parents: Vec<&str> = parents.iter().map(Text::as_str).collect();
            let usage = objects.usage(&commit.id, &shared.dir, &self.layout)?;
            for raise in Raise::in_commit(&parents, lock.as_str(), &usage) {
                raises.push(CommittedRaise { commit: commit.clone(), raise });
            }
        }
        Ok(RaiseAudit { raises, commits: commits.len() })
    }

    /// The corpus at about `samples` evenly spaced commits, oldest first. The last commit is always one.
    pub fn corpus_history(&self, samples: usize) -> Result<Vec<CorpusSample>, Error> {
        let Some(shared) = self.shared_notes() else { return Ok(Vec::new()) };
        let options = ["--first-parent", "--no-patch", "--reverse"];
        let commits = shared.git.log(&options, "HEAD", &[literal(&shared.dir)])?;
        let step = commits.len().div_ceil(samples.max(1)).max(1);
        let mut objects = shared.git.objects();
        let mut history = Vec::new();
        for (position, commit) in commits.iter().enumerate() {
            if position % step != 0 && position + 1 != commits.len() {
                continue;
            }
            let quota = Quota::parse(shared.lock_at(&mut objects, &commit.id)?.as_str());
            history.push(CorpusSample {
                date: commit.date,
                chars: objects.usage(&commit.id, &shared.dir, &self.layout)?.chars(None),
                chars_max: quota.chars_max(None),
            });
        }
        Ok(history)
    }

    fn shared_notes(&self) -> Option<SharedNotes> {
        let holder = self.holders().into_iter().find(|holder| holder.dir_of("").is_some())?;
        Some(SharedNotes {
            git: holder.git().clone(),
            dir: holder.dir_of("")?.to_owned(),
            lock: holder.path_of(&Location::Memory(RelPath::fixed(QUOTA_FILE)))?,
        })
    }
}
