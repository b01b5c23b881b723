//! Text analysis for agent memories.
//!
//! An [`Analyzer`] turns prose, identifiers and text without spaces into terms.
//! [`find_secrets`] and [`mask_secrets`] keep credentials out of notes and output,
//! [`printable`] keeps control characters away from terminals, and [`nearest`]
//! suggests what a mistyped name meant.
//!
//! ```
//! use floppy_text::{mask_secrets, nearest};
//!
//! let line = "Connect to postgres://app:k3Jq9vTz@db/main";
//! assert_eq!(mask_secrets(line), "Connect to postgres://app:********@db/main");
//! assert_eq!(nearest("deploi", ["deploy", "debug"], 3), ["deploy"]);
//! ```
//!
//! This crate touches no disk, clock, environment or terminal.

mod analyzer;
mod clash;
mod encoded;
mod irregular;
mod language;
mod marks;
mod nearest;
mod printable;
mod secret;
mod shell;
mod slips;
mod split;
mod subject;

pub use analyzer::{Analyzer, Term, Token, TokenKind};
pub use clash::Clash;
pub use encoded::scan_for_secrets;
pub use marks::without_optional_marks;
pub use nearest::nearest;
pub use printable::{is_unprintable, printable};
pub use secret::{ALLOW_MARKER, Secret, find_secrets, mask_secrets};
pub use shell::shell_word;
pub use slips::Slip;
pub use split::is_unspaced;
pub use subject::Named;
