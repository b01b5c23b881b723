//! The model, through its public interface.
#![allow(clippy::unwrap_used)]

mod frontmatter;
mod links;
mod properties;
mod values;
