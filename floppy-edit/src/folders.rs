//! Which folder a note goes to.

use floppy_index::DEPTH_MAX;
use floppy_model::{Memory, RelPath, Scope};

use crate::slug::is_same;
use crate::{EditError, Slug};

/// A scope and a half. What is not given stays as it is, or for a new note is the memory's root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "Destination")]
#[non_exhaustive]
pub struct Whereabouts {
    /// The scope.
    pub scope: Option<Scope>,
    /// A half or a group, as in `api` or `api/auth`. `root` is the top of the scope.
    pub half: Option<String>,
}

impl Whereabouts {
    /// A scope and a half, either of which may be left open.
    pub fn new(scope: Option<Scope>, half: Option<String>) -> Self {
        Self { scope, half }
    }

    /// The path for a note named `stem` that is now at `current`, if anywhere.
    pub(crate) fn path(
        &self,
        memory: &Memory,
        current: Option<&RelPath>,
        stem: &str,
    ) -> Result<RelPath, EditError> {
        let layout = memory.layout();
        let now = current.map(|path| layout.scope(path)).unwrap_or_default();
        let scope = self.scope.clone().unwrap_or(now.clone());
        let half = self.half.as_deref().unwrap_or_default();
        let bad = || EditError::BadHalf(half.to_owned());
        let dir = match current {
            Some(path) if self.half.is_none() && scope == now => path.dir().to_owned(),
            _ => folder(memory, layout.scope_dir(&scope), half).ok_or_else(bad)?,
        };
        let path = RelPath::resolve(&dir, &format!("{stem}.md")).ok_or_else(bad)?;
        let is_too_deep = !layout.is_plain() && scope.is_corpus() && path.depth() > DEPTH_MAX;
        if self.half.is_some() && (is_too_deep || layout.scope(&path) != scope) {
            return Err(bad());
        }
        Ok(path)
    }
}

/// `half` below `dir`. A folder that exists keeps its spelling, and a new one is a slug.
fn folder(memory: &Memory, mut dir: String, half: &str) -> Option<String> {
    if half.starts_with('/') {
        return None;
    }
    if half == "root" {
        return Some(dir);
    }
    for part in half.split('/').filter(|part| !matches!(*part, "" | ".")) {
        let files = memory.files().iter();
        let folders = files.filter_map(|file| Some(file.path().inside(&dir)?.split_once('/')?.0));
        let known = folders.filter(|name| is_same(name, part)).max_by_key(|name| *name == part);
        let name = match known {
            Some(name) => name.to_owned(),
            None => folder_name(part)?,
        };
        dir = RelPath::resolve(&dir, &name)?.to_string();
    }
    Some(dir)
}

/// A folder's name is no YAML value and no file of floppy's, so only devices are renamed.
pub(crate) fn folder_name(title: &str) -> Option<String> {
    let slug = Slug::new(title).ok()?;
    let is_device = |name: &str| {
        ["con", "prn", "aux", "nul", "com", "lpt"]
            .contains(&name.trim_end_matches(char::is_numeric))
    };
    match slug.as_str().strip_suffix("-note") {
        Some(bare) if is_same(bare, title) && !is_device(bare) => Some(bare.to_owned()),
        _ => Some(slug.to_string()),
    }
}
