//! The history of a cited file: the version that was cited, and the commits that changed it.

use std::time::Duration;

use floppy_model::{Citation, Date, Drift, Followed, RelPath};

use crate::{Commit, Objects, Project, literal};

/// A diff that takes longer than this gives a rougher answer.
const DIFF_TIME_MAX: Duration = Duration::from_secs(2);

/// The commits to one cited file, and the last version of it that has the cited code.
pub(super) struct Versions<'a> {
    citation: &'a Citation,
    objects: Objects,
    /// Newest first. If git has the cited version, only those after it.
    commits: Vec<Commit>,
    cited: Option<Vec<u8>>,
}

impl<'a> Versions<'a> {
    /// `path` is the one that the cited file has now.
    pub(super) fn of(project: &Project, citation: &'a Citation, path: &RelPath) -> Option<Self> {
        let git = project.git().ok()?;
        let log = |options: &[&str], path: &RelPath| {
            let options = [&["-n500", "--topo-order"], options].concat();
            git.log(&options, "HEAD", &[literal(path.as_str())]).ok()
        };
        let is_renamed = path != citation.path();
        let mut commits = if is_renamed { log(&["--follow", "-M"], path)? } else { Vec::new() };
        // A rename may not be committed yet.
        if commits.is_empty() {
            commits = log(&[], citation.path())?;
        }
        let mut versions = Self { citation, objects: git.objects(), commits, cited: None };
        versions.find_cited();
        Some(versions)
    }

    fn find_cited(&mut self) {
        let has_code = |content: &Vec<u8>| {
            matches!(self.citation.drift(Some(content)), Drift::Same | Drift::Moved(_))
        };
        for (position, commit) in self.commits.iter().enumerate() {
            let (before, after) = self.sides(commit);
            let found = match (before.filter(has_code), after.filter(has_code)) {
                (_, Some(content)) => (position, content),
                (Some(content), None) => (position + 1, content),
                (None, None) => continue,
            };
            self.commits.truncate(found.0);
            self.cited = Some(found.1);
            return;
        }
    }

    /// The file before and after a commit.
    fn sides(&self, commit: &Commit) -> (Option<Vec<u8>>, Option<Vec<u8>>) {
        let Some(change) = commit.changes.first() else { return (None, None) };
        let read = |blob: &Option<String>| self.objects.blob(blob.as_ref()?).ok();
        (read(&change.before), read(&change.after))
    }

    /// What has become of the cited code in `content`, if git has the version that was cited.
    pub(super) fn follow(&self, content: &[u8]) -> Option<Followed> {
        self.citation.follow(self.cited.as_ref()?, content, DIFF_TIME_MAX)
    }

    /// The commits that changed the cited lines. If those cannot be followed, all since `as_of`.
    pub(super) fn commits_since_cited(&self, as_of: Option<Date>) -> Vec<Commit> {
        let is_wanted = |commit: &&Commit| {
            if self.cited.is_none() {
                return as_of.is_some_and(|day| commit.date >= day) && !commit.changes.is_empty();
            }
            let (before, after) = self.sides(commit);
            before.map(|it| self.lines_in(&it)) != after.map(|it| self.lines_in(&it))
        };
        self.commits.iter().filter(is_wanted).cloned().collect()
    }

    /// The lines of `content` that stand in the place of the cited ones.
    fn lines_in(&self, content: &[u8]) -> Vec<Vec<u8>> {
        let range = self.follow(content).and_then(|followed| followed.lines);
        let numbered = content.split(|byte| *byte == b'\n').zip(1..);
        let lines =
            numbered.filter(|(_, number)| range.as_ref().is_none_or(|it| it.contains(number)));
        lines.map(|(line, _)| line.trim_ascii().to_vec()).collect()
    }
}
