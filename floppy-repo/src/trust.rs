//! What a repository may reach outside itself.
//!
//! Hooks fire in whatever was just cloned. So each path outside the repository, each ignored file
//! that it leads to, each remote and the status script is a [`Claim`], which counts only once it
//! is granted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use camino::Utf8Path;
use floppy_model::RelPath;
use serde::{Deserialize, Serialize};

use crate::environment::key_of;
use crate::{Environment, Error, Project, files};

/// Something outside a repository that its config or one of its symlinks asks for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Claim {
    /// A canonical path, with everything below it. One that is not UTF-8 is in quotes, with escapes.
    Path(String),
    /// A store's URL.
    Remote(String),
    /// The status script, by the fingerprint of its content.
    Script(String),
}

impl Claim {
    /// The claim to a path. No two paths have the same one.
    fn to_path(real: &Path) -> Self {
        match Utf8Path::from_path(real) {
            Some(text) => Self::Path(text.to_string()),
            None => {
                Self::Path(format!("\"{}\"", real.as_os_str().as_encoded_bytes().escape_ascii()))
            }
        }
    }

    /// Whether it is the claim to `real`, or to a folder above it.
    fn covers(&self, real: &Path) -> bool {
        let Self::Path(claimed) = self else { return false };
        if Utf8Path::new(claimed).is_absolute() {
            // Older records have U+FFFD for each byte that is not UTF-8, and cover that one path.
            return is_in(real, Path::new(claimed)) || real.to_string_lossy() == claimed.as_str();
        }
        real.ancestors().any(|dir| Self::to_path(dir) == *self && is_in(real, dir))
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "the path {path}"),
            Self::Remote(url) => write!(f, "the remote {url}"),
            Self::Script(_) => f.write_str("the script .floppy/workstatus-project.sh"),
        }
    }
}

/// The claims granted to one repository, and those that it has made and lacks.
#[derive(Debug)]
pub(crate) struct Trust {
    file: PathBuf,
    /// The folders that need no claim.
    own: Vec<PathBuf>,
    /// The git folder, if it lies in one of them under another name than `.git`.
    git_dir: Option<PathBuf>,
    /// What git has said about whether it ignores a path.
    ignored: Mutex<BTreeMap<PathBuf, bool>>,
    granted: OnceLock<BTreeSet<Claim>>,
    lacking: Mutex<BTreeSet<Claim>>,
    /// Lets every claim through, so that a command which grants them sees them all.
    granting: bool,
}

impl Trust {
    pub(crate) fn new(
        environment: &Environment,
        holder: &Path,
        own: Vec<PathBuf>,
        granting: bool,
    ) -> Self {
        let file = environment.state_dir.join("trust").join(key_of(holder) + ".json");
        let is_inside = |dir: &PathBuf| holder != dir && holder.starts_with(dir);
        let git_dir = if own.iter().any(is_inside) { Some(holder.to_owned()) } else { None };
        Self {
            file,
            own,
            git_dir,
            ignored: Mutex::default(),
            granted: OnceLock::new(),
            lacking: Mutex::default(),
            granting,
        }
    }

    pub(crate) fn with_own(mut self, dir: &Path) -> Self {
        if !self.lacking().contains(&Claim::to_path(dir)) {
            self.own.push(dir.to_owned());
        }
        self
    }

    /// Whether floppy may go to a real path that it reached by a name of its own.
    pub(crate) fn allows_path(&self, real: &Path) -> bool {
        self.own_folder_of(real).is_some() || self.allows_claimed(real)
    }

    /// Whether it may go to one that a symlink or a setting has led it to.
    pub(crate) fn allows_detour(&self, real: &Path) -> bool {
        if self.covers(real) {
            return true;
        }
        let Some(folder) = self.own_folder_of(real) else {
            return self.allows_claimed(real);
        };
        let mut answers = self.ignored.lock().unwrap_or_else(PoisonError::into_inner);
        let is_ignored =
            *answers.entry(real.to_owned()).or_insert_with(|| is_ignored(folder, real));
        !is_ignored || self.allows_claimed(real)
    }

    /// Whether it may go to `named`, one of its own names, whose real path is `real`.
    pub(crate) fn allows_route(&self, named: &Path, real: &Path) -> bool {
        if named == real { self.allows_path(real) } else { self.allows_detour(real) }
    }

