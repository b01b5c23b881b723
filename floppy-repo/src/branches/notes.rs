//! The notes that only other branches and work trees have.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use floppy_model::{ChangeKind, File, Memory, Note, RelPath};

use super::Branches;
use crate::files::real_path;
use crate::{Error, Holder, Holding, Origin, Site, Watch, literal};

/// Where a note is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Whence {
    /// On the branch of this name, as in `topic` or `origin/topic`.
    Branch(String),
    /// In the work tree with this top, and on no branch yet.
    WorkTree(PathBuf),
}

impl fmt::Display for Whence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Branch(name) => f.write_str(name),
            Self::WorkTree(root) => root.display().fmt(f),
        }
    }
}

/// One version of a note that is somewhere else.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BranchNote {
    /// The note.
    pub note: Note,
    /// Each place that has it, the most recently changed first.
    pub whence: Vec<Whence>,
}

/// A commit to look in.
struct Source {
    whence: Whence,
    /// The name that a local branch shares with the remotes' copies of it.
    branch: Option<String>,
    commit: String,
}

/// The repository that holds the shared notes.
struct Shared<'a> {
    site: &'a Site,
    holder: Holder,
    branches: Branches,
}

impl Site {
    /// The notes that other branches and work trees have, and that `memory` neither has nor once had.
    pub fn notes_on_other_branches(&self, memory: &Memory) -> Result<Vec<BranchNote>, Error> {
        let shared = Shared::of(self)?;
        let own = memory.notes().filter(|note| !note.scope().is_common_private());
        let known: BTreeSet<&str> = own.map(Note::slug).collect();
        let work_trees = shared.other_work_trees()?;
        let mut sources = shared.sources(|_| true);
        for (root, detached) in &work_trees {
            let whence = Whence::WorkTree(root.clone());
            sources.extend(detached.clone().map(|commit| Source { whence, branch: None, commit }));
        }
        let head = Vec::from_iter(shared.holder.git().head()?);
        let mut notes = shared.notes_in(&sources, &|slug| known.contains(slug), &head)?;
        for (root, _) in work_trees {
            // A work tree may be on a commit with no memory, or on a disk that is not mounted.
            let Ok(other) = self.in_work_tree(&root) else { continue };
            for note in other.uncommitted_notes()? {
                if other.dir != self.dir && !known.contains(note.slug()) {
                    notes.push(BranchNote { note, whence: vec![Whence::WorkTree(root.clone())] });
                }
            }
        }
        Ok(notes)
    }

    /// The committed notes that the default branch has never had. `None` if that branch is not known.
    pub fn unmerged_notes(&self) -> Result<Option<Vec<BranchNote>>, Error> {
        let shared = Shared::of(self)?;
        let default = shared.branches.default_branch();
        let tips: Vec<String> =
            shared.branches.tips_of(default).map(|it| it.commit.clone()).collect();
        if tips.is_empty() {
            let has_others = !shared.branches.is_on_default() && !shared.branches.tips.is_empty();
            return Ok(if has_others { None } else { Some(Vec::new()) });
        }
        let objects = shared.holder.git().objects();
        let mut known = BTreeSet::new();
        for tip in &tips {
            let notes = objects.notes(tip, shared.dir(), &self.layout)?;
            known.extend(notes.iter().map(|(path, _)| path.stem().to_owned()));
        }
        let sources = shared.sources(|branch| Some(branch) != default);
        shared.notes_in(&sources, &|slug| known.contains(slug), &tips).map(Some)
    }

    /// The memory on a branch, at any other revision, or in another work tree of the repository.
    pub fn memory_at(&self, place: &str) -> Result<Memory, Error> {
        let root = real_path(&self.environment.cwd.join(place));
        let shared = Shared::of(self)?;
        let is_branch = shared.branches.tips.iter().any(|tip| tip.name == place);
        if !is_branch && shared.other_work_trees()?.iter().any(|(known, _)| *known == root) {
            return Ok(self.in_work_tree(&root)?.load());
        }
        // As for git, the name of a remote's branch is enough.
        let tip = shared.branches.tips.iter().find(|tip| tip.name == place);
        let tip = tip.or(shared.branches.tips_of(Some(place)).next());
        Ok(self.past(tip.map_or(place, |tip| &tip.commit))?.memory)
    }

    /// This memory as the work tree at `root` has it.
    fn in_work_tree(&self, root: &Path) -> Result<Self, Error> {
        let environment = self.environment.in_dir(root)?;
        if self.origin == Origin::Floppy {
            return Self::find(&environment);
        }
        let own_root = crate::Project::around(&self.dir).root().to_owned();
        Self::folder(&environment, &root.join(self.dir.strip_prefix(own_root).unwrap_or(&self.dir)))
    }

