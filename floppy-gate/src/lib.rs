//! Judges what a write or a commit brings to a memory.
//!
//! A memory may already have faults, and several sessions may share one work tree. So a change is
//! refused only for what it brings itself. A [`Gate`] lints the [`Version`] of the memory that a
//! change leaves, and takes away the findings that were there before.
//!
//! ```
//! use floppy_gate::{Gate, Version};
//! use floppy_lint::{Linter, Surroundings};
//! use floppy_model::{Layout, Memory};
//!
//! let before = Memory::from_texts(Layout::plain(), [("a.md", "See [[old]].")])?;
//! let after = Memory::from_texts(Layout::plain(), [("a.md", "See [[old]] and [[new]].")])?;
//!
//! let linter = Linter::new();
//! let gate = Gate::new(&linter, &Surroundings::new);
//! let comparison = gate.compare(Version::of(&before), Version::of(&after));
//! assert_eq!((comparison.brought.diagnostics().len(), comparison.earlier), (1, 1));
//! # Ok::<(), floppy_model::PathError>(())
//! ```
//!
//! [`Gate::judge`] rules on a whole commit, and [`Gate::brought_by_write`] on one plan.
//! This crate touches no disk, clock, environment or terminal.

mod commit;
mod compare;
mod shared_index;
mod status;
mod write;

pub use commit::{ProposedCommit, Ruling, Verdict, illegal_raises};
pub use compare::{Comparison, Gate, Version, with_files_outside_git};
pub use shared_index::{ChangedFile, IndexDrafts};
pub use status::journal_without_status;
pub use write::{crowded_pins, lost_pins, new_secret, shared_personal_notes};
