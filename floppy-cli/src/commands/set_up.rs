//! The commands that are run once.

use std::path::PathBuf;

use floppy_agent::setup::{Audience, setup};
use floppy_ops::Session;
use floppy_ops::set_up::{import, init, trust};

use super::model::{self, ModelStep};
use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum SetUp {
    /// Start a memory in this repository; it overwrites nothing
    Init(InitArgs),
    /// Bring another tool's memory in, as one operation
    Import(ImportArgs),
    /// Wire a host: MCP, hooks, skills and instructions
    Setup {
        /// claude, codex, copilot, cursor, gemini, opencode, vscode or windsurf; any other gets AGENTS.md and an MCP snippet
        host: String,
        /// Whose settings [default: me for claude, both for windsurf and with --remove, and otherwise team]
        #[arg(long = "for", value_name = "WHOM")]
        audience: Option<Whom>,
        /// Take it all out again
        #[arg(long)]
        remove: bool,
    },
    /// Show or install the optional model that lets search go by meaning
    Model {
        #[command(subcommand)]
        step: Option<ModelStep>,
    },
    /// Check the config, the stores, the merge driver and the hosts
    Doctor,
    /// Allow the paths, remotes and script that this repository names outside itself
    Trust {
        /// Take back what was allowed
        #[arg(long)]
        revoke: bool,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

fn format_help() -> String {
    format!("Its format: {}", floppy_import::Format::NAMES.join(", "))
}

#[derive(clap::Args)]
pub(crate) struct ImportArgs {
    /// A folder or a file; without it, this repository's Claude Code auto-memory, or what --from codex or serena finds
    source: Option<PathBuf>,
    #[arg(long, value_name = "FORMAT", help = format_help())]
    from: Option<floppy_import::Format>,
    /// Take the notes that have changed in the source since the last import
    #[arg(long)]
    update: bool,
    /// Back Claude Code's folder up, and link it to this memory
    #[arg(long)]
    link: bool,
    /// Take loose facts with no review
    #[arg(long)]
    all: bool,
    /// Write the review file for loose facts here
    #[arg(long, value_name = "FILE", conflicts_with = "all")]
    plan: Option<PathBuf>,
    /// Import the facts that a review file approves
    #[arg(long, value_name = "FILE", conflicts_with_all = ["source", "from", "link", "all", "plan"])]
    apply: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Whom {
    Me,
    Team,
}

#[derive(clap::Args)]
pub(crate) struct InitArgs {
    /// The repository, if it is not the one around the working directory
    #[arg(long, value_name = "PATH")]
    repo: Option<PathBuf>,
    /// The memory folder [default: .agent-memory]
    #[arg(long, value_name = "DIR")]
    memory_dir: Option<String>,
    /// The language that notes are written in [default: en]
    #[arg(long)]
    language: Option<String>,
    /// Keep the memory in this git repository, apart from the code
    #[arg(long, value_name = "URL", requires = "memory_key")]
    memory_repo: Option<String>,
    /// This project's name in that repository
    #[arg(long, value_name = "KEY", requires = "memory_repo")]
    memory_key: Option<String>,
    /// Where that repository is cloned
    #[arg(long, value_name = "DIR")]
    memory_repo_dir: Option<String>,
    /// Where stores are kept [default: ~/agents_memory]
    #[arg(long, value_name = "DIR")]
    agents_memory_dir: Option<String>,
}

/// What `completions` and `man` describe. The program passes it in, since it is made of the commands.
pub(crate) struct Interface {
    pub(crate) command_line: fn() -> clap::Command,
    pub(crate) manual: fn() -> String,
}

impl SetUp {
    pub(crate) fn run(self, session: &Session, ui: &Ui, interface: &Interface) -> Finish {
        match self {
            Self::Init(args) => args.run(session, ui),
            Self::Setup { host, audience, remove } => {
                let audience = audience
                    .map(|whom| if let Whom::Me = whom { Audience::Me } else { Audience::Team });
                ui.show(setup(session, &host, audience, remove))
            }
            Self::Import(ImportArgs { apply: Some(file), .. }) => {
                ui.show(import::apply(session, &file))
            }
            Self::Import(ImportArgs { source, from, update, link, all, plan, .. }) => ui.show(
                import::import(session, &import::Options { source, from, update, all, plan, link }),
            ),
            Self::Model { step } => model::run(step, session, ui),
            Self::Man => ui.print(&(interface.manual)(), false),
            Self::Doctor => ui.show(floppy_agent::doctor::doctor(session)),
            Self::Trust { revoke } => ui.show(trust::trust(session, revoke)),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                let mut command_line = (interface.command_line)();
                clap_complete::generate(shell, &mut command_line, "floppy", &mut script);
                ui.print(&String::from_utf8_lossy(&script), false)
            }
        }
    }
}

impl InitArgs {
    fn run(self, session: &Session, ui: &Ui) -> Finish {
        let options = init::Options {
            memory_dir: self.memory_dir,
            language: self.language,
            memory_repo: self.memory_repo,
            memory_key: self.memory_key,
            memory_repo_dir: self.memory_repo_dir,
            agents_memory_dir: self.agents_memory_dir,
        };
        let environment = session.environment().in_dir(&self.repo.unwrap_or_default())?;
        let session = Session::new(environment, session.dir().map(Into::into))
            .with_dry_run(session.is_dry_run());
        let outcome = init::init(&session, &options);
        ui.notices(&session.notices());
        ui.show(outcome)
    }
}
