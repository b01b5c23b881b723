//! `model`.

use floppy_ops::Session;
use floppy_ops::set_up::model;

use crate::progress::Progress;
use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum ModelStep {
    /// Fetch a model from Hugging Face, or take one from a folder
    Install {
        /// english (182 MB with its reranker), multilingual (480 MB), reranker or a folder [default: english]
        #[arg(value_name = "NAME|DIR")]
        model: Option<String>,
    },
    /// Make the vectors that this memory lacks
    Sync,
    /// Stop using the models, and delete the vectors
    Remove,
}

pub(super) fn run(step: Option<ModelStep>, session: &Session, ui: &Ui) -> Finish {
    let (fetching, embedding) = (Progress::fetching(), Progress::embedding());
    let embedded = |done, all| embedding.count(done, all);
    let state = match step {
        None => model::status(session),
        Some(ModelStep::Install { model }) => model::install(
            session,
            model.as_deref(),
            |done, all| fetching.show(done, all),
            embedded,
        ),
        Some(ModelStep::Sync) => model::sync(session, embedded),
        Some(ModelStep::Remove) => model::remove(session),
    };
    drop((fetching, embedding));
    ui.show(state)
}
