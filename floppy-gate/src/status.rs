//! Keeps the project's status file in step with its journals.

use floppy_model::{ChangeKind, RelPath};

/// A journal that is committed without the status file beside it, which would leave that file stale.
///
/// A journal is a file named `*_status.md`. All paths count from the top of the project.
pub fn journal_without_status<'a>(
    status_file: &str,
    chosen: &[(&'a RelPath, ChangeKind)],
) -> Option<&'a RelPath> {
    let dir = status_file.rsplit_once('/').map_or("", |(dir, _)| dir);
    if chosen.iter().any(|(path, _)| path.as_str() == status_file) {
        return None;
    }
    let (journal, _) = chosen.iter().find(|(path, kind)| {
        *kind != ChangeKind::Delete && path.dir() == dir && path.as_str().ends_with("_status.md")
    })?;
    Some(journal)
}
