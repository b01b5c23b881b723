//! The commands that read a memory.

pub mod history;
pub mod links;
pub mod overview;
pub mod search;
pub mod show;
pub mod start;
pub mod status;
