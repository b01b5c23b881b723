//! Frontmatter, read the way its author meant it.
//!
//! Real notes are often not valid YAML, and YAML's typing changes values such as
//! `1.10` and `NO`. So this reader goes by lines and keeps every value as text. A
//! strict parser is asked only whether other tools would stumble.

mod field;
mod hazard;
mod header;
mod read;
mod scalar;
mod shape;
mod strict;
mod write;

pub use field::Field;
pub use hazard::Hazard;
pub use header::{Frontmatter, Header};
pub use scalar::yaml_scalar;
pub use strict::Fragility;
