//! Why a change cannot be planned.

use floppy_model::RelPath;

/// A change that was refused. It states facts; what to run next is the caller's to say.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// A name has no letter or digit, or is a path.
    #[error("`{0}` cannot be made into a slug")]
    BadSlug(String),
    /// A half is too deep, leaves the memory, or is the name of a scope.
    #[error("`{0}` cannot be a half or a group")]
    BadHalf(String),
    /// A text that is needed is blank.
    #[error("the {0} is empty")]
    Empty(&'static str),
    /// Another file has this slug, in some spelling.
    #[error("`{0}` already exists")]
    Occupied(RelPath),
    /// Another note has the same description and body.
    #[error("`{0}` already says exactly this")]
    Duplicate(RelPath),
    /// There is no note or index that can be read at this path.
    #[error("there is nothing to change at `{0}`")]
    Missing(RelPath),
    /// A file that must be changed cannot be read or parsed, and writing it could lose text.
    #[error("`{0}` is damaged, so floppy does not write to it")]
    Damaged(RelPath),
    /// The result would be past the limit for a file or for frontmatter.
    #[error("`{0}` would not be readable: {1}")]
    Unreadable(RelPath, floppy_model::Unreadable),
    /// The text to replace is not there.
    #[error("`{0}` does not have that text in its description or body")]
    NoMatch(RelPath),
    /// The text to replace is there more than once.
    #[error("`{0}` has that text {1} times")]
    Ambiguous(RelPath, usize),
    /// Other files link to a note that would go with no successor.
    #[error("`{note}` is linked from {}", .from.join(", "))]
    Linked {
        /// The note.
        note: RelPath,
        /// The first few of those files.
        from: Vec<String>,
    },
    /// A note would take its own place.
    #[error("`{0}` cannot take its own place")]
    Itself(RelPath),
    /// A private note's text would become shared.
    #[error("`{0}` is private, and is never merged into a shared note")]
    Private(RelPath),
    /// The status file has no such section.
    #[error("the status file has no section `{0}`")]
    NoSection(String),
    /// A code fence or a comment is not closed, and would swallow the sections after it.
    #[error("a code fence or a comment is not closed, so the sections would run together")]
    Unclosed,
    /// A note that is to be split has no section.
    #[error("`{0}` has no heading to split it at")]
    NoHeadings(RelPath),
}
