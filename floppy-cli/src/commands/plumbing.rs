//! The commands that scripts and hosts call.

use std::path::PathBuf;

use floppy_agent::{Host, hook, mcp};
use floppy_ops::plumbing::commit::Request;
use floppy_ops::plumbing::lock::Action;
use floppy_ops::plumbing::store::Migration;
use floppy_ops::plumbing::{commit, env, link, lock, memory_tool, merge_driver, store};
use floppy_ops::{Session, safe_text};

use crate::input;
use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Plumbing {
    /// Serve the memory over MCP, on stdin and stdout
    Mcp,
    /// Run one command of the Anthropic API's memory tool, given as JSON on stdin
    MemoryTool,
    /// Answer a host's event on stdin; it always exits 0
    Hook {
        /// Whose format the event has: claude, codex, copilot, cursor, gemini or opencode
        #[arg(long, default_value = "claude")]
        host: Host,
    },
    /// Take, free or show the wrap lock
    Lock {
        #[command(subcommand)]
        action: Option<LockAction>,
    },
    /// Check that these files are exactly the watched changes
    Guard {
        /// The files; without any, one on each line of stdin
        #[arg(value_name = "FILE")]
        files: Vec<String>,
    },
    /// Say whether these files could be committed
    Check {
        /// The files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
    },
    /// Commit these files and no others, then pull and push
    #[command(mut_arg("files", |arg| arg.required(true).help("The files")))]
    Commit(CommitArgs),
    /// Clone and link the store that holds the shared notes
    Store {
        /// Only say whether it is wired
        #[arg(long, conflicts_with = "migrate")]
        check: bool,
        /// Move the notes in this repository into it
        #[arg(long)]
        migrate: bool,
    },
    /// Clone and link the store that holds the private notes
    Workplace {
        /// Show how the private notes on this machine would move into it
        #[arg(long)]
        migrate_local: bool,
        /// Move them
        #[arg(long, requires = "migrate_local")]
        apply: bool,
        /// Use the private store that the committed config names; only for the person whose store it is
        #[arg(long)]
        agree: bool,
    },
    /// Make this memory Claude Code's auto-memory
    Link {
        /// Only say whether it is one
        #[arg(long)]
        check: bool,
    },
    /// Merge an index, a status file or quota.lock; git calls this
    MergeDriver {
        /// The common ancestor (%O)
        base: PathBuf,
        /// This side, which receives the result (%A)
        ours: PathBuf,
        /// The other side (%B)
        theirs: PathBuf,
        /// The file's path in the repository (%P)
        path: Option<String>,
    },
    /// Print the settings in force, and where each came from
    Env,
}

#[derive(clap::Subcommand)]
pub(crate) enum LockAction {
    /// Take it; exit 1 if it is held
    Acquire {
        /// Who takes it
        #[arg(default_value = "session")]
        label: String,
    },
    /// Free it, whoever holds it
    Release,
    /// Show who holds it; exit 1 if anyone does
    Status,
}

#[derive(clap::Args)]
pub(crate) struct CommitArgs {
    /// The commit message; - reads stdin
    #[arg(short, long, value_name = "MSG", allow_hyphen_values = true)]
    message: String,
    /// Only these files; without any, every change to the memory and the status files
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// Pull, but do not push
    #[arg(long)]
    no_push: bool,
}

impl CommitArgs {
    pub(super) fn request(self, push: bool) -> Result<Request, floppy_ops::Failure> {
        Ok(Request {
            message: input::text(self.message)?,
            files: self.files,
            no_push: self.no_push,
            push,
        })
    }
}

impl Plumbing {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        match self {
            Self::Mcp => mcp::serve(session).map(|()| std::process::ExitCode::SUCCESS),
            Self::MemoryTool => answer_memory_tool(session, ui),
            Self::Hook { host } => {
                let seconds = std::env::var("FLOPPY_HOOK_SECONDS")
                    .ok()
                    .and_then(|seconds| seconds.parse::<u16>().ok());
                let limit = seconds.map_or(hook::TIME_LIMIT, |seconds| {
                    std::time::Duration::from_secs(seconds.into())
                });
                let call = hook::Call {
                    environment: session.environment().clone(),
                    dir: session.dir().map(Into::into),
                    host,
                    limit,
                    off: std::env::var("FLOPPY_HOOKS_OFF").unwrap_or_default(),
                };
                ui.print(&hook::run(call, std::io::stdin()), false)
            }
            Self::Lock { action } => {
                let action = match action {
                    Some(LockAction::Acquire { label }) => Action::Acquire(label),
                    Some(LockAction::Release) => Action::Release,
                    Some(LockAction::Status) | None => Action::Status,
                };
                ui.show(lock::lock(session, &action))
            }
            Self::Guard { mut files } => {
                if files.is_empty() && !input::is_at_terminal() {
                    files = input::stdin()?
                        .lines()
                        .filter(|line| !line.trim().is_empty())
                        .map(str::to_owned)
                        .collect();
                }
                ui.show(commit::guard(session, &files))
            }
            Self::Check { files } => ui.show(commit::check(session, &files)),
            Self::Commit(args) => ui.show(commit::commit(session, &args.request(true)?)),
            Self::Store { check: true, .. } => ui.show(store::check_store(session)),
            Self::Store { migrate, .. } => {
                let migration = if migrate { Migration::Apply } else { Migration::Refuse };
                ui.show(store::store(session, migration))
            }
            Self::Workplace { migrate_local, apply, agree } => {
                let migration = match (migrate_local, apply) {
                    (false, _) => Migration::Refuse,
                    (true, false) => Migration::Preview,
                    (true, true) => Migration::Apply,
                };
                ui.show(store::workplace(session, migration, agree))
            }
            Self::Link { check: true } => ui.show(link::check_link(session)),
            Self::Link { check: false } => ui.show(link::link(session)),
            Self::MergeDriver { base, ours, theirs, path } => {
                ui.show(merge_driver::merge(session, [&base, &ours, &theirs], path.as_deref()))
            }
            Self::Env => ui.show(env::env(session)),
        }
    }
}

/// Standard output is what the model is told, so a failure goes there too.
fn answer_memory_tool(session: &Session, ui: &Ui) -> Finish {
    match input::stdin().and_then(|command| memory_tool::run(session, &command)) {
        Err(failure) if !ui.json => {
            ui.print(&safe_text(&memory_tool::failure_text(&failure)), true)?;
            Ok(failure.exit_code().into())
        }
        answer => ui.show(answer),
    }
}
