//! `reflect`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use floppy_agent::capture;
use floppy_agent::reflect::{self, Options, Reasoner};
use floppy_ops::Session;

use crate::ui::{Finish, Ui};

#[derive(clap::Args)]
pub(crate) struct ReflectArgs {
    /// A session's .jsonl file, or OpenCode's database or export; without it, those that the hooks have seen
    transcript: Option<PathBuf>,
    /// claude, codex, gemini, or any command that reads a prompt on stdin and prints the answer
    #[arg(long, value_name = "AGENT")]
    with: Option<Reasoner>,
    /// The most moments of each transcript
    #[arg(short = 'n', long, value_name = "N", default_value_t = capture::USUAL_LIMIT)]
    limit: NonZeroUsize,
    /// Stop the agent after this long
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    timeout: NonZeroU64,
    /// Include what is marked as reviewed
    #[arg(long)]
    all: bool,
}

impl ReflectArgs {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        let options = Options {
            named: self.transcript.as_deref(),
            whole: self.all,
            limit: self.limit.get(),
            reasoner: self.with,
            patience: Duration::from_secs(self.timeout.get()),
        };
        ui.show(reflect::reflect(session, &options))
    }
}
