//! The work tree around a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::real_path;
use crate::{Error, Git};

/// A git work tree, or a bare folder where there is none. All its paths are canonical.
///
/// It is found without starting git, since hooks do this on every prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    root: PathBuf,
    git_dirs: Option<(PathBuf, PathBuf)>,
}

impl Project {
    /// The work tree that holds `dir`, or else `dir` itself.
    pub fn around(dir: &Path) -> Self {
        let dir = real_path(dir);
        let found = dir.ancestors().find_map(|root| Some((root.to_owned(), git_dirs(root)?)));
        found.map_or(Self { root: dir, git_dirs: None }, |(root, dirs)| Self {
            root,
            git_dirs: Some(dirs),
        })
    }

    /// The top of the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// This work tree's own git folder.
    pub(crate) fn git_dir(&self) -> Option<&Path> {
        self.git_dirs.as_ref().map(|(own, _)| own.as_path())
    }

    /// The git folder that all the repository's work trees share.
    pub(crate) fn common_dir(&self) -> Option<&Path> {
        self.git_dirs.as_ref().map(|(_, common)| common.as_path())
    }

    /// The top of the main work tree, which is this one unless it is linked.
    pub fn main_root(&self) -> &Path {
        let common = self
            .common_dir()
            .filter(|common| Some(*common) != self.git_dir() && common.ends_with(".git"));
        common.and_then(Path::parent).unwrap_or(&self.root)
    }

    /// The git program, run in this work tree.
    pub fn git(&self) -> Result<Git, Error> {
        self.git_dir()
            .map(|_| Git::at(&self.root))
            .ok_or_else(|| Error::NotARepository(self.root.clone()))
    }
}

fn git_dirs(root: &Path) -> Option<(PathBuf, PathBuf)> {
    let dot_git = root.join(".git");
    let own = if dot_git.is_file() {
        real_path(&root.join(fs::read_to_string(&dot_git).ok()?.strip_prefix("gitdir:")?.trim()))
    } else {
        dot_git
    };
    if !own.join("HEAD").exists() {
        return None;
    }
    let common = fs::read_to_string(own.join("commondir"))
        .map_or(own.clone(), |dir| real_path(&own.join(dir.trim())));
    Some((own, common))
}
