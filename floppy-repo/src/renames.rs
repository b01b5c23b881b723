//! Where a cited file went.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use floppy_model::{Citation, Drift, RelPath};

use crate::{Git, Project, literal};

/// The new path for each old one.
type Moves = BTreeMap<String, String>;

/// The renames of a project's files. Git is asked once for each file, and only for one that is gone.
#[derive(Debug)]
pub(crate) struct Renames {
    project: Project,
    known: Mutex<Known>,
    deadline: OnceLock<Instant>,
}

/// What git has said so far.
#[derive(Debug, Default)]
struct Known {
    new_paths: BTreeMap<RelPath, Option<RelPath>>,
    by_commit: BTreeMap<String, Moves>,
    staged: Option<Moves>,
    untracked: Option<Vec<RelPath>>,
    head: Option<String>,
}

impl Renames {
    pub(crate) fn of(project: &Project) -> Arc<Self> {
        let project = project.clone();
        Arc::new(Self { project, known: Mutex::default(), deadline: OnceLock::new() })
    }

    /// Git is not asked after `deadline`.
    pub(crate) fn stop_at(&self, deadline: Instant) {
        self.deadline.get_or_init(|| deadline);
    }

    /// Forgets what git has said, since files may have moved.
    pub(crate) fn forget(&self) {
        *self.known.lock().unwrap_or_else(PoisonError::into_inner) = Known::default();
    }

    /// The file that `gone` has become through any number of renames, committed or not.
    pub(crate) fn new_path(&self, gone: &RelPath) -> Option<RelPath> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = known.new_paths.get(gone) {
            return path.clone();
        }
        let path = self.follow(gone, &mut known);
        known.new_paths.insert(gone.clone(), path.clone());
        path
    }

    fn follow(&self, gone: &RelPath, known: &mut Known) -> Option<RelPath> {
        const RENAMES_MAX: usize = 20;
        let mut path = gone.clone();
        for _ in 0..RENAMES_MAX {
            path = self.next_path(&path, known)?;
            if self.project.has(&path) {
                return Some(path);
            }
        }
        None
    }

    fn next_path(&self, gone: &RelPath, known: &mut Known) -> Option<RelPath> {
        let time_left = match self.deadline.get() {
            Some(deadline) => Some(deadline.checked_duration_since(Instant::now())?),
            None => None,
        };
        let git = self.project.git().ok()?.within(time_left);
        if known.head.is_none() {
            known.head = git.head().ok()?;
        }
        let head = known.head.as_deref()?;
        if let Some(content) = git.objects().file(head, gone.as_str()).ok()? {
            let staged = known.staged.get_or_insert_with(|| staged_moves(&git, head));
            if let Some(path) = staged.get(gone.as_str()) {
                return RelPath::new(path).ok();
            }
            let untracked = known.untracked.get_or_insert_with(|| untracked(&git));
            return self.copy_among(untracked, gone, &content);
        }
        let options = ["-n1", "--diff-filter=D"];
        let commit = git.log(&options, head, &[literal(gone.as_str())]).ok()?.pop()?.id;
        let moves = known.by_commit.entry(commit).or_insert_with_key(|commit| {
            git.renames(commit).filter_map(|change| Some((change.from?, change.path))).collect()
        });
        RelPath::new(moves.get(gone.as_str())?).ok()
    }

    /// Git knows nothing of a file that was moved without it, so only the same content can tell.
    fn copy_among(&self, untracked: &[RelPath], gone: &RelPath, old: &[u8]) -> Option<RelPath> {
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

/// The renames from `head` to git's index.
fn staged_moves(git: &Git, head: &str) -> Moves {
    let command = ["diff-index", "--cached", "--find-renames", "--diff-filter=R"];
    let options = ["--name-status", "-z", head, "--"];
    let printed = git.run(&[command, options].concat()).unwrap_or_default();
    let fields: Vec<&str> = printed.split_terminator('\0').collect();
    let (records, _) = fields.as_chunks();
    records.iter().map(|[_, from, to]| ((*from).to_owned(), (*to).to_owned())).collect()
}

fn untracked(git: &Git) -> Vec<RelPath> {
    let listed = git.run(&["ls-files", "--others", "--exclude-standard", "-z"]).unwrap_or_default();
    listed.split_terminator('\0').filter_map(|path| RelPath::new(path).ok()).collect()
}
