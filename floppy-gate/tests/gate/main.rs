//! The gate, on memories made of strings.

mod commits;
mod shared_indexes;
mod writes;
