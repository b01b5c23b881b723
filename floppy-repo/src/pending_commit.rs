//! The exact bytes of a commit that is yet to be made.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{ChangeKind, File, Location, Memory, RelPath, Role, Text};
use tempfile::TempDir;

use crate::error::At;
use crate::files::{is_hidden, private_temp_dir};
use crate::git::text_of;
use crate::trees::{Delta, Edits, Scratch, TreeEntry};
use crate::{Error, Git, Holder, Site, Snapshot, Uncommitted};

/// What a commit is prepared for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It is only judged, so nothing is stored in the repository.
    Check,
    /// It is to be committed.
    Commit,
}

/// Changes to one repository's `HEAD`, held as git objects. A later save does not alter them.
#[derive(Debug)]
pub struct PendingCommit {
    pub(crate) git: Git,
    /// The commit that they build on, unless there is none yet.
    pub(crate) base: Option<String>,
    pub(crate) deltas: Vec<Delta>,
    /// The paths that were asked for, whether or not they turned out to differ.
    pub(crate) paths: BTreeSet<String>,
    /// The objects of a pending commit that is only checked.
    _objects: Option<TempDir>,
}

impl PendingCommit {
    pub(crate) fn new(git: Git, base: Option<String>, deltas: Vec<Delta>) -> Self {
        let paths = deltas.iter().map(|delta| delta.path.clone()).collect();
        Self { git, base, deltas, paths, _objects: None }
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.deltas.is_empty()
    }

    pub(crate) fn edits(&self) -> Edits {
        self.deltas.iter().map(|delta| (delta.path.clone(), delta.after.clone())).collect()
    }
}

impl Holder {
    /// Takes these files as they are now. One that has bytes in `drafts` gets those instead.
    pub fn prepare_commit(
        &self,
        files: &[&Uncommitted],
        drafts: &BTreeMap<Location, Vec<u8>>,
        purpose: Purpose,
    ) -> Result<PendingCommit, Error> {
        let mut git = self.git().unreplaced();
        let base = git.head()?;
        if files.is_empty() {
            return Ok(PendingCommit::new(git, base, Vec::new()));
        }
        let mut objects = None;
        if purpose == Purpose::Check {
            let stored = self.project.common_dir().unwrap_or(self.git_dir()).join("objects");
            let dir = objects.insert(private_temp_dir()?);
            git = git
                .with("GIT_OBJECT_DIRECTORY", dir.path())
                .with("GIT_ALTERNATE_OBJECT_DIRECTORIES", quoted_for_git(&stored));
        }
        let tree = git.tree_or_empty(base.as_deref())?;
        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let scratch = Scratch::for_paths(&git, &tree, &paths)?;
        let mut edits = Edits::new();
        let mut on_disk = Vec::new();
        for file in files {
            if let Some(bytes) = drafts.get(&file.location) {
                let path = format!("--path={}", file.path);
                let id = text_of(&git.feed(&["hash-object", "-w", &path, "--stdin"], bytes)?);
                edits.insert(
                    file.path.to_string(),
                    Some(TreeEntry { mode: "100644".to_owned(), id }),
                );
            } else if file.kind == ChangeKind::Delete {
                edits.insert(file.path.to_string(), None);
            } else {
                // Git would pass over a file that is not there, such as one whose name is not UTF-8.
                let path = git.root().join(file.path.as_str());
                path.symlink_metadata().at("read", &path)?;
                on_disk.push(file.path.as_str());
            }
        }
        scratch.edit(&edits)?;
        scratch.read_files(on_disk)?;
        Ok(PendingCommit {
            deltas: scratch.deltas(&tree)?,
            paths: paths.into_iter().map(str::to_owned).collect(),
            _objects: objects,
            git,
            base,
        })
    }
}

