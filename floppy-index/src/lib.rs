//! The index tree of a memory: a router, an index for each half, and one for each group.
//!
//! [`Tree`] says which index points at what, and so which notes a reader can find.
//! [`Load`] says how much of a `MEMORY.md` the host puts before the model.
//!
//! ```
//! use floppy_index::Tree;
//! use floppy_model::{Layout, Memory};
//!
//! let memory = Memory::from_texts(Layout::plain(), [
//!     ("MEMORY.md", "- [Deploys](deploy.md) — never on Fridays\n"),
//!     ("deploy.md", "No deploys on Fridays."),
//!     ("lost.md", "Nothing leads here."),
//! ])?;
//! let orphans: Vec<_> = Tree::new(&memory).orphans().map(|note| note.slug()).collect();
//! assert_eq!(orphans, ["lost"]);
//! # Ok::<(), floppy_model::PathError>(())
//! ```
//!
//! This crate touches no disk, clock, environment or terminal.

mod conflict;
mod index;
mod insert;
mod line;
mod load;
mod standing;
mod tree;

pub use conflict::resolve_conflicts;
pub use index::{Index, Pointer};
pub use insert::NewPointer;
pub use line::{clip_markdown, escape, fit_hook};
pub use load::Load;
pub use standing::{RULES_HEADING, RuleLine};
pub use tree::{DEPTH_MAX, Tree, Visit};
