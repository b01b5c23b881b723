//! Links to files that are no notes: those of the repository, and attachments.

use std::collections::BTreeSet;

use floppy_model::{Link, LinkKind, RelPath};

use crate::Source;

/// Where a file that a source links to can be had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkedFile {
    /// It is at this path in the project, and the link is led there.
    InProject(RelPath),
    /// It is only in the source. These bytes are copied into the memory.
    Attachment(Vec<u8>),
}

impl Source {
    /// The paths that its links name and that are no notes, from its folder. One may start with `../` or `/`.
    ///
    /// The caller looks for them, and tells [`Options::files`](crate::Options::files) what it found.
    pub fn linked_files(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for document in self.memory.documents() {
            let others = document
                .links()
                .iter()
                .filter(|link| self.memory.linked_file(document.path(), link).is_none());
            paths.extend(others.filter_map(|link| self.linked_path(document.path(), link)));
        }
        paths
    }

    /// The path that a link in the file `from` names, unless that is a note which was left out.
    pub(crate) fn linked_path(&self, from: &RelPath, link: &Link) -> Option<String> {
        if let Some(file) = self.folder.linked_file(from, link) {
            return (!file.path().is_markdown()).then(|| file.path().to_string());
        }
        let target = link.target();
        if link.kind() != LinkKind::Markdown && !target.starts_with("../") {
            return None;
        }
        if target.starts_with('/') {
            return Some(target.to_owned());
        }
        let mut parts: Vec<&str> = from.dir().split('/').filter(|part| !part.is_empty()).collect();
        for part in target.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
                parts.push(part);
            }
        }
        Some(parts.join("/"))
    }
}