impl Site {
    /// What `git commit` would commit in a repository now, or is committing if this is its hook.
    pub fn staged(&self, holder: &Holder) -> Result<PendingCommit, Error> {
        let git = holder.git().unreplaced();
        let base = git.head()?;
        let on_index = match &self.environment.git_index {
            Some(index) if holder.project == self.project => git.with("GIT_INDEX_FILE", index),
            _ => git.clone(),
        };
        let deltas = on_index.staged_deltas(&git.tree_or_empty(base.as_deref())?, &[])?;
        Ok(PendingCommit::new(git, base, deltas))
    }

    /// The memory once these commits are made on top of `before`.
    ///
    /// A symlink or a file that git encrypts has no text in git, so it is taken from `on_disk`.
    pub(crate) fn after_commits(
        &self,
        before: &Snapshot,
        commits: &[(&Holder, &PendingCommit)],
        on_disk: &Memory,
    ) -> Result<Snapshot, Error> {
        let mut files: Vec<File> = before.memory().files().to_vec();
        let mut statuses = before.statuses().to_vec();
        for (holder, pending) in commits.iter().filter(|(_, pending)| !pending.is_empty()) {
            let changed = self.linted_changes(holder, pending);
            let in_memory: BTreeSet<&RelPath> =
                changed.keys().filter_map(Location::in_memory).collect();
            files.retain(|file| !in_memory.contains(file.path()));
            statuses.retain(|(location, _)| !changed.contains_key(location));

            let written =
                changed.iter().filter_map(|(location, entry)| Some((location, (*entry)?)));
            let texts = written.clone().filter(|(location, entry)| {
                let role = location.in_memory().map(|path| self.layout.role(path));
                entry.is_file() && role != Some(Role::Asset)
            });
            let blobs =
                pending.git.read_texts(&texts.map(|(_, entry)| entry.id.as_str()).collect())?;
            for (location, entry) in written {
                let bytes = blobs.get(&entry.id).cloned().unwrap_or_default();
                let Some(path) = location.in_memory() else {
                    let text = match Text::decode(bytes) {
                        Ok(text) if entry.is_file() => Some(text),
                        _ => self.read(location)?,
                    };
                    statuses.extend(text.map(|text| (location.clone(), Ok(text))));
                    continue;
                };
                let file = File::parse(&self.layout, path.clone(), Ok(bytes));
                if !entry.is_file() || file.unreadable().is_some() && holder.is_filtered(path)? {
                    files.extend(on_disk.file(path.as_str()).cloned());
                } else {
                    files.push(file);
                }
            }
        }
        Ok(Snapshot::of_commit(Memory::new(self.layout.clone(), files), statuses))
    }

    /// What `pending` puts at each file that lint looks at. `None` removes the file.
    fn linted_changes<'p>(
        &self,
        holder: &Holder,
        pending: &'p PendingCommit,
    ) -> BTreeMap<Location, Option<&'p TreeEntry>> {
        let statuses = self.status_locations();
        let mut changed = BTreeMap::new();
        for delta in &pending.deltas {
            let Ok(path) = RelPath::new(&delta.path) else { continue };
            let location = holder.location_of(&path);
            let is_linted = match location.in_memory() {
                Some(path) => !is_hidden(path),
                None => statuses.contains(&location),
            };
            if is_linted {
                changed.insert(location, delta.after.as_ref());
            }
        }
        changed
    }
}

impl Holder {
    /// Whether git stores this file of the memory through a filter.
    fn is_filtered(&self, file: &RelPath) -> Result<bool, Error> {
        match self.path_of(&file.into()) {
            Some(path) => Ok(self.git().attribute("filter", &path)? != "unspecified"),
            None => Ok(false),
        }
    }
}

/// A path in git's C-style quotes, in which a colon does not end it and any byte can be written.
fn quoted_for_git(path: &std::path::Path) -> String {
    let mut quoted = String::from('"');
    for &byte in path.as_os_str().as_encoded_bytes() {
        if byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\') {
            quoted.push(char::from(byte));
        } else {
            quoted.push_str(&format!("\\{byte:03o}"));
        }
    }
    quoted.push('"');
    quoted
}
