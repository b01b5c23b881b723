//! The status file that each branch has to itself.

use floppy_model::{Location, RelPath, Text};

use super::Branches;
use crate::files::{files_below, real_path};
use crate::{Error, Objects, Site};

const DIR: &str = ".floppy/branches";

/// Git allows these in a branch's name, and Windows could not check out a file that has them.
const ESCAPES: [(&str, &str); 5] =
    [("%", "%25"), ("\"", "%22"), ("<", "%3C"), (">", "%3E"), ("|", "%7C")];

/// The status file of a branch that is merged or gone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FinishedStatus {
    /// The branch.
    pub branch: String,
    /// The file.
    pub location: Location,
    /// Whether the default branch has the file as the branch left it. If not, the branch is gone.
    pub is_merged: bool,
}

impl Site {
    /// Where a branch's status file is or would be. `None` in a plain folder, or if it is not trusted.
    pub fn branch_status(&self, branch: &str) -> Option<Location> {
        let name =
            ESCAPES.iter().fold(branch.to_owned(), |name, (raw, code)| name.replace(raw, code));
        let path = RelPath::new(&format!("{DIR}/{name}.md")).ok()?;
        path.inside(DIR)?;
        self.allows_in_floppy_dir(&path).then_some(Location::Project(path))
    }

    /// That of the branch which is checked out. A branch that was renamed keeps the file that it had.
    pub fn own_branch_status(&self) -> Option<Location> {
        let branch = self.project.current_branch()?;
        let own = self.branch_status(&branch)?;
        if self.path_of(&own).exists() || !self.project.root().join(DIR).is_dir() {
            return Some(own);
        }
        let former = self.project.former_names(&branch).into_iter();
        let mut files = former.filter_map(|name| self.branch_status(&name));
        Some(files.find(|file| self.path_of(file).exists()).unwrap_or(own))
    }

    /// Any file here may be cleared, so a link needs trust even if it stays in the repository.
    fn allows_in_floppy_dir(&self, path: &RelPath) -> bool {
        if self.layout.is_plain() {
            return false;
        }
        let Ok(real) = self.reach(&Location::Project(path.clone())) else { return false };
        let floppy_dir = real_path(&self.project.root().join(".floppy"));
        let is_direct = path.inside(".floppy").is_some_and(|rest| floppy_dir.join(rest) == real);
        is_direct || self.trust.allows_claimed(&real)
    }

    /// The status files that can be cleared here.
    ///
    /// A file of the default branch is cleared only there. Git may take its removal and another
    /// branch's new file for a rename, and two such branches would conflict.
    pub fn finished_statuses(&self) -> Result<Vec<FinishedStatus>, Error> {
        let mut finished = Vec::new();
        let with_status = self.branches_with_status();
        if with_status.is_empty() {
            return Ok(finished);
        }
        let branches = self.branches()?;
        for branch in with_status {
            finished.extend(self.finished_status(&branches, branch)?);
        }
        Ok(finished)
    }

    /// Whether the default branch has this branch's status as it is here. The branch is then merged,
    /// or has the name of an earlier one.
    pub fn is_own_status_merged(&self) -> Result<bool, Error> {
        let Some(location) = self.own_branch_status() else { return Ok(false) };
        let Some(text) = self.read(&location)? else { return Ok(false) };
        let branches = self.branches()?;
        let versions =
            branches.versions_on_default(&mut self.project.git()?.objects(), &location)?;
        let is_same = |bytes| {
            Text::decode(bytes).is_ok_and(|it| it.as_str().lines().eq(text.as_str().lines()))
        };
        Ok(versions.into_iter().any(is_same))
    }

    fn finished_status(
        &self,
        branches: &Branches,
        branch: String,
    ) -> Result<Option<FinishedStatus>, Error> {
        let Some(location) = self.branch_status(&branch) else { return Ok(None) };
        let mut objects = self.project.git()?.objects();
        let in_default = branches.versions_on_default(&mut objects, &location)?;
        if !in_default.is_empty() && !branches.is_on_default() {
            return Ok(None);
        }
        let is_merged = match branches.tips_of(Some(&branch)).next() {
            // A squash or a rebase leaves no ancestry to go by, but any merge brings the file.
            Some(tip) => match objects.file(&tip.commit, &location.to_string())? {
                Some(own) if in_default.contains(&own) => true,
                _ => return Ok(None),
            },
            None if self.own_branch_status().as_ref() == Some(&location) => return Ok(None),
            None => !in_default.is_empty(),
        };
        Ok(Some(FinishedStatus { branch, location, is_merged }))
    }

    pub(crate) fn branches_with_status(&self) -> Vec<String> {
        let dir = self.project.root().join(DIR);
        if !dir.is_dir() || !self.allows_in_floppy_dir(&RelPath::fixed(DIR)) {
            return Vec::new();
        }
        let mut branches = Vec::new();
        for path in files_below(&dir) {
            let Some(name) = path.as_str().strip_suffix(".md") else { continue };
            let escapes = ESCAPES.iter().rev();
            branches
                .push(escapes.fold(name.to_owned(), |name, (raw, code)| name.replace(code, raw)));
        }
        branches
    }
}

impl Branches {
    /// A file of the project as the default branch has it, here and on each remote.
    fn versions_on_default(
        &self,
        objects: &mut Objects,
        file: &Location,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let mut versions = Vec::new();
        for tip in self.tips_of(self.default_branch()) {
            versions.extend(objects.file(&tip.commit, &file.to_string())?);
        }
        Ok(versions)
    }
}
