//! Sorts notes into topics that a person would choose.
//!
//! A topic starts from a word that several names share, so it always has a name. The other notes
//! join the topic that their texts and links are nearest to, or stay loose. A [`Sorter`] does that
//! for one index, [`arrange`] for a whole tree, and [`describe`] says what a folder holds.
//!
//! ```
//! use floppy_topics::{Room, Sorter, Subject};
//!
//! let subjects = [
//!     Subject::new("deploy-window", "Ship to production before noon."),
//!     Subject::new("deploy-rollback", "Roll production back with the old tag."),
//!     Subject::new("session-2026-03-01-deploy", "Production took the new tag."),
//!     Subject::new("tabs", "Makefiles need them."),
//!     Subject::new("port", "Staging listens on 5433."),
//! ];
//! let room = Room { places: 10, capacity: 30 };
//! let topics = Sorter::new("en", &subjects).divide("", &[0, 1, 2, 3, 4], &[], room);
//! assert_eq!((topics[0].title.as_str(), &topics[0].members[..]), ("Deploy", &[0, 1, 2][..]));
//! ```
//!
//! The same input always gives the same topics, in time that grows linearly. This crate touches no
//! disk, clock, environment or terminal.

mod arrange;
mod describe;
mod find;
mod sorter;
mod spelling;
mod subject;
mod title;
mod vector;
mod words;

pub use arrange::{Limit, Shelf, arrange};
pub use describe::describe;
pub use find::TOPIC_MIN;
pub use sorter::{OTHER, Room, Sorter, Topic};
pub use spelling::spelled;
pub use subject::Subject;
pub use words::is_topic;
