//! The commands that change a memory.

pub mod add;
pub mod edit;
pub mod halves;
pub mod now;
pub mod undo;
pub mod wrap;
