//! The commands that keep a memory healthy.

use floppy_ops::tend::lint::Format;
use floppy_ops::tend::{audit, explain, heat, index, lint, quota, regroup, report, verify};
use floppy_ops::{Failure, Outcome, Session};

use super::inbox::InboxAction;
use super::values::AtArg;
use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Tend {
    /// Check every note, link, index and ceiling (a size limit)
    Lint(LintArgs),
    /// Say why a lint rule matters and how to satisfy it
    Explain {
        /// The rule; without it, all are listed
        rule: Option<String>,
    },
    /// Show the index tree and how full each index is
    Index {
        #[command(subcommand)]
        action: Option<IndexAction>,
    },
    /// Show how full each ceiling (a size limit) is, move one, or audit the raises
    Quota {
        #[command(subcommand)]
        action: Option<QuotaAction>,
        #[command(flatten)]
        at: AtArg,
    },
    /// Log that notes were read, or report the hot and cold ones
    Heat {
        /// The notes that were read
        #[arg(value_name = "SLUG")]
        slugs: Vec<String>,
    },
    /// Show what has changed in the code that notes rest on
    Verify {
        /// A slug or a path; without it, every note
        note: Option<String>,
        /// Record that the note still holds: cite the code as it is now, and set as_of to today; without NOTE, do so for each drifted note
        #[arg(long)]
        confirm: bool,
    },
    /// Propose merges, rewrites and deletions, and apply those that are approved
    Consolidate(super::consolidate::ConsolidateArgs),
    /// Ask your own agent what past sessions should add to the memory; its answers go to the inbox
    Reflect(super::reflect::ReflectArgs),
    /// List, show, approve, edit or decline the changes that wait for a person
    Inbox {
        #[command(subcommand)]
        action: Option<InboxAction>,
    },
    /// Write one HTML page of what the memory holds and what needs tending
    Report {
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: std::path::PathBuf,
        /// Include the private notes
        #[arg(long)]
        private: bool,
    },
}

#[derive(clap::Args)]
#[command(mut_arg("at", |arg| arg.conflicts_with_all(["fix", "unsafe_fixes"])))]
pub(crate) struct LintArgs {
    /// How to write the findings
    #[arg(long, default_value = "text")]
    format: LintFormat,
    /// Show every finding, however many there are of one kind
    #[arg(long)]
    all: bool,
    /// Make the repairs that lose no text and cross no ceiling
    #[arg(long)]
    fix: bool,
    /// Also make those that need judgment, such as dropping a dangling pointer or splitting a full index
    #[arg(long)]
    unsafe_fixes: bool,
    /// Only what has been brought in since this commit
    #[arg(long, value_name = "REV", conflicts_with_all = ["fix", "unsafe_fixes"])]
    since: Option<String>,
    /// Only what the staged changes bring, for a pre-commit hook
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes", "since", "at"])]
    staged: bool,
    #[command(flatten)]
    at: AtArg,
}

#[derive(clap::Subcommand)]
pub(crate) enum IndexAction {
    /// Group an overfull index into sub-indexes, down to 75% of each ceiling (a size limit)
    Split {
        /// A half (a top-level folder of notes) or HALF/GROUP; without it, the top index, MEMORY.md
        half: Option<String>,
    },
    /// Propose a half (a top-level folder of notes) for each topic, as a plan that you edit and apply
    Regroup {
        /// Only the notes of this half
        half: Option<String>,
        /// Sort by names, text and links alone, whatever folders and headings there are
        #[arg(long)]
        afresh: bool,
        /// Write the proposal to this file, to name the halves and move notes there
        #[arg(long, value_name = "FILE")]
        plan: Option<std::path::PathBuf>,
        /// Carry out the plan in this file, as one operation
        #[arg(long, value_name = "FILE", conflicts_with_all = ["half", "afresh", "plan"])]
        apply: Option<std::path::PathBuf>,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum LintFormat {
    Text,
    Json,
    Github,
    Sarif,
}

#[derive(clap::Subcommand)]
pub(crate) enum QuotaAction {
    /// Measure the memory, and write a first quota.lock
    Init,
    /// Raise each ceiling (a size limit) on total size that is over 96% full to its use plus a tenth
    Raise {
        /// Only the ceiling of this half (a top-level folder of notes)
        half: Option<String>,
    },
    /// List each raise in the history; exit 1 if one broke the rule
    Audit {
        /// Commits as git names them, such as main..HEAD; without it, all
        range: Option<String>,
    },
    /// Lower each ceiling (a size limit) on total size to its use plus a tenth
    Tighten {
        /// Only the ceiling of this half (a top-level folder of notes), which is set if it has none
        half: Option<String>,
    },
}

impl Tend {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        match self {
            Self::Lint(args) => args.run(session, ui),
            Self::Consolidate(args) => args.run(session, ui),
            Self::Reflect(args) => args.run(session, ui),
            Self::Inbox { action } => action.unwrap_or(InboxAction::List).run(session, ui),
            Self::Report { output, private } => ui.show(report::report(session, &output, private)),
            Self::Explain { rule } => ui.show(explain::explain(rule.as_deref())),
            Self::Index { action: None } => ui.show(index::tree(session)),
            Self::Index { action: Some(IndexAction::Split { half }) } => {
                ui.show(index::split(session, half.as_deref()))
            }
            Self::Index { action: Some(IndexAction::Regroup { apply: Some(file), .. }) } => {
                ui.show(regroup::apply(session, &file))
            }
            Self::Index { action: Some(IndexAction::Regroup { half, afresh, plan, .. }) } => {
                ui.show(regroup::propose(session, half.as_deref(), afresh, plan.as_deref()))
            }
            Self::Quota { action: None, at } => {
                ui.show(at.apply(session).and_then(|()| quota::ceilings(session)))
            }
            Self::Quota { at: AtArg { at: Some(_) }, .. } => {
                Err(Failure::usage("`--at` only shows the ceilings", "leave it out"))
            }
            Self::Quota { action: Some(action), .. } => match action {
                QuotaAction::Init => ui.show(quota::init(session)),
                QuotaAction::Raise { half } => ui.show(quota::raise(session, half.as_deref())),
                QuotaAction::Tighten { half } => ui.show(quota::tighten(session, half.as_deref())),
                QuotaAction::Audit { range } => ui.show(audit::audit(session, range.as_deref())),
            },
            Self::Verify { note, confirm: false } => {
                ui.show(verify::verify(session, note.as_deref()))
            }
            Self::Verify { note, confirm: true } => {
                ui.show(verify::confirm(session, note.as_deref()))
            }
            Self::Heat { slugs } if slugs.is_empty() => ui.show(heat::report(session)),
            Self::Heat { slugs } => ui.show(heat::record(session, &slugs)),
        }
    }
}

impl LintArgs {
    fn run(self, session: &Session, ui: &Ui) -> Finish {
        self.at.apply(session)?;
        let linted = match &self.since {
            Some(revision) => lint::since(session, revision),
            None if self.staged => lint::staged(session),
            None if self.fix || self.unsafe_fixes => lint::fix(session, self.unsafe_fixes),
            None => lint::lint(session),
        }?;
        let format = match self.format {
            LintFormat::Github => Format::Github,
            LintFormat::Sarif => Format::Sarif,
            LintFormat::Text if !ui.json => Format::Text { color: ui.has_color(), all: self.all },
            _ => return ui.print(&floppy_ops::safe_json(&linted), linted.failed()),
        };
        ui.print(&linted.render(format), linted.failed())
    }
}
