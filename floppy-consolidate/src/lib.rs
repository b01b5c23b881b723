//! The short list for a consolidation pass.
//!
//! [`propose`] ranks what could be merged, rewritten or deleted, and gives its reasons as
//! numbers and dates. Notes that are only close are listed as [`Related`]. It changes nothing.
//! A person's [`Decision`]s are then [`apply`]ed as one
//! plan, and the [`Record`] keeps a declined proposal from coming back.
//!
//! ```
//! use floppy_consolidate::{Kind, Options, propose};
//! use floppy_model::{Layout, Memory};
//!
//! let memory = Memory::from_texts(Layout::plain(), [
//!     ("port.md", "---\ndescription: The staging port is 5433\nas_of: 2026-01-05\n---\n"),
//!     ("port-new.md", "---\ndescription: The staging port is 6543\nas_of: 2026-04-01\n---\n"),
//! ])?;
//! let pass = propose(&memory, &Options::default());
//! assert_eq!((pass.proposals[0].kind, pass.proposals[0].notes[0].as_str()), (Kind::Rewrite, "port.md"));
//! # Ok::<(), floppy_model::PathError>(())
//! ```
//!
//! This crate touches no disk, clock, environment or terminal.

mod candidates;
mod cases;
mod claim;
mod cluster;
mod cover;
mod decision;
mod diff;
mod graph;
mod judge;
mod options;
mod pair;
mod pass;
mod profile;
mod proposal;
mod record;
mod related;
mod review_file;
mod rules;
mod saving;
mod single;
mod succession;
mod work;

pub use decision::{Decision, Outcome, Verdict, apply, apply_with_rules};
pub use options::Options;
pub use pass::{Pass, find_proposals, propose};
pub use proposal::{Kind, Proposal};
pub use record::{PastPass, Record, TomlError};
pub use related::Related;
pub use review_file::{read_review, write_review};
pub use rules::RuleFile;
