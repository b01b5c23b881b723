//! The status file that each branch has to itself.

use floppy_model::{Location, RelPath};

use super::Branches;
use crate::files::files_below;
use crate::{Error, Site};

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
        let location = Location::Project(path);
        (!self.layout.is_plain() && self.reach(&location).is_ok()).then_some(location)
    }

    /// That of the branch which is checked out.
    pub fn own_branch_status(&self) -> Option<Location> {
        self.branch_status(&self.project.current_branch()?)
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

    fn finished_status(
        &self,
        branches: &Branches,
        branch: String,
    ) -> Result<Option<FinishedStatus>, Error> {
        let Some(location) = self.branch_status(&branch) else { return Ok(None) };
        let mut objects = self.project.git()?.objects();
        let mut in_default = Vec::new();
        for tip in branches.tips_of(branches.default_branch()) {
            in_default.extend(objects.file(&tip.commit, &location.to_string())?);
        }
        if !in_default.is_empty() && !branches.is_on_default() {
            return Ok(None);
        }
        let is_merged = match branches.tips_of(Some(&branch)).next() {
            // A squash or a rebase leaves no ancestry to go by, but any merge brings the file.
            Some(tip) => match objects.file(&tip.commit, &location.to_string())? {
                Some(own) if in_default.contains(&own) => true,
                _ => return Ok(None),
            },
            None if branches.current() == Some(&branch) => return Ok(None),
            None => !in_default.is_empty(),
        };
        Ok(Some(FinishedStatus { branch, location, is_merged }))
    }

    fn branches_with_status(&self) -> Vec<String> {
        let dir = self.project.root().join(DIR);
        if self.layout.is_plain() || !dir.is_dir() {
            return Vec::new();
        }
        let Ok(dir) = self.reach(&Location::Project(RelPath::fixed(DIR))) else {
            return Vec::new();
        };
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
