//! The `floppy` command line: it parses arguments, calls one operation and prints.
//!
//! **Internal.** The commands, flags and JSON are stable; this Rust interface is not.
//!
//! ```
//! let command = floppy_cli::command();
//! assert!(command.try_get_matches_from(["floppy", "lint", "--json"]).is_ok());
//! ```

mod args;
mod commands;
mod input;
mod log;
mod manual;
mod progress;
mod review;
mod ui;

use std::ffi::OsString;
use std::process::ExitCode;

use args::Cli;
pub use args::{command, groups};
use clap::Parser;
use floppy_ops::{Failure, Session};
use floppy_repo::Environment;
pub use manual::{help, manual, reference};
use ui::Ui;

/// Runs floppy with a process's arguments, and gives its exit code.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    log::start();
    let code = dispatch(&arguments);
    // To a host, any other code is an error, and 2 drops the user's prompt.
    if is_hook(&arguments) { ExitCode::SUCCESS } else { code }
}

/// Whether the command is `hook`, even if the rest cannot be parsed.
fn is_hook(arguments: &[OsString]) -> bool {
    let takes_value =
        |word: &OsString| ["-C", "--dir", "--color", "--host"].iter().any(|flag| word == flag);
    let mut words = arguments
        .windows(2)
        .filter(|pair| !takes_value(&pair[0]) && !pair[1].as_encoded_bytes().starts_with(b"-"));
    words.next().is_some_and(|pair| pair[1] == "hook")
}

fn dispatch(arguments: &[OsString]) -> ExitCode {
    // The grouped help is costly to build, so it is left out until a first try fails.
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            return misuse(
                command().try_get_matches_from(arguments).err().unwrap_or(error),
                arguments,
            );
        }
    };
    let ui = Ui::new(cli.json, cli.color);
    let session = match session(&cli) {
        Ok(session) => session,
        Err(failure) => return ui.fail(&failure),
    };
    let interface = commands::Interface { command_line: command, manual };
    let result = commands::run(cli.command, &session, &ui, &interface);
    session.finish();
    ui.notices(&session.notices());
    // The process is about to end, and freeing a large memory note by note takes a tenth of its time.
    std::mem::forget(session);
    result.unwrap_or_else(|failure| ui.fail(&failure))
}

fn session(cli: &Cli) -> Result<Session, Failure> {
    let mut environment = Environment::from_process()?;
    if let Some(dir) = &cli.directory {
        environment = environment.in_dir(dir)?;
    }
    let session = Session::new(environment, cli.dir.clone()).with_dry_run(cli.dry_run);
    if input::is_typed_by_a_person() {
        session.take_as_approved();
    }
    Ok(session)
}

/// Prints help, the version, or what is wrong with the arguments.
fn misuse(error: clap::Error, arguments: &[OsString]) -> ExitCode {
    if !error.use_stderr() {
        // A closed pipe is no failure.
        error.print().ok();
        return ExitCode::SUCCESS;
    }
    let wants_json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    let text = error.render().to_string();
    let (message, rest) = text.split_once("\n\n").unwrap_or((&text, "run it with `--help`"));
    let failure = Failure::usage(
        message.trim_start_matches("error: ").trim(),
        rest.trim().trim_start_matches("tip: ").replace("\n\n", "\n"),
    );
    Ui::new(wants_json, clap::ColorChoice::Auto).fail(&failure)
}
