//! Ranked search over a memory. It needs no model, and can use one.
//!
//! A [`Searcher`] keeps a derived index and brings it up to date before every query.
//! The index picks candidates by BM25. They are then read from their files and ranked by
//! their best passage, so a hit always shows what the note says now.
//!
//! ```
//! use floppy_model::{Layout, Memory};
//! use floppy_search::{Query, Searcher};
//!
//! let memory = Memory::from_texts(Layout::plain(), [
//!     ("retries.md", "The gateway bans clients that keep retrying."),
//!     ("deploys.md", "No deploys on Fridays."),
//! ])?;
//! let found = Searcher::of_memory(&memory).search(&Query::new("why was the client banned?"))?;
//! assert_eq!(found.hits[0].slug, "retries");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With an [`Embedder`] it ranks by meaning too. [`Graph`] follows the links between notes.

mod alike;
mod bm25;
mod collection;
mod concepts;
mod dates;
mod discard;
mod error;
mod exact;
mod grams;
mod graph;
mod hit;
mod index;
mod meaning;
mod models;
mod nearness;
mod neighbours;
mod order;
mod page;
mod postings;
mod query;
mod rank;
mod retrieve;
mod searcher;
mod vectors;

pub use alike::Alike;
pub use error::Error;
pub use graph::{Direction, Graph, Step};
pub use hit::{Fit, Found, Hit};
pub use meaning::Coverage;
pub use models::{Embedder, ModelError, Reranker};
pub use neighbours::{Advice, Neighbour, neighbours, neighbours_query};
pub use query::{Filter, Query};
pub use searcher::{Searcher, VECTORS_FILE};
