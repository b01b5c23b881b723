//! What can go wrong in a search.

/// Why a search has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The regular expression is not valid.
    #[error("{0}")]
    Pattern(String),
    /// The index was not ready by the deadline. What was done is kept.
    #[error("the search index is not ready")]
    NotReady,
    /// Even an index in memory failed.
    #[error("the search index failed: {0}")]
    Index(String),
    /// The model gave no vectors.
    #[error("the model failed: {0}")]
    Model(String),
    /// The vectors cannot be saved.
    #[error("the vectors cannot be saved: {0}")]
    Vectors(String),
}
