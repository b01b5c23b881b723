//! Which repository holds which part of a memory.

use std::path::Path;

use floppy_model::{Location, RelPath};
use serde::Serialize;

use crate::files::real_path;
use crate::{Git, Project, Side, Site};

/// What a repository is to the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Holding {
    /// It holds the shared notes, apart from the code. It may be the private store too.
    Store,
    /// It holds only private notes.
    PrivateStore,
    /// It is the project's own.
    Code,
}

impl Holding {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Store => "the store",
            Self::PrivateStore => "the private store",
            Self::Code => "this repository",
        }
    }
}

/// A repository with some of a memory's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    holding: Holding,
    pub(crate) project: Project,
    git: Git,
    /// Each folder of the memory that starts here, and its path in the repository.
    mounts: Vec<(String, String)>,
    is_borrowed: bool,
}

impl Holder {
    /// What it is to the project.
    pub fn holding(&self) -> Holding {
        self.holding
    }

    /// The git program, run in it.
    pub fn git(&self) -> &Git {
        &self.git
    }

    /// Whether it is another project's store, which holds only the person's common-private notes for this one.
    pub fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    /// The git folder of its work tree. Only a repository is ever a holder.
    pub(crate) fn git_dir(&self) -> &Path {
        self.project.git_dir().unwrap_or(self.project.root())
    }

    /// The path in it of the memory's folder `scope`, if that starts here. `""` is the whole memory.
    pub fn dir_of(&self, scope: &str) -> Option<&str> {
        self.mounts().find(|(prefix, _)| *prefix == scope).map(|(_, dir)| dir)
    }

    /// Each folder of the memory that starts here, and its path in the repository.
    pub fn mounts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mounts.iter().map(|(prefix, dir)| (prefix.as_str(), dir.as_str()))
    }

    /// What a path in the repository is to the memory.
    pub fn location_of(&self, path: &RelPath) -> Location {
        let mounted = self
            .mounts
            .iter()
            .rev()
            .find_map(|(prefix, dir)| RelPath::resolve(prefix, path.inside(dir)?));
        match mounted {
            Some(path) => Location::Memory(path),
            None if self.holding == Holding::Code => Location::Project(path.clone()),
            None => Location::Outside(self.git.root().join(path.as_str())),
        }
    }

    /// The path in the repository that a location would have.
    pub fn path_of(&self, location: &Location) -> Option<String> {
        match location {
            Location::Memory(path) => self
                .mounts
                .iter()
                .rev()
                .find_map(|(prefix, dir)| RelPath::resolve(dir, path.inside(prefix)?)),
            Location::Project(path) => Some(path.clone()).filter(|_| self.holding == Holding::Code),
            Location::Outside(path) => RelPath::below(self.git.root(), path),
            _ => None,
        }
        .map(|path| path.to_string())
    }
}

impl Site {
    /// The repositories that hold the memory and the project, in the order that they are committed.
    ///
    /// A private or common scope is held only by the store that the config names for it, or that
    /// the person has moved their common-private notes to.
    pub fn holders(&self) -> Vec<Holder> {
        let mut holders: Vec<Holder> = Vec::new();
        let mut hold = |holding: Holding, dir: &Path, prefix: Option<&str>| {
            let project = Project::around(dir);
            let Ok(git) = project.git() else { return };
            let inside =
                RelPath::below(project.root(), dir).map(|dir| dir.to_string()).unwrap_or_default();
            let mounts = Vec::from_iter(prefix.map(|prefix| (prefix.to_owned(), inside)));
            let holding = if project == self.project { Holding::Code } else { holding };
            match holders.iter_mut().find(|known| known.project == project) {
                Some(known) => known.mounts.extend(mounts),
                None => holders.push(Holder { holding, project, git, mounts, is_borrowed: false }),
            }
        };
        hold(Holding::Store, &self.dir, Some(""));
        let private = self.config().private_dir();
        let scopes = [
            ("common/shared".to_owned(), Side::Public, Holding::Store),
            (private.to_owned(), Side::Private, Holding::PrivateStore),
            (self.common_private(), Side::Private, Holding::PrivateStore),
        ];
        for (scope, side, holding) in scopes {
            let (Ok(Some(store)), Ok(path)) = (self.store_in_use(side), RelPath::new(&scope))
            else {
                continue;
            };
            let real = real_path(&self.path_of(&Location::Memory(path)));
            if real.starts_with(store.clone_dir().join(side.name()))
                && store.clone_dir().join(".git").exists()
            {
                hold(holding, &real, Some(&scope));
            }
        }
        if let Some(home) = self.common_home_in_store() {
            hold(Holding::PrivateStore, home, Some(&self.common_private()));
        }
        if !self.layout.is_plain() {
            hold(Holding::Code, self.project.root(), None);
        }
        if self.common_home_in_store().is_some() {
            let common = self.common_private();
            for holder in holders.iter_mut().filter(|it| it.holding == Holding::PrivateStore) {
                holder.is_borrowed = holder.mounts.iter().all(|(scope, _)| *scope == common);
            }
        }
        holders.sort_by_key(Holder::holding);
        holders
    }
}
