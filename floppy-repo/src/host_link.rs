//! The link that makes Claude Code's auto-memory the floppy memory.

use std::fs;
use std::path::{Path, PathBuf};

use crate::auto_memory::{chosen_dir, project_dir};
use crate::error::At;
use crate::files::{link_dir, real_path};
use crate::rival::{rival, rival_with_sessions};
use crate::{Error, Site};

/// A place where the host looks for its memory, and the folder that it should lead to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostLink {
    link: PathBuf,
    target: PathBuf,
    /// The work tree whose path names the host's folder, unless the host's settings name it.
    named_after: Option<PathBuf>,
}

impl Site {
    /// The host shares the main work tree's folder among all of them. Older versions had one each.
    pub fn host_links(&self) -> Vec<HostLink> {
        let shared = self.shared_dir();
        if let Some(link) = chosen_dir(&self.environment, &self.project, &self.trust) {
            return vec![HostLink { link, target: shared, named_after: None }];
        }
        let places = [(self.project.main_root(), shared), (self.project.root(), self.dir.clone())];
        let mut links = places
            .map(|(root, target)| HostLink {
                link: project_dir(&self.environment, root).join("memory"),
                named_after: Some(root.to_owned()),
                target,
            })
            .to_vec();
        links.dedup();
        links
    }

    /// The memory folder of the main work tree, or this one if that has none.
    pub(crate) fn shared_dir(&self) -> PathBuf {
        let in_main = self
            .dir
            .strip_prefix(self.project.root())
            .map(|rest| self.project.main_root().join(rest));
        in_main.ok().filter(|dir| dir.is_dir()).unwrap_or_else(|| self.dir.clone())
    }
}

impl HostLink {
    /// Where the host looks.
    pub fn path(&self) -> &Path {
        &self.link
    }

    /// The memory folder.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Whether it leads to the memory.
    pub fn is_wired(&self) -> bool {
        self.link.is_dir() && real_path(&self.link) == real_path(&self.target)
    }

    /// Whether the host keeps notes of its own there.
    pub fn is_occupied(&self) -> bool {
        !self.is_wired()
            && self
                .link
                .read_dir()
                .is_ok_and(|mut entries| self.link.is_symlink() || entries.next().is_some())
    }

    /// Refuses if the host may keep another project's memory there, whose path gives the same folder name.
    pub fn require_own(&self) -> Result<(), Error> {
        let Some(root) = &self.named_after else { return Ok(()) };
        let other = if self.is_wired() {
            rival_with_sessions(&self.link, root)
        } else {
            rival(&self.link, root)
        };
        match other {
            Some(project) => Err(Error::SharedHostFolder { folder: self.link.clone(), project }),
            None => Ok(()),
        }
    }

    /// Makes the link, and tests a write through it. An empty folder gives way.
    pub fn wire(&self) -> Result<(), Error> {
        self.require_own()?;
        if !self.is_wired() && !self.link.is_symlink() {
            fs::remove_dir(&self.link).ok();
        }
        link_dir(&self.link, &self.target)?;
        tempfile::tempfile_in(&self.link).map(drop).at("write in", &self.link)
    }

    /// Moves the host's own folder aside, and gives its new name.
    pub fn back_up(&self) -> Result<PathBuf, Error> {
        self.require_own()?;
        let names =
            (1_usize..).map(|number| self.link.with_extension(format!("before-floppy-{number}")));
        let free =
            names.into_iter().find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        fs::rename(&self.link, &free).at("move", &self.link).map(|()| free)
    }
}
