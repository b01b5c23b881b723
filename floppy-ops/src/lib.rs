//! One typed function for each floppy command, shared by the CLI and the MCP server.
//!
//! **Internal.** The commands and their JSON are stable; this Rust interface is not.
//!
//! Each function takes a [`Session`] and gives an [`Outcome`], which displays as the
//! command's text and serializes as its JSON, or a [`Failure`] with a next step.
//!
//! ```
//! use floppy_ops::Session;
//! use floppy_repo::Environment;
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("MEMORY.md"), "- [Gone](gone.md)\n")?;
//! let environment = Environment::new(folder.path(), folder.path());
//! let session = Session::new(environment, Some(folder.path().into()));
//!
//! assert_eq!(floppy_ops::lint::lint(&session)?.findings.tally(), "1 error");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod add;
mod aftermath;
pub mod audit;
pub mod consolidate;
mod drift;
pub mod edit;
mod editing;
pub mod env;
pub mod explain;
mod failure;
mod find;
pub mod heat;
pub mod history;
pub mod import;
pub mod index;
pub mod init;
pub mod links;
pub mod lint;
pub mod lock;
pub mod merge_driver;
pub mod now;
mod outcome;
pub mod overview;
pub mod quota;
pub mod report;
mod review_file;
pub mod search;
mod session;
pub mod show;
pub mod start;
pub mod status;
pub mod store;
mod stores;
pub mod trust;
pub mod undo;
pub mod verify;
pub mod wrap;
mod write;

pub use editing::{Attributes, Edited, SCOPES, split_source};
pub use failure::{Failure, FailureKind};
pub use outcome::{Outcome, safe_json, safe_text};
pub use session::{Session, shell_word, today};
pub use write::{Pending, Written};
