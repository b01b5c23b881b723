//! The ceilings of a memory, and the ratchet that moves them.
//!
//! [`Quota`] reads `quota.lock`, [`Usage`] measures a memory, and a [`Fill`] sets one
//! against the other. A cap moves only to [`rule_cap`]: the corpus plus a tenth.
//!
//! ```
//! use floppy_quota::{Band, Fill, rule_cap};
//!
//! let corpus = Fill::new(48_500, 50_000);
//! assert_eq!(corpus.band(), Band::Near);
//! assert_eq!(rule_cap(corpus.used), 54_000);
//! assert!(corpus.may_rise_to(54_000) && !corpus.may_rise_to(90_000));
//! ```
//!
//! This crate touches no disk, clock, environment or terminal.

mod fill;
mod lock;
mod pins;
mod raise;
mod ratchet;
mod usage;

pub use fill::{Band, Fill};
pub use lock::Quota;
pub use pins::Pins;
pub use raise::Raise;
pub use ratchet::{CapMove, RatchetError, first_lock, raise, rule_cap, tighten};
pub use usage::Usage;
