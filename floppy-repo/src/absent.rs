//! Files that git tracks and a sparse checkout leaves out. They are absent from disk, but they exist.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{RelPath, Text, Unreadable};

use crate::error::At;
use crate::files::text_at;
use crate::git::text_of;
use crate::trees::{Edits, Scratch, TreeEntry};
use crate::{Error, Git, Project, literal};

impl Project {
    /// Whether it may be a sparse checkout. This starts no process.
    pub(crate) fn may_be_sparse(&self) -> bool {
        self.git_dir().is_some_and(|dir| dir.join("info/sparse-checkout").exists())
    }

    /// Whether a file or a folder is in the repository, and is only left out of this checkout.
    ///
    /// If git cannot tell, it may be.
    pub fn leaves_out(&self, path: &RelPath) -> bool {
        self.may_be_sparse() && !self.left_out(&[path.as_str()]).is_ok_and(|files| files.is_empty())
    }

    /// The blob of each file at or below these paths that is not checked out.
    pub(crate) fn left_out(&self, paths: &[&str]) -> Result<BTreeMap<String, String>, Error> {
        const PATHS_AT_ONCE: usize = 100;
        let mut files = BTreeMap::new();
        for some in paths.chunks(PATHS_AT_ONCE) {
            let pathspecs: Vec<String> = some.iter().map(|path| literal(path)).collect();
            files.extend(self.git()?.skipped_entries(&pathspecs)?);
        }
        files.retain(|path, _| self.root().join(path).symlink_metadata().is_err());
        Ok(files)
    }
}

impl Git {
    /// The paths that the index tells git not to look for on disk.
    pub(crate) fn skipped_paths(&self) -> Result<BTreeSet<String>, Error> {
        Ok(self.skipped_entries(&[])?.into_keys().collect())
    }

    fn skipped_entries(&self, pathspecs: &[String]) -> Result<BTreeMap<String, String>, Error> {
        let mut command = vec!["ls-files", "-t", "--stage", "-z", "--"];
        command.extend(pathspecs.iter().map(String::as_str));
        // Each record is `TAG MODE ID STAGE`, a tab and the path.
        let entry = |record: &str| {
            let (fields, path) = record.strip_prefix("S ")?.split_once('\t')?;
            Some((path.to_owned(), fields.split(' ').nth(1)?.to_owned()))
        };
        Ok(text_of(&self.feed(&command, &[])?).split_terminator('\0').filter_map(entry).collect())
    }

    /// Which of these new paths a sparse checkout would leave out.
    pub(crate) fn outside_sparse_checkout<'a>(
        &self,
        paths: impl Iterator<Item = &'a str>,
    ) -> Result<BTreeSet<String>, Error> {
        if !self.is_on("core.sparseCheckout")? {
            return Ok(BTreeSet::new());
        }
        // Only git knows its patterns, so it checks empty files of these names out somewhere else.
        let empty = TreeEntry { mode: "100644".to_owned(), id: self.store_blob(&[])? };
        let entries: Edits = paths.map(|path| (path.to_owned(), Some(empty.clone()))).collect();
        let names = Scratch::empty(self)?;
        names.edit(&entries)?;
        let trial = Scratch::empty(self)?;
        let work_tree = trial.dir().join("files");
        fs::create_dir(&work_tree).at("create", &work_tree)?;
        let git_dir = self.run(&["rev-parse", "--absolute-git-dir"])?;
        let git = trial.git().with("GIT_DIR", git_dir).with("GIT_WORK_TREE", &work_tree);
        git.run(&["read-tree", "-m", "-u", &names.write_tree()?])?;
        Ok(entries.into_keys().filter(|path| !work_tree.join(path).exists()).collect())
    }
}

/// The text of the file at the real `path`, from disk or else from git if it is not checked out.
pub(crate) fn tracked_text_at(path: &Path) -> Option<Result<Text, Unreadable>> {
    if let Some(text) = text_at(path) {
        return Some(text);
    }
    let project = Project::around(path);
    let inside = RelPath::below(project.root(), path).filter(|_| project.may_be_sparse())?;
    let read = || match project.left_out(&[inside.as_str()])?.get(inside.as_str()) {
        Some(id) => project.git()?.read_blob(id).map(Some),
        None => Ok(None),
    };
    match read() {
        Ok(bytes) => bytes.map(Text::decode),
        Err(error) => Some(Err(Unreadable::Access(error.to_string()))),
    }
}

/// As [`tracked_text_at`], with a file that cannot be read as an error.
pub(crate) fn read_tracked_text(path: PathBuf) -> Result<Option<Text>, Error> {
    tracked_text_at(&path).transpose().map_err(|reason| Error::Unreadable { path, reason })
}
