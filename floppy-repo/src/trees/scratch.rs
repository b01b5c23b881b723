//! An index of floppy's own, in a temporary folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use floppy_model::{RelPath, dir_and_parents, parent_dir};
use tempfile::TempDir;

use super::{Delta, Edits, TreeEntry};
use crate::files::private_temp_dir;
use crate::git::list_input;
use crate::{Error, Git, literal};

/// An index that no one else sees. Git reads and writes it in place of the work tree's own.
#[derive(Debug)]
pub(crate) struct Scratch {
    git: Git,
    dir: TempDir,
    /// The part of the tree that it stands for; all of it if this is empty.
    pathspecs: Vec<String>,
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
        let git = git.with("GIT_INDEX_FILE", dir.path().join("index"));
        Ok(Self { git, dir, pathspecs: Vec::new() })
    }

    /// An index with the files of a commit or a tree.
    pub(crate) fn at(git: &Git, tree: &str) -> Result<Self, Error> {
        let scratch = Self::empty(git)?;
        scratch.feed(&["read-tree", tree], &[])?;
        Ok(scratch)
    }

    /// An index in which to change a few `paths` of a commit or a tree, and to compare only those.
    ///
    /// Reading a large tree would take longer than all the rest, so it holds only those paths and the
    /// `.gitattributes` above them, which git falls back on where the work tree has none.
    pub(crate) fn for_paths(git: &Git, tree: &str, paths: &[&str]) -> Result<Self, Error> {
        const PATHS_MAX: usize = 50;
        if paths.len() > PATHS_MAX {
            return Self::at(git, tree);
        }
        let folders: BTreeSet<&str> =
            paths.iter().flat_map(|path| dir_and_parents(parent_dir(path))).collect();
        let mut pathspecs: Vec<String> = paths.iter().map(|path| literal(path)).collect();
        for folder in &folders {
            pathspecs
                .extend(RelPath::resolve(folder, ".gitattributes").map(|it| literal(it.as_str())));
            pathspecs.extend(RelPath::new(folder).map(|it| literal(it.as_str())));
        }
        let mut entries = git.tree_entries(tree, &pathspecs)?;
        // Where a file and a folder change places, more changes than the paths themselves.
        let changes_kind = |(path, entry): (&String, &TreeEntry)| {
            let path = path.as_str();
            if entry.is_folder() { paths.contains(&path) } else { folders.contains(path) }
        };
        let is_above_another = paths.iter().any(|path| folders.contains(path));
        if is_above_another || entries.iter().any(changes_kind) {
            return Self::at(git, tree);
        }
        entries.retain(|_, entry| !entry.is_folder());

        let mut scratch = Self::empty(git)?;
        scratch.edit(&entries.into_iter().map(|(path, entry)| (path, Some(entry))).collect())?;
        scratch.pathspecs = paths.iter().map(|path| literal(path)).collect();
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
        self.git.edit_index_with(&PLAIN_INDEX, edits)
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
        self.git.staged_deltas(from, &self.pathspecs)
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

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;

    use floppy_testing::Sandbox;

    use super::Scratch;
    use crate::Git;

    /// How many files change when `paths` are taken in. A whole index must give the same changes.
    #[track_caller]
    fn changes(sandbox: &Sandbox, paths: &[&str]) -> usize {
        let git = Git::at(&sandbox.dir);
        let deltas = |scratch: Scratch| {
            scratch.read_files(paths.iter().copied()).unwrap();
            scratch.deltas("HEAD").unwrap()
        };
        let partial = deltas(Scratch::for_paths(&git, "HEAD", paths).unwrap());
        assert_eq!(partial, deltas(Scratch::at(&git, "HEAD").unwrap()));
        partial.len()
    }

    fn committed(fixture: &str) -> Sandbox {
        let sandbox = Sandbox::new("floppy");
        sandbox.write_tree("", fixture).commit("Start");
        sandbox
    }

    #[test]
    fn an_index_of_some_paths_sees_their_changes_and_no_other() {
        let sandbox = committed("=== m/a*.md\n=== m/ab.md\n=== m/h/gone.md\n=== top\n");
        sandbox.write_tree("", "=== m/a*.md\nNew.\n=== m/ab.md\nLeft out.\n=== n/e/w.md\n");
        fs::remove_file(sandbox.dir.join("m/h/gone.md")).unwrap();
        assert_eq!(changes(&sandbox, &["m/a*.md", "m/h/gone.md", "n/e/w.md", "top"]), 3);
    }

    #[test]
    fn settings_of_the_real_index_neither_hide_an_edit_nor_leave_a_file() {
        let sandbox = committed("=== m/a.md\nOne.\n");
        for setting in ["core.ignoreStat", "core.splitIndex"] {
            sandbox.git(&["config", setting, "true"]);
        }
        sandbox.write("m/a.md", "One more.\n");
        let files_in_git_folder = || fs::read_dir(sandbox.dir.join(".git")).unwrap().count();
        let before = files_in_git_folder();
        assert_eq!(changes(&sandbox, &["m/a.md"]), 1);
        assert_eq!(files_in_git_folder(), before);
    }

    #[test]
    fn it_keeps_a_mode_and_follows_attributes_that_only_git_has() {
        let sandbox = committed("=== m/.gitattributes\n*.md text\n=== m/h/a.md\nOne.\n=== m/run\n");
        sandbox.git(&["config", "core.fileMode", "false"]);
        sandbox.git(&["update-index", "--chmod=+x", "m/run"]);
        sandbox.git(&["commit", "--quiet", "--message=Mode"]);
        fs::remove_file(sandbox.dir.join("m/.gitattributes")).unwrap();
        sandbox.write("m/h/a.md", "One.\r\n");
        assert_eq!(changes(&sandbox, &["m/h/a.md", "m/run"]), 0);
    }

    #[test]
    fn it_sees_what_goes_when_a_file_and_a_folder_change_places() {
        let sandbox = committed("=== file\n=== folder/a\n=== folder/b\n");
        fs::remove_file(sandbox.dir.join("file")).unwrap();
        fs::remove_dir_all(sandbox.dir.join("folder")).unwrap();
        sandbox.write_tree("", "=== file/a\n=== folder\n");
        assert_eq!(changes(&sandbox, &["file/a"]), 2);
        assert_eq!(changes(&sandbox, &["folder"]), 3);
    }
}
