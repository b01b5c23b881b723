//! floppy for coding agents: the MCP server, the hooks, capture from transcripts, and the set-up of each host.
//!
//! **Internal.** The commands, the MCP tools and their JSON are stable; this Rust interface is not.
//!
//! A [`transcript::Reader`] streams what the person and the agent said, without the rest:
//!
//! ```
//! use floppy_agent::transcript::Reader;
//!
//! let lines = r#"{"type":"user","isMeta":true,"message":{"content":"Caveat"}}
//! {"type":"user","message":{"content":"Never deploy on Fridays."}}"#;
//! let turns: Vec<_> = Reader::new(lines.as_bytes()).collect::<Result<_, _>>()?;
//! assert_eq!((turns.len(), turns[0].line), (1, 2));
//! # Ok::<(), std::io::Error>(())
//! ```

pub mod capture;
pub mod doctor;
pub mod hook;
mod host;
mod label;
pub mod mcp;
pub mod setup;
mod skills;
pub mod transcript;

pub use host::Host;
pub use skills::{SKILLS, Skill};
