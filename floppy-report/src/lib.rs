//! What floppy shows of a whole memory at once.
//!
//! A [`Brief`] is what an agent reads at the start of a session. It is a list of
//! [`Section`]s, and [`Brief::within`] cuts it from the end and says what it left out.
//!
//! ```
//! use floppy_report::{Brief, Section};
//!
//! let brief = Brief::new([
//!     Section::new("status", "Project status", "All green.", "floppy now"),
//!     Section::new("router", "Router", &"- [A](a.md) — hook\n".repeat(50), "floppy show MEMORY.md"),
//! ]);
//! let short = brief.within(200).to_string();
//! assert!(short.len() <= 200 && short.contains("All green.") && short.contains("floppy show MEMORY.md"));
//! ```
//!
//! A [`Page`] is the same memory for a person: one HTML file that needs no network. It opens with
//! the [`Verdict`], which says how the memory is and what to run next.
//!
//! This crate touches no disk, clock, environment or terminal.

mod brief;
mod excerpt;
mod page;
mod sections;
mod verdict;

pub use brief::{Brief, Section};
pub use excerpt::{Excerpt, OutlineEntry, Part, PartError};
pub use page::{Page, Sample};
pub use sections::{attention, halves, pins, unfiled};
pub use verdict::{Verdict, command_line};
