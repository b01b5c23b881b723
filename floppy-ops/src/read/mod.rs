//! The commands that read a memory.

mod branches;
pub mod history;
pub mod links;
mod other_notes;
pub mod overview;
pub mod search;
pub mod show;
pub mod start;
pub mod status;
