//! An index of floppy's own, in a temporary folder.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Delta, Edits};
use crate::files::private_temp_dir;
use crate::git::list_input;
use crate::{Error, Git};

/// An index that no one else sees. Git reads and writes it in place of the work tree's own.
#[derive(Debug)]
pub(crate) struct Scratch {
    git: Git,
    dir: TempDir,
}

/// With these a scratch index leaves nothing in the git folder, and has every file whatever is checked out.
const PLAIN_INDEX: [&str; 8] = [
    "-c",
    "core.splitIndex=false",
    "-c",
    "core.fsmonitor=",
    "-c",
    "core.sparseCheckout=false",
    "-c",
    "core.ignoreStat=false",
];

impl Scratch {
    /// An index with nothing in it.
    pub(crate) fn empty(git: &Git) -> Result<Self, Error> {
        let dir = private_temp_dir()?;
        Ok(Self { git: git.with("GIT_INDEX_FILE", dir.path().join("index")), dir })
    }

    /// An index with the files of a commit or a tree.
    pub(crate) fn at(git: &Git, tree: &str) -> Result<Self, Error> {
        let scratch = Self::empty(git)?;
        scratch.feed(&["read-tree", tree], &[])?;
        Ok(scratch)
    }

    /// The git program, working on this index.
    pub(crate) fn git(&self) -> &Git {
        &self.git
    }

    /// A folder for files that go when the index does.
    pub(crate) fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub(crate) fn edit(&self, edits: &Edits) -> Result<(), Error> {
        self.git.edit_index(edits)
    }

    /// Takes in the work tree's files at these paths as they are now, ignored or not.
    pub(crate) fn read_files<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let command = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        self.feed(&command, &list_input(paths, 0))
    }

    /// Writes these entries as git would check them out, and gives the folder that they are in.
    ///
    /// With `attributes_of`, git 2.41 and later follow that commit's `.gitattributes` and not the work tree's.
    pub(crate) fn check_out<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a str>,
        attributes_of: Option<&str>,
    ) -> Result<PathBuf, Error> {
        let top = self.dir().join("files");
        let prefix = format!("--prefix={}/", top.display());
        let git = match attributes_of {
            Some(commit) => self.git.with("GIT_ATTR_SOURCE", commit),
            None => self.git.clone(),
        };
        let command = ["checkout-index", &prefix, "-z", "--stdin"];
        git.feed(&[&PLAIN_INDEX[..], &command].concat(), &list_input(paths, 0))?;
        Ok(top)
    }

    /// How it differs from a commit or a tree.
    pub(crate) fn deltas(&self, from: &str) -> Result<Vec<Delta>, Error> {
        self.git.staged_deltas(from)
    }

    /// Stores it as a tree, and gives the id.
    pub(crate) fn write_tree(&self) -> Result<String, Error> {
        // A partial clone lacks the blobs of files that it never needed.
        self.git.run(&[&PLAIN_INDEX[..], &["write-tree", "--missing-ok"]].concat())
    }

    fn feed(&self, arguments: &[&str], input: &[u8]) -> Result<(), Error> {
        self.git.feed(&[&PLAIN_INDEX, arguments].concat(), input).map(drop)
    }
}
