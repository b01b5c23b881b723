//! The heat log: one `YYYY-MM-DD slug` line for each time a note was read.
//!
//! Heat is evidence for a person to weigh. Nothing is ever removed for being cold.
//!
//! ```
//! use floppy_heat::HeatLog;
//!
//! let log = HeatLog::parse("2026-01-05 deploys\n2026-03-01 deploys\n");
//! assert_eq!(log.heat("deploys").reads, 2);
//! assert_eq!(log.heat("billing").last, None);
//! assert!(log.can_tell_cold());
//! ```
//!
//! This crate touches no disk, clock, environment or terminal.

mod log;
mod record;

pub use log::{Heat, HeatLog};
pub use record::{BadSlug, line, rotated, slug_of};
