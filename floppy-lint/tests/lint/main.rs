//! The engine as another tool sees it.
#![allow(clippy::unwrap_used)]

mod fixes;
mod offers;
mod scope;
