//! The commands that start a memory, or bring one in.

pub mod import;
pub mod init;
#[cfg(feature = "model")]
pub mod model;
#[cfg(not(feature = "model"))]
#[path = "no_model.rs"]
pub mod model;
pub mod trust;
