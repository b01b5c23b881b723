//! What can go wrong with a model.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// Why a model cannot be fetched or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file is damaged, or describes a model of a kind that cannot be run.
    #[error("{}: {reason}", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A file would have to be fetched, and there is no hub to ask.
    #[error("{} is missing or damaged, and downloads are switched off", path.display())]
    Offline {
        /// The file.
        path: PathBuf,
    },
    /// A download failed, or gave other bytes than those that are pinned.
    #[error("cannot fetch {url}: {reason}")]
    Download {
        /// The address.
        url: String,
        /// What went wrong.
        reason: String,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    pub(crate) fn unusable(path: &Path, reason: impl Display) -> Self {
        Self::Unusable { path: path.to_owned(), reason: reason.to_string() }
    }
}
