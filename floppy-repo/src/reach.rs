//! Where a repository's config and symlinks may lead floppy before it is trusted.
//!
//! floppy's own places, such as the private scope, are often ignored by git, and are reached by
//! their usual names. Any other way to a file that git ignores is a claim, since such a file is
//! the user's own and did not come with the clone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use floppy_model::{Config, Location, RelPath};

use crate::files::real_path;
use crate::trust::{is_ignored, is_in};
use crate::{Error, Project, Site};

impl Site {
    /// The canonical path of a location, if floppy may go there.
    ///
    /// An outside location is the caller's own word, and needs no trust.
    pub(crate) fn reach(&self, location: &Location) -> Result<PathBuf, Error> {
        let named = self.path_of(location);
        let real = real_path(&named);
        let is_allowed = match location {
            Location::Outside(_) => true,
            // No repository can have put anything into the person's own folder.
            _ if self.in_common_home(location).is_some_and(|(home, _)| is_in(&real, home)) => true,
            // A plain folder's trust knows only the folder, and not the project around it.
            Location::Project(_) if self.layout.is_plain() => {
                real == named || self.is_project_file(&real) || self.trust.allows_path(&real)
            }
            Location::Memory(_) if self.layout.is_plain() => self.trust.allows_path(&real),
            _ => self.trust.allows_route(&named, &real),
        };
        if is_allowed {
            return Ok(real);
        }
        Err(Error::Untrusted(format!("`{location}`, which leads to {},", real.display())))
    }

    /// Whether the content of a file that a note names may be shown. One that git ignores is the user's own.
    pub fn may_quote(&self, path: &RelPath) -> bool {
        self.is_project_file(&real_path(&self.project.root().join(path.as_str())))
    }

    fn is_project_file(&self, real: &Path) -> bool {
        is_in(real, self.project.root()) && !is_ignored(self.project.root(), real)
    }

    /// Whether a path that the config names may be used.
    pub(crate) fn allows_configured(&self, real: &Path) -> bool {
        if self.trust.is_granting() || self.has_cloned_config() {
            self.trust.allows_detour(real)
        } else {
            self.trust.allows_path(real)
        }
    }

    /// Whether the config may have come with the clone. One that git does not track is the user's own.
    pub(crate) fn has_cloned_config(&self) -> bool {
        *self.has_cloned_config.get_or_init(|| {
            let Ok(git) = self.project.git() else { return false };
            !git.run(&["ls-files", "--", ":(top,icase).floppy"])
                .is_ok_and(|listed| listed.is_empty())
        })
    }

    /// Whether the memory is at the usual place, where everything is floppy's.
    pub(crate) fn has_usual_dir(&self) -> bool {
        self.layout.is_plain()
            || self.dir == self.project.root().join(Config::default().memory_dir())
    }

    /// Whether the memory folder itself may be used.
    pub(crate) fn allows_dir(&self) -> bool {
        if self.has_usual_dir() {
            self.trust.allows_path(&self.dir)
        } else if self.dir == self.project.root().join(self.config().memory_dir()) {
            self.allows_configured(&self.dir)
        } else {
            self.trust.allows_detour(&self.dir)
        }
    }

    /// Whether a path in the memory is in a scope that git is meant to ignore, under its usual name.
    pub(crate) fn is_usual_scope(&self, path: &RelPath) -> bool {
        let top = path.as_str().split('/').next().unwrap_or_default();
        top == "common"
            || top == self.config().private_dir()
                && (self.has_usual_dir() || top == Config::default().private_dir())
    }

    /// What git ignores below the real folder `dir`, which is `prefix` in the memory, and is not trusted.
    pub(crate) fn ignored_below(
        &self,
        prefix: &str,
        dir: &Path,
    ) -> Result<BTreeSet<RelPath>, Error> {
        let is_usual = match RelPath::new(prefix) {
            Ok(scope) => {
                let mut homes = self.mounts.iter().map(|(_, home)| home).chain(&self.common_home);
                self.is_usual_scope(&scope) && homes.any(|home| home == dir)
            }
            Err(_) => self.has_usual_dir() || !self.dir_is_cloned(),
        };
        let project = Project::around(dir);
        if is_usual
            || self.layout.is_plain()
            || self.trust.covers(dir)
            || project.git_dir().is_none()
        {
            return Ok(BTreeSet::new());
        }
        let top =
            RelPath::below(project.root(), dir).map(|top| top.to_string()).unwrap_or_default();
        let mut ignored = BTreeSet::new();
        for listed in project.git()?.ignored_paths(&[crate::literal(&top)])? {
            let real = project.root().join(listed);
            let Some(path) =
                RelPath::below(dir, &real).and_then(|path| RelPath::resolve(prefix, path.as_str()))
            else {
                continue;
            };
            if !(prefix.is_empty() && self.is_usual_scope(&path)) {
                ignored.insert(path);
            }
        }
        Ok(ignored)
    }

    fn dir_is_cloned(&self) -> bool {
        self.trust.is_granting()
            || self.dir != self.project.root().join(self.config().memory_dir())
            || self.has_cloned_config()
    }
}
