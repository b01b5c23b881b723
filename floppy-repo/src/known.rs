//! The memories that this person has used on this machine.
//!
//! Each has a small record in its own state folder, so no two processes write one file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::environment::key_of;
use crate::files::{self, read_if_there};
use crate::write::written_folders;
use crate::{Environment, Error, Origin, Project, Site};

const RECORD: &str = "place.json";

/// How a memory is found again.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    /// It is the memory of the first of these work trees that has one.
    Project(Vec<PathBuf>),
    /// It is a plain folder.
    Folder(PathBuf),
}

/// The memories that were used here.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct KnownMemories {
    /// Those that can be opened, each once, in the order of their folders.
    pub sites: Vec<Site>,
    /// Those that are still there and cannot be, each with its project or folder.
    pub failures: Vec<(PathBuf, Error)>,
}

impl Place {
    /// The main work tree comes first, since it outlasts the others.
    fn of_project(project: &Project) -> Self {
        let mut roots = vec![project.main_root().to_owned(), project.root().to_owned()];
        roots.dedup();
        Self::Project(roots)
    }

    /// A memory that has no record may have a journal, which names the files that were written.
    fn of_state(state: &Path) -> Option<Self> {
        if let Ok(Some(json)) = read_if_there(&state.join(RECORD)) {
            return serde_json::from_slice(&json).ok();
        }
        let folders = written_folders(state);
        let mut projects = folders.iter().map(|dir| Project::around(dir));
        if let Some(project) = projects.find(|project| project.root().join(".floppy").is_dir()) {
            return Some(Self::of_project(&project));
        }
        let is_own = |dir: &PathBuf| state.ends_with(key_of(dir));
        folders.into_iter().find(is_own).map(Self::Folder)
    }

    /// `None` if the memory is gone.
    fn open(&self, environment: &Environment) -> Option<Result<Site, (PathBuf, Error)>> {
        let dirs = match self {
            Self::Project(roots) => roots.as_slice(),
            Self::Folder(dir) => std::slice::from_ref(dir),
        };
        for dir in dirs {
            let Ok(inside) = environment.in_dir(dir) else { continue };
            let found = match self {
                Self::Project(_) => Site::find(&inside),
                Self::Folder(_) => Site::folder(&inside, dir),
            };
            match found {
                Err(Error::NoMemory(_) | Error::MissingMemory(_)) => {}
                found => return Some(found.map_err(|error| (dir.clone(), error))),
            }
        }
        None
    }
}

impl Site {
    /// Records that this memory is used here, for [`Site::all_known`].
    pub fn record_use(&self) -> Result<(), Error> {
        let place = match self.origin {
            Origin::Folder => Place::Folder(self.dir.clone()),
            Origin::Floppy | Origin::AutoMemory => Place::of_project(&self.project),
        };
        // JSON cannot hold a path that is not UTF-8.
        let Ok(json) = serde_json::to_vec(&place) else { return Ok(()) };
        let file = self.state_path().join(RECORD);
        if read_if_there(&file)?.as_ref() == Some(&json) {
            return Ok(());
        }
        files::replace(&file, &json)
    }

    /// Every memory that was used here and still exists. Each is opened with the trust that it has.
    pub fn all_known(environment: &Environment) -> KnownMemories {
        let mut known = KnownMemories::default();
        let states = environment.state_dir.join("memories").read_dir();
        for state in states.into_iter().flatten().flatten() {
            match Place::of_state(&state.path()).and_then(|place| place.open(environment)) {
                Some(Ok(site)) => known.sites.push(site),
                Some(Err(failure)) => known.failures.push(failure),
                None => {}
            }
        }
        // A floppy memory that was also named with `--dir` is read as what it is.
        known.sites.sort_by_key(|site| (site.dir.clone(), site.origin == Origin::Folder));
        known.sites.dedup_by(|a, b| a.dir == b.dir);
        known
    }
}
