//! A model that runs in this process.

use std::sync::OnceLock;

use floppy_meaning::{Choice, Model};
use floppy_search::{Embedder, ModelError, Reranker};

pub(super) struct Local {
    choice: Choice,
    opened: OnceLock<Result<Model, String>>,
}

impl Local {
    pub(super) fn new(choice: Choice) -> Self {
        Self { choice, opened: OnceLock::new() }
    }

    fn model(&self) -> Result<&Model, ModelError> {
        let open = || self.choice.open().map_err(|error| error.to_string());
        self.opened.get_or_init(open).as_ref().map_err(|reason| reason.as_str().into())
    }
}

impl Embedder for Local {
    fn id(&self) -> String {
        self.choice.id()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        Ok(self.model()?.embed(texts)?)
    }
}

impl Reranker for Local {
    fn rerank(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>, ModelError> {
        Ok(self.model()?.rerank(query, texts)?)
    }
}
