//! What git remembers. The git program resolves names, and gix reads the objects.

mod ceilings;
mod events;
mod lineage;
mod objects;
mod past;

pub use ceilings::{CommittedRaise, CorpusSample, RaiseAudit};
pub use events::{NoteEvent, NoteEventKind};
use floppy_model::Date;
pub use lineage::Lineage;
pub use objects::Objects;
pub use past::Past;
use serde::Serialize;

use crate::{Error, Git, literal};

/// One commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Commit {
    /// Its hash.
    #[serde(rename = "commit")]
    pub id: String,
    /// The day it was committed, in UTC.
    pub date: Date,
    /// Its author's name.
    pub author: String,
    /// The first line of its message.
    pub subject: String,
    /// Its parents' hashes.
    #[serde(skip)]
    pub parents: Vec<String>,
    /// When it was committed, in seconds since 1970.
    #[serde(skip)]
    pub time: i64,
    /// Its changes to the paths that were asked for. A merge has none.
    #[serde(skip)]
    pub changes: Vec<BlobChange>,
}

/// One file's blobs before and after a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlobChange {
    /// Its path from the top of the repository.
    pub path: String,
    /// Its former path, if renames were looked for and it is one.
    pub from: Option<String>,
    /// The blob before, if there was one.
    pub before: Option<String>,
    /// The blob after, if there is one.
    pub after: Option<String>,
}

impl Commit {
    /// The start of its hash.
    pub fn short(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }
}

impl Git {
    /// The commit that a name stands for.
    pub fn resolve(&self, name: &str) -> Option<String> {
        let name = format!("{name}^{{commit}}");
        self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name])
            .ok()
            .filter(|id| !id.starts_with('^'))
    }

    /// The commit at `HEAD`, unless there is none yet. A repository that git cannot read is an error.
    pub fn head(&self) -> Result<Option<String>, Error> {
        let head = self.ask(&["rev-parse", "--verify", "--quiet", "HEAD"])?;
        if head.is_none() {
            // A damaged branch resolves to nothing too, but has no name either.
            self.run(&["symbolic-ref", "HEAD"])?;
        }
        Ok(head)
    }

    /// The full name of the branch that is checked out, unless `HEAD` is detached.
    pub(crate) fn branch(&self) -> Result<Option<String>, Error> {
        self.ask(&["symbolic-ref", "--quiet", "HEAD"])
    }

    /// Whether its older commits were never fetched.
    pub fn is_shallow(&self) -> bool {
        self.run(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    /// The commits of `range` that touch `pathspecs`, newest first. `options` go to `git log`.
    pub fn log(
        &self,
        options: &[&str],
        range: &str,
        pathspecs: &[String],
    ) -> Result<Vec<Commit>, Error> {
        if range == "HEAD" && self.head()?.is_none() {
            return Ok(Vec::new());
        }
        let format = "--format=%x01%H%x02%P%x02%ct%x02%an%x02%s";
        let mut arguments = vec![
            "-c",
            "log.showRoot=true",
            "-c",
            "log.follow=false",
            "log",
            "--no-show-signature",
            "--no-abbrev",
            "--no-renames",
            "--raw",
            "-z",
            format,
        ];
        arguments.extend(options.iter().chain(&["--end-of-options", range, "--"]));
        arguments.extend(pathspecs.iter().map(String::as_str));
        let (output, mut commits) = (self.run(&arguments)?, Vec::<Commit>::new());
        let mut fields = output.split('\0').map(|field| field.trim_start_matches('\n'));
        while let Some(field) = fields.next() {
            if let Some(header) = field.strip_prefix('\u{1}') {
                commits.extend(commit(header));
            } else if let ([_, _, before, after, status], Some(commit)) =
                (&field.split(' ').collect::<Vec<_>>()[..], commits.last_mut())
            {
                let blob = |id: &str| id.contains(|digit| digit != '0').then(|| id.to_owned());
                let from =
                    status.starts_with('R').then(|| fields.next().map(str::to_owned)).flatten();
                let path = fields.next().unwrap_or_default().to_owned();
                commit.changes.push(BlobChange {
                    path,
                    from,
                    before: blob(before),
                    after: blob(after),
                });
            }
        }
        Ok(commits)
    }

    /// The path that the file which `commit` added at `path` had before, if git takes it for a rename.
    pub fn renamed_from(&self, commit: &str, path: &str) -> Option<String> {
        self.renames(commit).find(|change| change.path == path)?.from
    }

    /// Where a file that is gone went, following each rename.
    pub fn renamed_to(&self, path: &str) -> Option<String> {
        const RENAMES_MAX: usize = 20;
        let next = |path: &String| {
            let last =
                self.log(&["-n1", "--diff-filter=D"], "HEAD", &[literal(path)]).ok()?.pop()?;
            Some(self.renames(&last.id).find(|change| change.from.as_ref() == Some(path))?.path)
        };
        std::iter::successors(next(&path.to_owned()), next)
            .take(RENAMES_MAX)
            .find(|path| self.root().join(path).exists())
    }

    /// The newest commit that both `HEAD` and `commit` descend from, if the clone has one.
    pub(crate) fn merge_base(&self, commit: &str) -> Option<String> {
        self.ask(&["merge-base", "HEAD", commit]).ok().flatten()
    }

    /// The files that git takes `commit` to have renamed.
    pub(crate) fn renames(&self, commit: &str) -> impl Iterator<Item = BlobChange> {
        let found = self.log(&["--no-walk", "--find-renames", "--diff-filter=R"], commit, &[]);
        found.into_iter().flatten().flat_map(|commit| commit.changes)
    }
}

fn commit(header: &str) -> Option<Commit> {
    let [id, parents, time, author, subject] = header.splitn(5, '\u{2}').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let time = time.parse().ok()?;
    Some(Commit {
        id: id.to_owned(),
        date: jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_second(time).ok()?).date(),
        author: author.to_owned(),
        subject: subject.to_owned(),
        parents: parents.split_whitespace().map(str::to_owned).collect(),
        time,
        changes: Vec::new(),
    })
}
