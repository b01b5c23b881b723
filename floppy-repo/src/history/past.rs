//! A memory as it was.

use floppy_model::{Date, File, Location, Memory, Text, parse_date};

use crate::{Commit, Error, Holder, Holding, Site};

/// A memory and its status files, read from git.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Past {
    /// The notes. A scope that no repository holds has no past, and is left out.
    pub memory: Memory,
    /// The status files that are kept outside the memory.
    pub statuses: Vec<(Location, Text)>,
    /// The commit that the shared notes come from, unless there is none yet.
    pub commit: Option<Commit>,
    /// The hash of the project's own commit at that time, if there is one.
    pub code_commit: Option<String>,
    /// The day that was asked for, or else that commit's.
    pub date: Option<Date>,
}

impl Site {
    /// The memory at a revision, or at the end of a day in UTC.
    ///
    /// Where it is spread over repositories, the others are read as they were at that time.
    pub fn past(&self, when: &str) -> Result<Past, Error> {
        let holders = self.holders();
        let own = holders.iter().find(|holder| holder.dir_of("").is_some());
        let own = own.ok_or_else(|| Error::NotARepository(self.dir.clone()))?;
        // A name does not resolve in a repository that git refuses, which is another fault.
        own.git().head()?;
        let last = |holder: &Holder, options: &[&str], name: &str| {
            Ok::<_, Error>(
                holder.git().log(&[&["-n1", "--no-patch"], options].concat(), name, &[])?.pop(),
            )
        };
        let named = std::iter::once(own)
            .chain(&holders)
            .find_map(|holder| Some((holder, holder.git().resolve(when)?)));
        let named = named
            .map(|(holder, id)| Ok::<_, Error>((holder, last(holder, &[], &id)?)))
            .transpose()?;
        let missing = |what: String| {
            if own.git().is_shallow() { Error::Shallow(what) } else { Error::NoRevision(what) }
        };
        let (date, time) = match (&named, parse_date(when)) {
            (Some((_, Some(commit))), _) => (commit.date, commit.time),
            (_, Ok(date)) => {
                (date, date.duration_since(Date::constant(1970, 1, 2)).as_secs() + 2 * 86_400 - 1)
            }
            (_, Err(reason)) => {
                return Err(missing(format!("`{when}` is no revision here, and {reason}")));
            }
        };
        let before = format!("--min-age={}", time.max(1));
        let commit_of = |holder: &Holder| match &named {
            Some((theirs, commit)) if theirs.git() == holder.git() => Ok(commit.clone()),
            _ => last(holder, &["--first-parent", &before], "HEAD"),
        };
        let past = self.read_at(&holders, commit_of, None)?;
        match past.commit {
            Some(_) => Ok(Past { date: Some(date), ..past }),
            None => Err(missing(format!(
                "{} has no commit as early as {when}",
                own.git().root().display()
            ))),
        }
    }

    /// The memory at each repository's `HEAD`.
    pub fn committed(&self, holders: &[Holder]) -> Result<Past, Error> {
        self.read_at(holders, head_of, None)
    }

    /// As [`Site::committed`], sharing with `on_disk` each file that has not changed.
    pub(crate) fn committed_beside(
        &self,
        holders: &[Holder],
        on_disk: &Memory,
    ) -> Result<Past, Error> {
        self.read_at(holders, head_of, Some(on_disk))
    }

    fn read_at(
        &self,
        holders: &[Holder],
        commit_of: impl Fn(&Holder) -> Result<Option<Commit>, Error>,
        on_disk: Option<&Memory>,
    ) -> Result<Past, Error> {
        let mut files: Vec<File> = Vec::new();
        let mut statuses = Vec::new();
        let mut own_commit = None;
        let mut code_commit = None;
        for holder in holders {
            let Some(commit) = commit_of(holder)? else { continue };
            let mut objects = holder.git().objects();
            for (prefix, dir) in holder.mounts() {
                files.extend(objects.files(&commit.id, dir, prefix, &self.layout, on_disk)?);
            }
            for location in self.status_locations() {
                if location.in_memory().is_none()
                    && let Some(path) = holder.path_of(&location)
                    && let Some(bytes) = objects.file(&commit.id, &path)?
                    && let Ok(text) = Text::decode(bytes)
                {
                    statuses.push((location, text));
                }
            }
            if holder.holding() == Holding::Code {
                code_commit = Some(commit.id.clone());
            }
            if own_commit.is_none() && holder.dir_of("").is_some() {
                own_commit = Some(commit);
            }
        }
        let date = own_commit.as_ref().map(|commit| commit.date);
        let memory = Memory::new(self.layout.clone(), files);
        Ok(Past { memory, statuses, commit: own_commit, code_commit, date })
    }
}

fn head_of(holder: &Holder) -> Result<Option<Commit>, Error> {
    Ok(holder.git().log(&["-n1", "--no-patch"], "HEAD", &[])?.pop())
}
