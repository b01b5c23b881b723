//! A file that floppy writes for a person to fill in.

use std::path::Path;

use floppy_model::Text;
use floppy_repo::{Error, read_text};

use crate::{Failure, Session};

/// Writes it, unless the file that is there holds someone's work. Gives its name.
pub(crate) fn write(
    session: &Session,
    file: &Path,
    text: &str,
    is_spent: impl Fn(&Text) -> bool,
) -> Result<String, Failure> {
    let path = session.environment().cwd.join(file);
    if read_text(&path)?.is_some_and(|old| !is_spent(&old)) {
        return Err(Failure::refused(
            format!("{} has text that would be lost", file.display()),
            "apply it, delete it, or name another file",
        ));
    }
    if !session.is_dry_run() {
        std::fs::write(&path, text).map_err(|source| {
            Error::Io { action: "write", path, source }
                .blame_state(&session.environment().state_dir)
        })?;
    }
    Ok(file.display().to_string())
}

pub(crate) fn read(session: &Session, file: &Path) -> Result<Text, Failure> {
    read_text(&session.environment().cwd.join(file))?.ok_or_else(|| {
        Failure::not_found(format!("there is no file {}", file.display()), "check the path")
    })
}
