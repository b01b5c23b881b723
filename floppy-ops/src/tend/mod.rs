//! The commands that keep a memory healthy.

pub mod audit;
pub mod consolidate;
pub mod explain;
pub mod heat;
pub mod inbox;
pub mod index;
pub mod lint;
pub mod quota;
pub mod regroup;
pub mod report;
pub mod verify;
