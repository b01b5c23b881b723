//! The gate, on memories made of strings.
#![allow(clippy::unwrap_used)]

mod commits;
mod shared_indexes;
mod writes;
