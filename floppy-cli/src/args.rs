//! The global options, and the help's grouping of commands.

use std::path::PathBuf;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::commands::{Command, Plumbing, Read, SetUp, Tend, Write};

/// Long-term memory for coding agents: one-fact markdown notes in git. With no command, floppy says how the memory is and what to run next.
#[derive(Parser)]
#[command(name = "floppy", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = GLOBAL)]
    pub(crate) directory: Option<PathBuf>,
    /// Work on a plain folder of notes
    #[arg(long, value_name = "DIR", global = true, help_heading = GLOBAL)]
    pub(crate) dir: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true, help_heading = GLOBAL)]
    pub(crate) json: bool,
    /// Show what would change, and write nothing
    #[arg(long, global = true, help_heading = GLOBAL)]
    pub(crate) dry_run: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true, help_heading = GLOBAL)]
    pub(crate) color: ColorChoice,
}

const GLOBAL: &str = "Global options";

/// The commands under each heading of the help.
pub fn groups() -> Vec<(&'static str, Vec<clap::Command>)> {
    fn of<Group: Subcommand>() -> Vec<clap::Command> {
        Group::augment_subcommands(clap::Command::new("floppy"))
            .get_subcommands()
            .cloned()
            .collect()
    }
    vec![
        ("Read", of::<Read>()),
        ("Write", of::<Write>()),
        ("Tend", of::<Tend>()),
        ("Set up", of::<SetUp>()),
        ("Plumbing", of::<Plumbing>()),
    ]
}

/// The whole command line, with its help in groups.
pub fn command() -> clap::Command {
    let group = |(heading, commands): (&str, Vec<clap::Command>)| {
        let line = |command: &clap::Command| {
            format!("  {:14}{}\n", command.get_name(), command.get_about().unwrap_or_default())
        };
        format!("{heading}:\n{}\n", commands.iter().map(line).collect::<String>())
    };
    let groups: String = groups().into_iter().map(group).collect();
    Cli::command().help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}Options:\n{{options}}"
    ))
}
