//! A memory of which a sparse checkout leaves some files out.

use std::path::Path;

use floppy_model::{RelPath, Role};

use crate::files::is_hidden;
use crate::{Error, Project, Site};

impl Site {
    /// The files of the memory folder that are not checked out, with their bytes. An asset has none.
    pub(crate) fn left_out_files(&self) -> Result<Vec<(RelPath, Vec<u8>)>, Error> {
        let project = Project::around(&self.dir);
        if !project.may_be_sparse() {
            return Ok(Vec::new());
        }
        let dir = RelPath::below(project.root(), &self.dir)
            .map(|dir| dir.to_string())
            .unwrap_or_default();
        let mut files = Vec::new();
        for (path, id) in project.left_out(&[&dir])? {
            let inside =
                RelPath::new(&path).ok().and_then(|path| RelPath::new(path.inside(&dir)?).ok());
            files.extend(inside.filter(|path| !is_hidden(path)).map(|path| (path, id)));
        }
        let texts = files.iter().filter(|(path, _)| self.layout.role(path) != Role::Asset);
        let blobs = project.git()?.read_texts(&texts.map(|(_, id)| id.as_str()).collect())?;
        Ok(files
            .into_iter()
            .map(|(path, id)| (path, blobs.get(&id).cloned().unwrap_or_default()))
            .collect())
    }

    /// Refuses a write to a file that is not checked out. A new file in its place would replace it in git.
    pub(crate) fn require_checked_out<'p>(
        &self,
        targets: impl Iterator<Item = &'p Path>,
    ) -> Result<(), Error> {
        let missing: Vec<&Path> = targets.filter(|path| path.symlink_metadata().is_err()).collect();
        let mut projects = vec![self.project.clone(), Project::around(&self.dir)];
        projects.dedup();
        for project in projects.iter().filter(|project| project.git_dir().is_some()) {
            let paths: Vec<RelPath> =
                missing.iter().filter_map(|path| RelPath::below(project.root(), path)).collect();
            let left_out =
                match project.left_out(&paths.iter().map(RelPath::as_str).collect::<Vec<_>>()) {
                    Ok(left_out) => left_out,
                    Err(error) if project.may_be_sparse() => return Err(error),
                    // Notes can be written without git, where nothing suggests that files are left out.
                    Err(_) => continue,
                };
            if let Some(path) = left_out.keys().next() {
                return Err(Error::NotCheckedOut(project.root().join(path)));
            }
        }
        Ok(())
    }
}
