//! Where a cited file went.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use floppy_model::{Citation, Drift, RelPath};

use crate::{Git, Project};

/// The renames of a project's files. Git is asked once for each file, and only for one that is gone.
#[derive(Debug)]
pub(crate) struct Renames {
    project: Project,
    known: Mutex<Known>,
    deadline: OnceLock<Instant>,
}

#[derive(Debug, Default)]
struct Known {
    new_paths: BTreeMap<RelPath, Option<RelPath>>,
    uncommitted: OnceCell<Uncommitted>,
}

#[derive(Debug)]
struct Uncommitted {
    /// The new path for each old one that was staged as a rename.
    staged: BTreeMap<String, String>,
    untracked: Vec<RelPath>,
}

impl Renames {
    pub(crate) fn of(project: &Project) -> Arc<Self> {
        Arc::new(Self {
            project: project.clone(),
            known: Mutex::default(),
            deadline: OnceLock::new(),
        })
    }

    /// Git is not asked after `deadline`.
    pub(crate) fn stop_at(&self, deadline: Instant) {
        self.deadline.get_or_init(|| deadline);
    }

    /// The file that `gone` has become through any number of renames, committed or not.
    pub(crate) fn new_path(&self, gone: &RelPath) -> Option<RelPath> {
        const RENAMES_MAX: usize = 20;
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let Known { new_paths, uncommitted } = &mut *known;
        let follow = || {
            let mut path = gone.clone();
            for _ in 0..RENAMES_MAX {
                path = self.next_path(&path, uncommitted)?;
                if self.project.has(&path) {
                    return Some(path);
                }
            }
            None
        };
        new_paths.entry(gone.clone()).or_insert_with(follow).clone()
    }

    /// Forgets what git has said, since files may have moved.
    pub(crate) fn forget(&self) {
        *self.known.lock().unwrap_or_else(PoisonError::into_inner) = Known::default();
    }

    fn next_path(&self, gone: &RelPath, uncommitted: &OnceCell<Uncommitted>) -> Option<RelPath> {
        let left = match self.deadline.get() {
            Some(deadline) => Some(deadline.checked_duration_since(Instant::now())?),
            None => None,
        };
        let git = self.project.git().ok()?.within(left);
        let uncommitted = uncommitted.get_or_init(|| Uncommitted::of(&git));
        if let Some(path) = uncommitted.staged.get(gone.as_str()) {
            return RelPath::new(path).ok();
        }
        let head = git.head().ok()??;
        match git.objects().file(&head, gone.as_str()).ok()? {
            Some(content) => self.untracked_copy(&uncommitted.untracked, gone, &content),
            None => RelPath::new(&git.last_rename_of(gone.as_str())?).ok(),
        }
    }

    /// Git knows nothing of a file that was moved without it, so only the same content can tell.
    fn untracked_copy(&self, untracked: &[RelPath], gone: &RelPath, old: &[u8]) -> Option<RelPath> {
        let whole = Citation::new(gone.clone(), None).pinned(old).ok()?;
        let crlf_size = old.len() + memchr::memchr_iter(b'\n', old).count();
        let is_copy = |path: &&RelPath| {
            let size = self.project.root().join(path.as_str()).metadata().map(|it| it.len());
            size.is_ok_and(|size| [old.len(), crlf_size].contains(&(size as usize)))
                && self.project.code(path).drift(&whole) == Some(Drift::Same)
        };
        untracked.iter().find(is_copy).cloned()
    }
}

impl Uncommitted {
    fn of(git: &Git) -> Self {
        let renames = [
            "diff-index",
            "--cached",
            "-M",
            "--diff-filter=R",
            "--name-status",
            "-z",
            "HEAD",
            "--",
        ];
        let renames = git.run(&renames).unwrap_or_default();
        let fields: Vec<&str> = renames.split_terminator('\0').collect();
        let (records, _) = fields.as_chunks();
        let staged = records.iter().map(|[_, from, to]| ((*from).to_owned(), (*to).to_owned()));
        let others = git.run(&["ls-files", "--others", "--exclude-standard", "-z"]);
        let others = others.unwrap_or_default();
        let untracked = others.split_terminator('\0').filter_map(|path| RelPath::new(path).ok());
        Self { staged: staged.collect(), untracked: untracked.collect() }
    }
}
