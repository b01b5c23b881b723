//! What is wrong with the way from a memory to its repositories.

use std::path::PathBuf;

use floppy_model::{ROUTER_FILE, RelPath};

use crate::files::files_below;
use crate::{Error, Holder, Side, Site};

/// Something that would make notes go uncommitted, or go to the wrong readers, with nobody the wiser.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WiringFault {
    /// The private store is the project's own remote.
    #[error("`private_repo` is this project's own remote, where everyone could read the notes")]
    PrivateStoreIsPublic,
    /// Git ignores the memory folder of this name.
    #[error("git ignores {0}, so no note would be committed")]
    MemoryIgnored(String),
    /// The memory is outside the project, at this path, and in no repository.
    #[error("{} is in no git repository", .0.display())]
    NoRepository(PathBuf),
    /// The link of this name, which leads to a memory elsewhere, would be committed.
    #[error("git does not ignore the link {0}")]
    LinkNotIgnored(String),
    /// The folder of this name holds files that the store hides.
    #[error("{0} holds files, and the memory is in a store")]
    FilesBesideStore(String),
}

/// Something that is not lost, but that nobody would otherwise hear of.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LooseEnd {
    /// The config names a private store that this machine does not use yet.
    #[error("the private store is not set up here, so private notes stay on this machine")]
    PrivateStoreNotSetUp,
    /// A sync of an earlier version left changes in a stash.
    #[error("an interrupted sync left uncommitted changes in a stash")]
    Stash {
        /// The stash, as git names it.
        name: String,
        /// The top of its work tree.
        root: PathBuf,
    },
}

impl Site {
    /// The faults in how this memory is joined to its repositories.
    pub fn wiring_faults(&self) -> Result<Vec<WiringFault>, Error> {
        let root = self.project.root();
        let name = self.config().memory_dir();
        let git = self.project.git().ok();
        let is_ignored = |path: &str| match (RelPath::new(path), &git) {
            (Ok(path), Some(git)) => git.matches_ignore_rule(path.as_str()),
            _ => Ok(false),
        };

        let mut faults = Vec::new();
        if let Ok(Some(store)) = self.store_in_use(Side::Private)
            && git.as_ref().is_some_and(|git| git.has_remote(store.url()))
        {
            faults.push(WiringFault::PrivateStoreIsPublic);
        }
        if !self.is_external() {
            if let Some(router) = RelPath::below(root, &self.dir.join(ROUTER_FILE))
                && is_ignored(router.as_str())?
            {
                faults.push(WiringFault::MemoryIgnored(name.to_owned()));
            }
            return Ok(faults);
        }
        if self.holders().iter().all(|holder| holder.dir_of("").is_none()) {
            faults.push(WiringFault::NoRepository(self.dir.clone()));
        }
        let in_project = root.join(name);
        if !in_project.starts_with(root) {
            return Ok(faults);
        }
        if in_project.is_symlink() {
            if !is_ignored(name)? {
                faults.push(WiringFault::LinkNotIgnored(name.to_owned()));
            }
        } else if matches!(self.store(Side::Public), Ok(Some(_)))
            && !files_below(&in_project).is_empty()
        {
            faults.push(WiringFault::FilesBesideStore(name.to_owned()));
        }
        Ok(faults)
    }

    /// The loose ends of this memory and of these repositories.
    pub fn loose_ends(&self, holders: &[Holder]) -> Vec<LooseEnd> {
        let private = self.config().private_dir();
        let is_in_store = holders.iter().any(|holder| holder.dir_of(private).is_some());
        let mut ends = Vec::new();
        let is_named = self.named_store(Side::Private).is_some();
        // A teammate with no private notes has no use for the store of the config's author.
        let is_missed =
            || self.own_path(private).exists() || self.offered_private_store().is_none();
        if !is_in_store && is_named && is_missed() {
            ends.push(LooseEnd::PrivateStoreNotSetUp);
        }
        for holder in holders {
            if let Some(name) = holder.stranded_stash() {
                ends.push(LooseEnd::Stash { name, root: holder.git().root().to_owned() });
            }
        }
        ends
    }
}
