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

mod absent;
mod auto_memory;
mod changes;
mod commit;
mod driver;
mod environment;
mod error;
mod exposure;
mod fault;
mod files;
mod git;
mod heat;
mod history;
mod holder;
mod host_link;
mod ignored;
mod locate;
mod process;
mod project;
mod reach;
mod rival;
mod site;
mod snapshot;
mod store;
mod sync;
mod trees;
mod trust;
mod turn;
mod walk;
mod wrap_lock;
mod write;

pub use changes::{AGENTS_MARKER, Uncommitted, Watch};
pub use commit::Committed;
pub use environment::Environment;
pub use error::Error;
pub use exposure::{Exposure, ExposureKind};
pub use files::{is_executable, read_text, real_path};
pub use git::{FileStatus, Git, Position};
pub use history::{BlobChange, Commit, Objects, Past, escape_glob, literal};
pub use holder::{Holder, Holding};
pub use host_link::HostLink;
pub use ignored::Ignored;
pub use process::run_within;
pub use project::Project;
pub use site::{Origin, Site, StatusFile};
pub use snapshot::{Purpose, Snapshot};
pub use store::{Side, Store, Wiring};
pub use sync::{Remedy, SyncOptions, SyncReport, Synced};
pub use trust::Claim;
pub use turn::Turn;
pub use walk::{Entry, Stamp};
pub use wrap_lock::{Owner, WrapLock};
pub use write::{Applied, Operation, Reversal, Writer};
