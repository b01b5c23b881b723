//! Finds the moments of a session that may hold a lasting fact. It needs no memory and no model.
//!
//! A turn is cut into sentences, each sentence shows some [signs](SIGN_NAMES), and a logistic model
//! says how likely it is to state such a fact. `cargo xtask capture --fit` gives the model's weights.

mod cues;
mod lasting;
mod moment;
mod ranking;
mod remark;
mod sentences;
mod signs;

pub(crate) use lasting::lasting_sentence;
pub use moment::{Moment, shorten_together};
pub use ranking::{Picker, Pool};
pub use remark::{Remark, Remarks, Statement};
pub(crate) use sentences::{TURN_BYTES_MAX, all_sentences};
pub use signs::{SIGN_NAMES, Signs, Weights};
