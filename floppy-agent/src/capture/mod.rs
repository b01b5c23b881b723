//! What past sessions hold for the memory: a digest to select from, a few moments for a hook, a
//! search, and a note's source. Nothing here writes a note or stores a transcript's text.

mod choice;
mod digest;
mod done;
mod ledger;
mod recap;
mod said;
mod scan;
mod seen;
mod selection;
mod source;
mod unreviewed;

pub use digest::{CHARS_FOR_EACH, Digest, USUAL_LIMIT, capture};
pub use done::{Marked, mark_done};
pub(crate) use recap::{best_unreviewed, dropped_moments};
pub use said::{Said, search};
pub(crate) use seen::{SeenSession, note_session, unreviewed_besides};
pub(crate) use selection::{Chosen, covering};
pub use source::{Sources, sources};
pub(crate) use unreviewed::{Unreviewed, Waiting};
