//! Looks for a session's file in a host's folder.

use std::path::{Path, PathBuf};

/// The files whose names pass `is_wanted`, in `dir` and up to `depth` folders below it, in path order.
pub(super) fn files(dir: &Path, depth: usize, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in dir.read_dir().into_iter().flatten().flatten() {
        if is_wanted(&entry.file_name().to_string_lossy()) {
            found.push(entry.path());
        } else if depth > 0 {
            found.extend(files(&entry.path(), depth - 1, is_wanted));
        }
    }
    found.sort();
    found
}
