//! `model`, in a build that cannot run one.

use crate::{Failure, Session, Written};

/// Fails, and says why.
pub fn status(_: &Session) -> Result<Written, Failure> {
    Err(Failure::usage(
        "this floppy was built without the `model` feature",
        "build it again without `--no-default-features`",
    ))
}

/// As [`status`].
pub fn install(
    session: &Session,
    _: Option<&str>,
    _: impl Fn(u64, u64),
    _: impl Fn(usize, usize) + Sync,
) -> Result<Written, Failure> {
    status(session)
}

/// As [`status`].
pub fn sync(session: &Session, _: impl Fn(usize, usize) + Sync) -> Result<Written, Failure> {
    status(session)
}

/// As [`status`].
pub fn remove(session: &Session) -> Result<Written, Failure> {
    status(session)
}

/// There is nothing to check.
pub fn check(_: &Session) -> Option<Result<String, Failure>> {
    None
}
