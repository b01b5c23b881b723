//! The points at which a test can stop a write or a sync.

use std::io;

/// With `FLOPPY_FAULT=kill:N` the process dies at the Nth point, and with `full:N` the disk fills there.
#[cfg(feature = "fault-injection")]
pub(crate) fn point() -> io::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static PASSED: AtomicUsize = AtomicUsize::new(0);
    let passed = PASSED.fetch_add(1, Ordering::Relaxed);
    let fault = std::env::var("FLOPPY_FAULT").unwrap_or_default();
    match fault.split_once(':').filter(|(_, at)| at.parse().is_ok_and(|at: usize| at <= passed)) {
        Some(("kill", _)) => std::process::abort(),
        Some(_) => Err(io::ErrorKind::StorageFull.into()),
        None => Ok(()),
    }
}

#[cfg(not(feature = "fault-injection"))]
pub(crate) fn point() -> io::Result<()> {
    Ok(())
}
