//! The project's files as a commit has them, for the rules on cited code.

use std::sync::Arc;

use floppy_lint::{Code, Surroundings};
use floppy_model::RelPath;

use crate::trees::Edits;
use crate::trust::is_ignored;
use crate::{Git, Project};

/// The project's files at one commit, perhaps with staged changes on top.
#[derive(Clone, Debug)]
pub(super) struct CodeAt {
    project: Project,
    git: Git,
    commit: Option<String>,
    head: Option<String>,
    staged: Arc<Edits>,
}

impl CodeAt {
    /// `None` outside git. Before the first commit there is no `commit`.
    pub(super) fn new(project: &Project, commit: Option<String>) -> Option<Self> {
        let git = project.git().ok()?;
        let head = git.head().ok()?;
        Some(Self { project: project.clone(), git, commit, head, staged: Arc::default() })
    }

    pub(super) fn with_staged(&self, edits: Edits) -> Self {
        Self { staged: Arc::new(edits), ..self.clone() }
    }

    /// `around`, with these files as the code.
    pub(super) fn as_code(&self, around: Surroundings) -> Surroundings {
        let code = self.clone();
        around.with_code(move |path| code.read(path))
    }

    /// `around`, with these files as the code before a change.
    pub(super) fn as_earlier_code(&self, around: Surroundings) -> Surroundings {
        let code = self.clone();
        around.with_earlier_code(move |path| {
            let root = code.project.root();
            // A finding in the change quotes its line, and a file that git ignores now is the user's own.
            if is_ignored(root, &root.join(path.as_str())) {
                Code::Unknown
            } else {
                code.read(path)
            }
        })
    }

    fn read(&self, path: &RelPath) -> Code {
        let mut objects = self.git.objects();
        if let Some(entry) = self.staged.get(path.as_str()) {
            let blob = entry.as_ref().map(|entry| objects.blob(&entry.id));
            return blob.map_or(Code::Gone, |blob| blob.map_or(Code::Unknown, Code::Content));
        }
        let mut file_at = |commit: &Option<String>| match commit {
            Some(commit) => objects.file(commit, path.as_str()),
            None => Ok(None),
        };
        match (file_at(&self.commit), file_at(&self.head)) {
            (Ok(Some(content)), _) => Code::Content(content),
            // A file that git does not hold is the same before and after any change.
            (Ok(None), Ok(None)) => self.project.code(path),
            (Ok(None), Ok(Some(_))) => Code::Gone,
            _ => Code::Unknown,
        }
    }
}