    /// Whether a grant covers a path. If not, the path is claimed.
    pub(crate) fn allows_claimed(&self, real: &Path) -> bool {
        self.covers(real) || self.allows(Claim::to_path(real))
    }

    /// Whether a claim that is granted, or is about to be, has this path below it.
    pub(crate) fn covers(&self, real: &Path) -> bool {
        let covers = |claim: &Claim| claim.covers(real);
        self.granted().iter().any(covers) || self.granting && self.lacking().iter().any(covers)
    }

    fn own_folder_of(&self, real: &Path) -> Option<&PathBuf> {
        if self.git_dir.as_ref().is_some_and(|dir| real.starts_with(dir)) {
            return None;
        }
        self.own.iter().find(|dir| is_in(real, dir))
    }

    pub(crate) fn allows(&self, claim: Claim) -> bool {
        let is_granted = self.granted().contains(&claim);
        if !is_granted {
            self.lacking.lock().unwrap_or_else(PoisonError::into_inner).insert(claim);
        }
        is_granted || self.granting
    }

    pub(crate) fn lacking(&self) -> Vec<Claim> {
        self.lacking.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    pub(crate) fn is_granting(&self) -> bool {
        self.granting
    }

    /// Records the claims made so far as granted.
    pub(crate) fn grant(&self) -> Result<(), Error> {
        let lacking = self.lacking();
        if lacking.is_empty() {
            return Ok(());
        }
        let all: BTreeSet<&Claim> = self.granted().iter().chain(&lacking).collect();
        files::replace(&self.file, format!("{:#}\n", serde_json::json!(all)).as_bytes())
            .map_err(Error::blame_trust)
    }

    pub(crate) fn revoke(&self) -> Result<(), Error> {
        files::replace(&self.file, b"[]\n").map_err(Error::blame_trust)
    }

    /// A record that cannot be read grants nothing.
    pub(crate) fn granted(&self) -> &BTreeSet<Claim> {
        self.granted.get_or_init(|| {
            std::fs::read(&self.file)
                .ok()
                .and_then(|json| serde_json::from_slice(&json).ok())
                .unwrap_or_default()
        })
    }
}

/// Whether git ignores `real`, which is below the work tree at `root`. If git cannot tell, it may.
pub(crate) fn is_ignored(root: &Path, real: &Path) -> bool {
    let project = Project::around(root);
    let (Ok(git), Some(path)) = (project.git(), RelPath::below(project.root(), real)) else {
        return false;
    };
    !git.ignore_rules(&[path]).is_ok_and(|rules| rules.is_empty())
}

/// Whether `real` is below `dir` and in no git folder there, where a link could plant a hook.
pub(crate) fn is_in(real: &Path, dir: &Path) -> bool {
    real.strip_prefix(dir)
        .is_ok_and(|rest| !rest.iter().any(|part| part.eq_ignore_ascii_case(".git")))
}

#[cfg(all(test, unix))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    fn path(bytes: &[u8]) -> &Path {
        Path::new(OsStr::from_bytes(bytes))
    }

    #[test]
    fn a_claim_to_a_path_that_is_not_utf8_covers_that_folder_and_no_other() {
        let claim = Claim::to_path(path(b"/srv/caf\xe9"));
        assert_eq!(claim.to_string(), r#"the path "/srv/caf\xe9""#);
        assert!(claim.covers(path(b"/srv/caf\xe9/notes/a.md")));
        assert!(!claim.covers(path(b"/srv/caf\xe8")));
        assert!(!claim.covers(path(b"/srv/caf\xe9/.git/hooks")));
        assert!(!claim.covers(Path::new(r"/srv/caf\xe9")));
    }

    #[test]
    fn what_the_first_release_granted_still_counts() {
        let stored =
            r#"[{"kind":"path","value":"/srv/notes"},{"kind":"path","value":"/srv/caf\ufffd"}]"#;
        let granted: Vec<Claim> = serde_json::from_str(stored).unwrap();
        assert_eq!(granted[0], Claim::to_path(Path::new("/srv/notes")));
        assert!(granted[0].covers(path(b"/srv/notes/caf\xe9.md")));
        assert!(granted[1].covers(path(b"/srv/caf\xe9")));
    }
}
