//! The commands that start a memory, or bring one in.

pub mod import;
pub mod init;
pub mod trust;
