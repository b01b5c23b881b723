//! Development tasks: `cargo xtask --help` lists them.
#![allow(clippy::print_stdout)]

mod ask;
mod baseline;
mod bench;
mod capture;
#[cfg(test)]
mod cycles;
mod demo;
mod docs;
mod fuzz;
mod groups;
mod pairs;
mod prompts;
mod questions;
mod recall;
mod regression;
mod scratch;
#[cfg(test)]
mod tidy;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Ask questions in a clone with the memory and in one without, and compare the answers
    Ask(ask::Options),
    /// Measure capture's digest and the prompt hook's nudge on transcripts with labelled moments
    Capture(capture::Options),
    /// Walk a scratch repository from init to wrap
    Demo {
        /// Also write its HTML report here
        #[arg(long, value_name = "FILE")]
        report: Option<PathBuf>,
    },
    /// Fuzz the parsers with libFuzzer; it needs a C++ compiler
    Fuzz(fuzz::Options),
    /// Flatten memories, regroup them, and compare the halves with their authors' own
    Groups(groups::Options),
    /// Time whole commands against `grep -rc` over the same notes, or with --micro the libraries
    Bench(bench::Options),
    /// Write the generated pages under docs/
    Docs,
    /// Count the labelled pairs of real notes that consolidate meets, beside TF-IDF alone
    Pairs(pairs::Options),
    /// Count the prompts to which the prompt hook adds a hit
    Prompts(prompts::Options),
    /// Measure search and the prompt hook on real memories, with a table of questions about them
    Questions(questions::Options),
    /// Measure search quality on LoCoMo, beside plain FTS5
    Recall {
        /// The data set's JSON file, from snap-research/LoCoMo
        #[arg(long, value_name = "FILE")]
        locomo: PathBuf,
        /// Also measure with this model, by name or folder; it is fetched if need be
        #[arg(long, value_name = "MODEL", num_args = 0..=1, default_missing_value = "english")]
        model: Option<String>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Ask(options) => ask::run(&options, &floppy_repo::Environment::from_process()?)
            .map(|report| print!("{report}")),
        Task::Capture(options) => capture::run(&options),
        Task::Demo { report } => demo::run(report.as_deref()),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Groups(options) => groups::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Docs => docs::write(),
        Task::Pairs(options) => pairs::run(&options),
        Task::Prompts(options) => prompts::run(&options),
        Task::Questions(options) => questions::run(&options),
        Task::Recall { locomo, model } => recall::run(&locomo, model.as_deref()),
    }
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// The binary in `FLOPPY_BINARY`, or else a fresh release build.
fn release_binary() -> Result<PathBuf> {
    if let Some(given) = std::env::var_os("FLOPPY_BINARY") {
        return Ok(std::path::absolute(given)?);
    }
    let mut build = Command::new(env!("CARGO"));
    ensure!(
        build
            .args(["build", "--release", "--package", "floppy-cli"])
            .current_dir(workspace())
            .status()?
            .success(),
        "the build failed"
    );
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    Ok(workspace()
        .join(target)
        .join("release/floppy")
        .with_extension(std::env::consts::EXE_EXTENSION))
}
