//! Other tools' memories as plans.
//!
//! A [`Source`] is read from a folder's files or from one file's bytes, and [`import`] adds its
//! notes to an [`Editor`](floppy_edit::Editor): slugs made unique, links rewritten, indexes built
//! and split. The [`Summary`] accounts for everything that was left out.
//!
//! ```
//! use floppy_edit::Editor;
//! use floppy_import::{Source, import};
//! use floppy_model::{Config, Layout, Memory, RelPath};
//!
//! let files = [(RelPath::new("Staging Port.md")?, Ok(b"Staging listens on 5433.".to_vec()))];
//! let source = Source::of_folder("vault", files, None);
//!
//! let memory = Memory::from_texts(Layout::floppy(Config::default()), [("MEMORY.md", "# Memory\n")])?;
//! let mut editor = Editor::new(&memory);
//! assert_eq!(import(&mut editor, &source, &Default::default())?.imported[0].path.as_str(), "staging-port.md");
//! assert_eq!(import(&mut editor, &source, &Default::default())?.unchanged, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Loose facts, which nobody ever selected, can go through a review file first: see [`Fact`].
//! This crate touches no disk, clock, environment or terminal.

mod convert;
mod facts;
mod files;
mod fit;
mod formats;
mod grouping;
mod importer;
mod item;
mod json;
mod known;
mod links;
mod loading;
mod loose;
mod personal;
mod place;
mod plan;
mod problems;
mod review;
mod rules;
mod sections;
mod source;
mod summary;

pub use facts::Fact;
pub use files::LinkedFile;
pub use formats::Format;
pub use known::KnownFacts;
pub use plan::{Options, import};
pub use problems::{Skipped, SourceError};
pub use review::{read_review, write_review};
pub use source::Source;
pub use summary::{Imported, Summary};
