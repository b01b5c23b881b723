//! The model of a floppy memory: one-fact markdown notes under a small index.
//!
//! A [`Memory`] is an immutable snapshot made from paths and their bytes, so a
//! folder, a git revision and a string in a test are the same thing. It holds
//! [`Note`]s, index [`Document`]s and the files that could not be read. Parsing
//! is total: a damaged file yields what could be read, and says where it broke.
//!
//! [`Markdown`] is the structure of a text: its blocks, headings, code and links. A
//! document parses it on first use, and a caller that holds only a string gets the same.
//!
//! A change is data. A [`Plan`] lists each file with the bytes it expects and
//! the bytes it leaves, and [`Memory::after`] shows the outcome without a disk.
//!
//! ```
//! use floppy_model::{Evidence, Layout, Memory};
//!
//! let memory = Memory::from_texts(Layout::plain(), [
//!     ("port.md", "---\ndescription: Staging: port 5433\nevidence: Measured\n---\nSee [[VPN]]."),
//!     ("vpn.md", "The VPN drops idle connections."),
//! ])?;
//!
//! let port = memory.find("port").expect("a note with this slug");
//! assert_eq!(port.description(), Some("Staging: port 5433"));
//! assert_eq!(port.evidence(), Some(Evidence::Measured));
//!
//! let linked = memory.linked_note(port.path(), &port.links()[0]);
//! assert_eq!(linked.map(|note| note.slug()), Some("vpn"));
//! # Ok::<(), floppy_model::PathError>(())
//! ```
//!
//! This crate touches no disk, clock, environment or terminal.

mod anchors;
mod citation;
mod config;
mod config_keys;
mod date;
mod document;
mod doubts;
mod file;
mod frontmatter;
mod graph;
mod layout;
pub mod limits;
mod link;
mod markdown;
mod memory;
mod names;
mod note;
mod path;
mod plan;
mod resolver;
mod scope;
mod settings;
mod text;
mod trigger;
mod words;

pub use anchors::Anchors;
pub use citation::{Citation, CitationError, Drift, Followed};
pub use config::Config;
pub use config_keys::PERSONAL_KEYS;
pub use date::{DateError, days_between, parse_date};
pub use document::Document;
pub use doubts::Doubt;
pub use file::File;
pub use frontmatter::{Field, Fragility, Frontmatter, Hazard, Header, yaml_scalar};
pub use graph::{LinkGraph, Reached};
pub use jiff::civil::Date;
pub use layout::{INDEX_FILE, Layout, QUOTA_FILE, ROUTER_FILE, Role};
pub use link::{Link, LinkKind};
pub use markdown::{Block, BlockKind, Heading, Markdown, first_words, outline, plain_text};
pub use memory::Memory;
pub use names::{composed, name_key, without_case};
pub use note::{Evidence, NewNote, Note, NoteType, UnknownValue};
pub use path::{Location, PathError, RelPath, dir_and_parents, parent_dir};
pub use plan::{Change, ChangeKind, Plan};
pub use resolver::{LinkForm, Resolver};
pub use scope::{Audience, Place, Scope, ScopeName, Subject, UnknownScope, Validity};
pub use settings::{Problem, Setting, Settings};
pub use text::{Position, Splice, Text, Unreadable, fingerprint, lines, size, splice};
pub use trigger::{Trigger, TriggerError, TriggerKind, parse_switch};
pub use words::{Thousands, age, clip, count, one_line};
