//! What search asks of a model. It runs none itself.

/// Why a model gave no result.
pub type ModelError = Box<dyn std::error::Error + Send + Sync>;

/// Turns texts into vectors that lie close together where the texts mean the same.
pub trait Embedder: Sync {
    /// What tells it from every model that gives other vectors.
    fn id(&self) -> String;

    /// One vector of length 1 for each text.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError>;
}

/// Reads a query beside each text.
pub trait Reranker: Sync {
    /// For each text, the log odds that it answers the query.
    fn rerank(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>, ModelError>;
}
