//! Runs a small BERT model in this process, on the CPU.
//!
//! **Internal.** This Rust interface may change in any release.
//!
//! A [`Hub`] fetches a [`Published`] model into the Hugging Face cache. [`Installed`] is the record
//! of the models that a person has chosen, and each [`Choice`] in it notices when its files change.
//! A [`Model`] turns texts into vectors or, if it is a reranker, scores texts against a query.
//!
//! ```
//! use floppy_meaning::{Installed, Model};
//!
//! let folder = tempfile::tempdir()?;
//! assert!(Installed::read(&folder.path().join("model.json"))?.embedder.is_none());
//! assert!(Model::open(folder.path()).is_err_and(|error| error.to_string().contains("config.json")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Only [`Hub::fetch`] uses the network. This crate knows nothing of notes.

mod bert;
mod checksum;
mod error;
mod hub;
mod installed;
mod model;
mod published;
mod vocabulary;
mod weights;

pub use error::Error;
pub use hub::Hub;
pub use installed::{Choice, Installed};
pub use model::{Job, Model};
pub use published::{ENGLISH, MULTILINGUAL, PUBLISHED, Published, RERANKER};
