//! The models that the person has installed, in the form that search takes them.

#[cfg(feature = "model")]
mod local;

use std::fmt;
use std::path::PathBuf;

use floppy_repo::Environment;
use floppy_search::{Embedder, Reranker};

/// Neither is opened before it is first run.
#[derive(Default)]
pub(crate) struct Models {
    pub(crate) embedder: Option<Box<dyn Embedder + Send>>,
    pub(crate) reranker: Option<Box<dyn Reranker + Send>>,
}

/// The choice holds in all of a person's projects, and no repository can make it for them.
pub(crate) fn record_path(environment: &Environment) -> PathBuf {
    environment.state_dir.join("model.json")
}

impl Models {
    /// Those of the record, or why it cannot be used.
    #[cfg(feature = "model")]
    pub(crate) fn installed(environment: &Environment) -> Result<Self, String> {
        let record = floppy_meaning::Installed::read(&record_path(environment));
        let record = record.map_err(|error| error.to_string())?;
        Ok(Self {
            embedder: record.embedder.map(|choice| Box::new(local::Local::new(choice)) as _),
            reranker: record.reranker.map(|choice| Box::new(local::Local::new(choice)) as _),
        })
    }

    /// None, and a reason if another build has installed one.
    #[cfg(not(feature = "model"))]
    pub(crate) fn installed(environment: &Environment) -> Result<Self, String> {
        if record_path(environment).exists() {
            return Err("this floppy was built without the `model` feature".to_owned());
        }
        Ok(Self::default())
    }
}

impl fmt::Debug for Models {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Models")
            .field("has_embedder", &self.embedder.is_some())
            .field("has_reranker", &self.reranker.is_some())
            .finish()
    }
}
