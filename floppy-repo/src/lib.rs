//! Memories on disk: finding one, loading it, and applying a plan to it.
//!
//! [`Site::find`] locates the memory for a working directory. A [`Workspace`] walks it once and
//! keeps a [`Snapshot`] of what it read. To change the memory, take [`Workspace::lock`], make a
//! [`Plan`](floppy_model::Plan) for the snapshot that the guard gives, and apply that.
//!
//! ```
//! use floppy_model::{Plan, RelPath};
//! use floppy_repo::{Environment, Site, Workspace};
//!
//! let home = tempfile::tempdir()?;
//! let notes = tempfile::tempdir()?;
//! let site = Site::folder(&Environment::new(home.path(), home.path()), notes.path())?;
//! let workspace = Workspace::new(site);
//!
//! let guard = workspace.lock()?;
//! let mut plan = Plan::new();
//! plan.write(&RelPath::new("vpn.md")?, None, "The VPN drops idle connections.\n");
//! let applied = guard.apply(&plan, "add vpn")?;
//! assert!(guard.snapshot().memory().find("vpn").is_some());
//!
//! guard.undo(&workspace.site().reversal(Some(&applied.operation))?)?;
//! assert!(guard.snapshot().memory().find("vpn").is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`lint_folder`] gives what `floppy lint` gives, with rules of your own.
//!
//! A repository cannot make this crate read or write outside itself: see [`Site::untrusted`].

mod absent;
mod agreement;
mod auto_memory;
mod branches;
mod browser;
mod changes;
mod cited;
mod commit;
mod common_home;
mod driver;
mod environment;
mod error;
mod exposure;
mod fault;
mod files;
mod gate;
mod git;
mod gitignore_plan;
mod heat;
mod history;
mod holder;
mod host_folder;
mod host_link;
mod host_setting;
mod ignored;
mod known;
mod lint;
mod locate;
mod lock_owner;
mod lookup;
mod migration;
mod pathspec;
mod pending_commit;
mod personal;
mod probes;
mod process;
mod project;
mod reach;
mod renames;
mod rival;
mod rule_files;
mod side;
mod site;
mod sparse_memory;
mod store;
mod sync;
mod trees;
mod trust;
mod turn;
mod variables;
mod walk;
mod workspace;
mod wrap_lock;
mod write;

pub use branches::{BranchNote, Branches, FinishedStatus, Whence};
pub use browser::{Browser, Subtree};
pub use changes::{AGENTS_MARKER, Uncommitted, Watch};
pub use cited::{CheckedCitation, CitationState, CiteError, DeletedPaths};
pub use commit::Committed;
pub use environment::{Environment, today};
pub use error::Error;
pub use exposure::{Exposure, ExposureKind};
pub use files::{is_executable, read_text, real_path};
pub use gate::{
    CommitGate, Judgment, LooseEnd, NameFault, Naming, Selection, StatusFault, WiringFault,
};
pub use git::{FileStatus, Git, Position};
pub use history::{
    BlobChange, Commit, CommittedRaise, CorpusSample, Lineage, NoteEvent, NoteEventKind, Objects,
    Past, RaiseAudit,
};
pub use holder::{Holder, Holding};
pub use host_link::HostLink;
pub use host_setting::HostSetting;
pub use ignored::Ignored;
pub use known::KnownMemories;
pub use lint::lint_folder;
pub use lock_owner::Owner;
pub use lookup::{NameError, Named};
pub use migration::{LocalFiles, Migrated};
pub use pathspec::{escape_glob, literal};
pub use pending_commit::{PendingCommit, Purpose};
pub use personal::{Personal, Writes};
pub use probes::running_build_tools;
pub use process::run_within;
pub use project::Project;
pub use rule_files::{OWN_FILE_MARK, SETUP_CLOSE, SETUP_OPEN};
pub use side::Side;
pub use site::{Origin, Site, StatusFile};
pub use store::{Store, Wiring};
pub use sync::{Remedy, SyncOptions, SyncReport, Synced};
pub use trust::Claim;
pub use turn::Turn;
pub use walk::{Entry, Listing, PassedOver, Stamp};
pub use workspace::{Snapshot, Wanted, Workspace, WriteGuard};
pub use wrap_lock::WrapLock;
pub use write::{Applied, Operation, Reversal, Writer};
