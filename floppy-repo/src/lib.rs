//! Memories on disk: finding one, loading it, and applying a plan to it.
//!
//! [`Site::find`] locates the memory for a working directory, and [`Site::load`] turns
//! it into a [`Memory`](floppy_model::Memory). To change it, take [`Site::writer`]
//! first, then load, make a [`Plan`](floppy_model::Plan) and apply that.
//!
//! ```
//! use floppy_model::{Plan, RelPath};
//! use floppy_repo::{Environment, Site};
//!
//! let (home, notes) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! let site = Site::folder(&Environment::new(home.path(), home.path()), notes.path())?;
//!
//! let writer = site.writer()?;
//! let mut plan = Plan::new();
//! plan.write(&RelPath::new("vpn.md")?, None, "The VPN drops idle connections.\n");
//! let applied = writer.apply(&plan, "add vpn")?;
//! assert!(site.load().find("vpn").is_some());
//!
//! writer.undo(&writer.reversal(Some(&applied.operation))?)?;
//! assert!(site.load().find("vpn").is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A repository cannot make this crate read or write outside itself: see [`Site::untrusted`].

mod auto_memory;
mod environment;
mod error;
mod files;
mod git;
mod heat;
mod locate;
mod project;
mod site;
mod store;
mod trust;
mod walk;
mod write;

pub use environment::Environment;
pub use error::Error;
pub use files::{read_text, real_path};
pub use git::{FileStatus, Git, Position};
pub use project::Project;
pub use site::{Origin, Site, StatusFile};
pub use store::{Side, Store, Wiring};
pub use trust::Claim;
pub use walk::{Entry, Stamp};
pub use write::{Applied, Operation, Reversal, Writer};