    pub(super) fn uncommitted_notes(&self) -> Result<Vec<Note>, Error> {
        let mut notes = Vec::new();
        for holder in self.holders().iter().filter(|holder| holder.dir_of("").is_some()) {
            for change in self.uncommitted(holder)? {
                if change.kind == ChangeKind::Create
                    && change.watch == Watch::Memory
                    && let Some(path) = change.location.in_memory()
                    && let Ok(Some(text)) = self.read(&change.location)
                {
                    notes.extend(self.shared_note(path, text.to_bytes()));
                }
            }
        }
        Ok(notes)
    }

    fn shared_note(&self, path: &RelPath, bytes: Vec<u8>) -> Option<Note> {
        let file = File::parse(&self.layout, path.clone(), Ok(bytes));
        file.note().filter(|note| note.scope().is_corpus()).cloned()
    }
}

impl<'a> Shared<'a> {
    fn of(site: &'a Site) -> Result<Self, Error> {
        let holder = site.holders().into_iter().find(|holder| holder.dir_of("").is_some());
        let holder = holder.ok_or_else(|| Error::NotARepository(site.dir.clone()))?;
        let branches = match holder.holding() {
            Holding::Code => site.branches()?,
            _ => Branches::of(&holder.project, None)?,
        };
        Ok(Self { site, holder, branches })
    }

    fn dir(&self) -> &str {
        self.holder.dir_of("").unwrap_or_default()
    }

    fn sources(&self, keep: impl Fn(&str) -> bool) -> Vec<Source> {
        let tips = self.branches.tips.iter().filter(|tip| keep(&tip.branch));
        tips.map(|tip| Source {
            whence: Whence::Branch(tip.name.clone()),
            branch: Some(tip.branch.clone()),
            commit: tip.commit.clone(),
        })
        .collect()
    }

    /// The top of each, with its commit if that is on no branch.
    fn other_work_trees(&self) -> Result<Vec<(PathBuf, Option<String>)>, Error> {
        let mut work_trees = Vec::new();
        for record in self.holder.git().run(&["worktree", "list", "--porcelain"])?.split("\n\n") {
            let field = |name: &str| record.lines().find_map(|line| line.strip_prefix(name));
            let Some(root) = field("worktree ").map(|root| real_path(Path::new(root))) else {
                continue;
            };
            if root != self.holder.git().root() && field("bare").is_none() {
                work_trees.push((root, field("detached").and(field("HEAD ")).map(str::to_owned)));
            }
        }
        Ok(work_trees)
    }

    /// The notes of `sources` that have no known slug, and that the history of `bases` never had.
    ///
    /// An old branch still has the notes that were since removed or renamed, and those are no news.
    fn notes_in(
        &self,
        sources: &[Source],
        is_known: &dyn Fn(&str) -> bool,
        bases: &[String],
    ) -> Result<Vec<BranchNote>, Error> {
        let objects = self.holder.git().objects();
        let mut versions: BTreeMap<(RelPath, String), Vec<Whence>> = BTreeMap::new();
        let mut newest: BTreeMap<(&str, RelPath), String> = BTreeMap::new();
        for source in sources {
            for (path, blob) in objects.notes(&source.commit, self.dir(), &self.site.layout)? {
                if is_known(path.stem()) {
                    continue;
                }
                // Of a branch and a remote's copy of it, only the later one's version counts.
                let is_outdated = source.branch.as_deref().is_some_and(|branch| {
                    *newest.entry((branch, path.clone())).or_insert_with(|| blob.clone()) != blob
                });
                if !is_outdated {
                    versions.entry((path, blob)).or_default().push(source.whence.clone());
                }
            }
        }
        let mut notes = Vec::new();
        if versions.is_empty() {
            return Ok(notes);
        }
        let past = self.blobs_in_history(bases)?;
        for ((path, blob), whence) in
            versions.into_iter().filter(|((_, blob), _)| !past.contains(blob))
        {
            let note = self.site.shared_note(&path, objects.blob(&blob)?);
            notes.extend(note.map(|note| BranchNote { note, whence }));
        }
        Ok(notes)
    }

    fn blobs_in_history(&self, tips: &[String]) -> Result<BTreeSet<String>, Error> {
        let mut blobs = BTreeSet::new();
        for tip in BTreeSet::from_iter(tips) {
            for commit in self.holder.git().log(&["--full-history"], tip, &[literal(self.dir())])? {
                blobs.extend(
                    commit.changes.into_iter().flat_map(|it| [it.before, it.after]).flatten(),
                );
            }
        }
        Ok(blobs)
    }
}
