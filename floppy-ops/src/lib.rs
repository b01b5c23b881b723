//! One typed function for each floppy command, shared by the CLI and the MCP server.
//!
//! **Internal.** The commands and their JSON are stable; this Rust interface is not.
//!
//! Each function takes a [`Session`], calls the libraries in order, and puts what they give into
//! words. It returns an [`Outcome`], which displays as the command's text and serializes as its
//! JSON, or a [`Failure`] with a next step. The modules are the groups of `floppy --help`,
//! and [`pending`] holds the changes that wait in the inbox.
//!
//! ```
//! use floppy_ops::Session;
//! use floppy_ops::tend::lint::lint;
//! use floppy_repo::Environment;
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("MEMORY.md"), "- [Gone](gone.md)\n")?;
//! let environment = Environment::new(folder.path(), folder.path());
//! let session = Session::new(environment, Some(folder.path().into()));
//!
//! assert_eq!(lint(&session)?.findings.tally(), "1 error");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod pending;
pub mod plumbing;
pub mod read;
pub mod set_up;
pub mod tend;
pub mod write;

mod attributes;
mod editing;
mod failure;
mod halves;
mod hints;
mod models;
mod outcome;
mod refusal;
mod review_file;
mod rule_files;
mod searching;
mod session;
mod transaction;

pub use attributes::{Attributes, Triggers, parse_day, split_source};
pub use editing::Edited;
pub use failure::{Failure, FailureKind};
pub use floppy_text::shell_word;
pub use outcome::{Outcome, safe_json, safe_text};
pub use refusal::Refusal;
pub use session::Session;
pub use transaction::{Transaction, Written};
