//! Paths that cannot leave their root.

use std::borrow::Borrow;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use camino::Utf8Path;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

/// A path below some root, written with `/`. It has no `.`, `..` or empty part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RelPath(Arc<str>);

/// A path that is empty, absolute, or climbs out of its root.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a path inside the folder")]
pub struct PathError(String);

impl RelPath {
    /// Reads a relative path, folding away `.` and `..`.
    pub fn new(path: &str) -> Result<Self, PathError> {
        Self::resolve("", path).ok_or_else(|| PathError(path.to_owned()))
    }

    /// A path that the program itself spells out.
    ///
    /// # Panics
    /// If [`RelPath::new`] would refuse it.
    pub fn fixed(path: &'static str) -> Self {
        Self::new(path).expect("a literal path is relative")
    }

    /// Where `target` leads from the folder `dir`, or `None` if it leaves the root.
    pub fn resolve(dir: &str, target: &str) -> Option<Self> {
        if target.starts_with('/') || target.contains('\0') {
            return None;
        }
        let mut path = String::with_capacity(dir.len() + target.len() + 1);
        for part in dir.split('/').chain(target.split('/')) {
            match part {
                "" | "." => {}
                ".." if path.is_empty() => return None,
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                // On Windows a backslash or a drive would start another path.
                _ if cfg!(windows) && part.contains(['\\', ':']) => return None,
                _ => {
                    if !path.is_empty() {
                        path.push('/');
                    }
                    path.push_str(part);
                }
            }
        }
        if path.is_empty() { None } else { Some(Self(path.into())) }
    }

    /// The part of `path` below `root`, if it is there and is Unicode.
    pub fn below(root: &Path, path: &Path) -> Option<Self> {
        let parts = path.strip_prefix(root).ok()?.components().map(|part| match part {
            Component::Normal(name) => name.to_str(),
            Component::ParentDir => Some(".."),
            _ => None,
        });
        Self::new(&parts.collect::<Option<Vec<_>>>()?.join("/")).ok()
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The folder that holds the file; empty at the root.
    pub fn dir(&self) -> &str {
        parent_dir(&self.0)
    }

    /// The last part.
    pub fn file_name(&self) -> &str {
        last_part(&self.0)
    }

    /// The last part, without `.md`.
    pub fn stem(&self) -> &str {
        without_md(self.file_name())
    }

    /// Whether the name ends in `.md`, in any letter case.
    pub fn is_markdown(&self) -> bool {
        self.stem().len() != self.file_name().len()
    }

    /// How many folders lie between the root and the file.
    pub fn depth(&self) -> usize {
        self.0.matches('/').count()
    }

    /// What follows the folder `dir`, if the path is inside it.
    pub fn inside(&self, dir: &str) -> Option<&str> {
        if dir.is_empty() { Some(&self.0) } else { self.0.strip_prefix(dir)?.strip_prefix('/') }
    }

    /// The shortest way to write this path from the folder `dir`.
    pub fn relative_to(&self, mut dir: &str) -> String {
        let mut climb = String::new();
        loop {
            if let Some(rest) = self.inside(dir) {
                return climb + rest;
            }
            climb.push_str("../");
            dir = parent_dir(dir);
        }
    }
}

/// The folder that holds the file or folder `path`. The root is `""`, and is its own parent.
pub fn parent_dir(path: &str) -> &str {
    match split_last(path) {
        Some((parent, _)) => parent,
        None => "",
    }
}

/// The folder `dir` and each folder above it, ending with the root.
///
/// ```
/// assert_eq!(Vec::from_iter(floppy_model::dir_and_parents("api/auth")), ["api/auth", "api", ""]);
/// ```
pub fn dir_and_parents(dir: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(
        Some(dir),
        |dir| if dir.is_empty() { None } else { Some(parent_dir(dir)) },
    )
}

pub(crate) fn last_part(path: &str) -> &str {
    match split_last(path) {
        Some((_, name)) => name,
        None => path,
    }
}

/// What stands before and after the last slash. Lint asks this several times for each file.
fn split_last(path: &str) -> Option<(&str, &str)> {
    let slash = memchr::memrchr(b'/', path.as_bytes())?;
    Some((&path[..slash], &path[slash + 1..]))
}

pub(crate) fn without_md(name: &str) -> &str {
    match name.split_at_checked(name.len().saturating_sub(3)) {
        Some((stem, ending)) if ending.eq_ignore_ascii_case(".md") => stem,
        _ => name,
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl FromStr for RelPath {
    type Err = PathError;

    fn from_str(path: &str) -> Result<Self, PathError> {
        Self::new(path)
    }
}

impl TryFrom<String> for RelPath {
    type Error = PathError;

    fn try_from(path: String) -> Result<Self, PathError> {
        Self::new(&path)
    }
}

impl Borrow<str> for RelPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<Utf8Path> for RelPath {
    fn as_ref(&self) -> &Utf8Path {
        Utf8Path::new(self.as_str())
    }
}

/// Where a file is. It serializes as the two fields `path` and `root`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(tag = "root", content = "path", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Location {
    /// In the memory folder.
    Memory(RelPath),
    /// In the project's work tree.
    Project(RelPath),
    /// Anywhere else, by its absolute path.
    Outside(PathBuf),
}

impl Location {
    /// The path in the memory, if the file is there.
    pub fn in_memory(&self) -> Option<&RelPath> {
        match self {
            Self::Memory(path) => Some(path),
            _ => None,
        }
    }

    /// What the path is relative to: `memory`, `project` or `outside`.
    pub fn root(&self) -> &'static str {
        match self {
            Self::Memory(_) => "memory",
            Self::Project(_) => "project",
            Self::Outside(_) => "outside",
        }
    }
}

impl From<&RelPath> for Location {
    fn from(path: &RelPath) -> Self {
        Self::Memory(path.clone())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory(path) | Self::Project(path) => path.fmt(f),
            Self::Outside(path) => path.display().fmt(f),
        }
    }
}

impl Serialize for Location {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("path", &self.to_string())?;
        map.serialize_entry("root", self.root())?;
        map.end()
    }
}
