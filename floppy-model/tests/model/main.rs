//! The model, through its public interface.
#![allow(clippy::unwrap_used)]

mod frontmatter;
mod graph;
mod links;
mod markdown;
mod properties;
mod resolver;
mod triggers;
mod values;
