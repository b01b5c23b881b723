//! Changes to a memory, as plans.
//!
//! An [`Editor`] starts from a [`Memory`](floppy_model::Memory) and gathers each step into one
//! [`Plan`](floppy_model::Plan). A step keeps the index and every link true, and touches no
//! other byte. One that fails changes nothing.
//!
//! ```
//! use floppy_edit::{Draft, Editor, Slug, Whereabouts};
//! use floppy_model::{Config, Layout, Memory};
//!
//! let memory = Memory::from_texts(Layout::floppy(Config::default()), [("MEMORY.md", "# Memory\n")])?;
//! let mut editor = Editor::new(&memory);
//! let path = editor.add(&Draft::new("Staging port", "Staging listens on 5433")?)?;
//! editor.relocate(&path, Some(&Slug::new("port")?), &Whereabouts::default())?;
//!
//! let router = editor.memory().router().map(|router| router.as_str());
//! assert_eq!(router, Some("# Memory\n\n- [Port](port.md) — Staging listens on 5433\n"));
//! assert_eq!(editor.into_plan().changes().count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`status`] edits the status file. This crate touches no disk, clock, environment or terminal.

mod add;
mod adopt;
mod body;
mod change;
mod describe;
mod editor;
mod error;
mod fields;
mod files;
mod folders;
mod limits;
mod merge;
mod partial_index;
mod passages;
mod regroup;
mod relink;
mod relocate;
mod repairs;
mod route;
mod rules;
mod sections;
mod shelves;
mod slug;
mod split;
mod standing;
pub mod status;
mod succession;
mod three_way;
mod titles;

pub use add::Draft;
pub use adopt::{adopted, renamed};
pub use change::Revision;
pub use describe::first_sentence;
pub use editor::Editor;
pub use error::EditError;
pub use fields::Fields;
pub use files::FileBytes;
pub use folders::Whereabouts;
pub use limits::index_limit;
pub use merge::{joined_body, paragraphs};
pub use partial_index::with_pointers_from;
pub use regroup::{
    Folder, RegroupFileError, Regrouped, propose_regrouping, read_regrouping, write_regrouping,
};
pub use relocate::Successor;
pub use route::pointer_for;
pub use rules::{StandingRule, is_directive, states_a_rule};
pub use sections::definitions_for;
pub use shelves::{Shelves, folder_line};
pub use slug::Slug;
pub use split::rules_no_longer_loaded;
pub use three_way::{Merged, is_moved_note, merge_moved_note, merge_versions};
pub use titles::find_titled;
