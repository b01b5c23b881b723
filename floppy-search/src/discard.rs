//! What becomes of a cache file that SQLite cannot use.

use std::fs;
use std::path::Path;

use rusqlite::{Error, ErrorCode};

/// Whether another process has the file.
pub(crate) fn is_busy(error: &Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
}

/// Whether the fault is in the file, and not in its surroundings.
pub(crate) fn is_damage(error: &Error) -> bool {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly};
    !is_busy(error) && !matches!(error.sqlite_error_code(), Some(CannotOpen | DiskFull | ReadOnly))
}

/// Deletes a damaged file. Whether that worked.
pub(crate) fn remove(file: &Path) -> bool {
    // There is seldom a journal, and without the file it is ignored.
    fs::remove_file(file.with_extension("sqlite-journal")).ok();
    fs::remove_file(file).is_ok()
}
