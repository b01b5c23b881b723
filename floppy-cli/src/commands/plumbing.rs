//! The commands that scripts and hosts call.

use floppy_ops::{Session, env};

use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Plumbing {
    /// Print the settings in force
    Env,
}

impl Plumbing {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        match self {
            Self::Env => ui.show(env::env(session)),
        }
    }
}
