//! Everything that floppy prints passes through here.

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::ColorChoice;
use floppy_ops::{Failure, FailureKind, Outcome, safe_json, safe_text};

/// A command's exit code, or why it has none.
pub(crate) type Finish = Result<ExitCode, Failure>;

pub(crate) struct Ui {
    pub(crate) json: bool,
    color: ColorChoice,
}

impl Ui {
    pub(crate) fn new(json: bool, color: ColorChoice) -> Self {
        Self { json, color }
    }

    pub(crate) fn has_color(&self) -> bool {
        match self.color {
            ColorChoice::Auto => {
                anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
            chosen => chosen == ColorChoice::Always,
        }
    }

    /// Prints an outcome as text or JSON.
    pub(crate) fn show(&self, outcome: Result<impl Outcome, Failure>) -> Finish {
        let outcome = outcome?;
        self.print(
            &if self.json { safe_json(&outcome) } else { safe_text(&outcome) },
            outcome.failed(),
        )
    }

    /// Prints text that is already safe for a terminal.
    pub(crate) fn print(&self, text: &str, failed: bool) -> Finish {
        let mut stdout = anstream::AutoStream::always(io::stdout().lock());
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            // The reader has all that it wanted.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                let message = format!("cannot write the result: {error}");
                let hint = "check where the output goes";
                Err(Failure::new(FailureKind::Io, message, hint).caused_by(error))
            }
            _ => Ok(ExitCode::from(u8::from(failed))),
        }
    }

    pub(crate) fn notices(&self, notices: &[String]) {
        for notice in notices {
            say(&format!("note: {notice}"));
        }
    }

    pub(crate) fn fail(&self, failure: &Failure) -> ExitCode {
        let mut cause = failure.source();
        while let Some(error) = cause {
            tracing::debug!(?error, "caused by");
            cause = error.source();
        }
        if !self.json
            || self.print(&safe_json(&serde_json::json!({"error": failure})), true).is_err()
        {
            say(failure);
        }
        ExitCode::from(failure.exit_code())
    }
}

/// Writes a line to stderr. If that is closed, there is nowhere left to say so.
pub(crate) fn say(line: &impl std::fmt::Display) {
    writeln!(io::stderr(), "{}", safe_text(line)).ok();
}
