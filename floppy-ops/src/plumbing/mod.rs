//! The commands that scripts, git and hosts call.

pub mod commit;
pub mod env;
pub mod link;
pub mod lock;
pub mod memory_tool;
pub mod merge_driver;
pub mod store;
