//! floppy for coding agents: the MCP server, the hooks, capture and reflection on transcripts, and the set-up of each host.
//!
//! **Internal.** The commands, the MCP tools and their JSON are stable; this Rust interface is not.
//!
//! [`transcript::read`] streams what the person and the agent said, without the rest:
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use floppy_agent::transcript::{self, Format};
//!
//! let lines = r#"{"type":"user","isMeta":true,"message":{"content":"Caveat"}}
//! {"type":"user","message":{"content":"Never deploy on Fridays."}}"#;
//! let mut turns = Vec::new();
//! let reading = transcript::read(lines.as_bytes(), |turn| {
//!     turns.push(turn);
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!((reading.format, turns.len(), turns[0].line), (Format::Claude, 1, 2));
//! # Ok::<(), transcript::Error>(())
//! ```

pub mod capture;
pub mod doctor;
pub mod hook;
mod host;
mod label;
pub mod mcp;
pub mod moments;
pub mod reflect;
pub mod setup;
mod skills;
pub mod transcript;
mod wiring;

pub use host::Host;
pub use skills::{SKILLS, Skill};
