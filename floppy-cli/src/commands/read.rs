//! The commands that read a memory.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use clap::builder::PossibleValuesParser;
use floppy_model::{Date, Evidence, NoteType, ScopeName};
use floppy_ops::read::show::Heat;
use floppy_ops::read::{history, links, search, show, start, status};
use floppy_ops::{Session, parse_day};
use floppy_report::Part;
use floppy_search::Query;

use super::values::{AtArg, evidence, note_type};
use crate::progress::Progress;
use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Read {
    /// Print the brief that a session starts from
    Start {
        /// Cut from the end to fit, and say what was left out
        #[arg(long, value_name = "BYTES")]
        budget: Option<usize>,
    },
    /// Show where the work stands: git, the remote, unmerged notes, the wiring and running builds
    Status {
        /// Also lint, the lock, the work trees and the last memory commits
        #[arg(long)]
        flow: bool,
    },
    /// Find notes by what they say
    Search(SearchArgs),
    /// Print notes with their evidence and age
    Show(ShowArgs),
    /// List a note's links and backlinks, or the way to another note
    Links {
        /// A slug or a path
        note: String,
        /// Show the shortest chain of links to this note
        to: Option<String>,
        /// How many links to follow
        #[arg(long, value_name = "N", default_value = "1")]
        depth: NonZeroUsize,
        /// Include the notes of other machines and workplaces
        #[arg(long)]
        elsewhere: bool,
    },
    /// Show how a note changed, through renames, merges and replacements
    History {
        /// A slug or a path, also of a note that is gone
        note: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct SearchArgs {
    /// Any text; "double quotes" mark a phrase, and - reads it from stdin. Without it, the filters list notes
    query: Vec<String>,
    /// The most hits
    #[arg(short = 'n', long, value_name = "N", default_value = "8")]
    limit: NonZeroUsize,
    /// Match a regular expression exactly
    #[arg(long)]
    regex: bool,
    /// Have the installed reranker read the ten best hits again
    #[arg(long, conflicts_with = "regex")]
    deep: bool,
    /// Search what was said in this project's past sessions, and not the notes
    #[arg(long, conflicts_with_all = [
        "regex", "deep", "expand", "half", "scope", "note_type", "evidence", "tags", "pinned",
        "since", "until", "elsewhere", "at", "branches", "all_projects",
    ])]
    transcripts: bool,
    /// Also the notes that only other branches and work trees have
    #[arg(long, conflicts_with_all = ["expand", "at"])]
    branches: bool,
    /// Also every other memory that you have used on this machine
    #[arg(long, conflicts_with_all = ["expand", "at"])]
    all_projects: bool,
    /// Add the notes that the hits are linked with
    #[arg(long)]
    expand: bool,
    /// Only in this half (a top-level folder of notes) or HALF/GROUP
    #[arg(long)]
    half: Option<String>,
    /// Only in this scope
    #[arg(long, value_parser = PossibleValuesParser::new(ScopeName::NAMES))]
    scope: Option<String>,
    /// Only of this type
    #[arg(long = "type", value_name = "TYPE", value_parser = note_type(), ignore_case = true)]
    note_type: Option<NoteType>,
    /// Only with this evidence
    #[arg(long, value_parser = evidence(), ignore_case = true)]
    evidence: Option<Evidence>,
    /// Only with this tag, or one below it; it can be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only pinned notes
    #[arg(long)]
    pinned: bool,
    /// Only with an as_of on this day or later
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    since: Option<Date>,
    /// Only with an as_of on this day or earlier
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    until: Option<Date>,
    /// Include the notes of other machines and workplaces
    #[arg(long)]
    elsewhere: bool,
    #[command(flatten)]
    at: AtArg,
}

impl SearchArgs {
    fn run(self, session: &Session, ui: &Ui) -> Finish {
        self.at.apply(session)?;
        let mut query = Query::new(crate::input::text(self.query.join(" "))?);
        query.limit = self.limit.get();
        if self.transcripts {
            return ui.show(floppy_agent::capture::search(session, &query.text, query.limit));
        }
        query.regex = self.regex;
        query.filter.half = self.half;
        query.filter.scope = self.scope;
        query.filter.note_type = self.note_type;
        query.filter.evidence = self.evidence;
        query.filter.since = self.since;
        query.filter.until = self.until;
        query.filter.tags = self.tags;
        query.filter.pinned = self.pinned;
        let options = search::Options {
            expand: self.expand,
            elsewhere: self.elsewhere,
            deep: self.deep,
            branches: self.branches,
            all_projects: self.all_projects,
        };
        let progress = Progress::indexing();
        let searched =
            search::search(session, query, options, |done, all| progress.count(done, all));
        drop(progress);
        ui.show(searched)
    }
}

#[derive(clap::Args)]
pub(crate) struct ShowArgs {
    /// A slug or a path; NOTE#HEADING is one section, and the name of a half (a top-level folder of notes) means its index
    #[arg(required = true, value_name = "NOTE")]
    notes: Vec<String>,
    /// Only the headings, with their lines and sizes
    #[arg(long, group = "part")]
    outline: bool,
    /// Only the section under this heading
    #[arg(long, value_name = "HEADING", group = "part", visible_alias = "heading")]
    section: Option<String>,
    /// Only these lines of the file
    #[arg(long, value_name = "FROM-TO", group = "part", value_parser = line_range)]
    lines: Option<RangeInclusive<usize>>,
    /// The lines of the transcript that it came from
    #[arg(long, group = "part")]
    source: bool,
    /// Do not log the read
    #[arg(long)]
    no_heat: bool,
    #[command(flatten)]
    at: AtArg,
}

impl Read {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        match self {
            Self::Start { budget } => ui.show(
                start::start(session).map(|brief| brief.within(budget.unwrap_or(usize::MAX))),
            ),
            Self::Search(args) => args.run(session, ui),
            Self::Links { note, to, depth, elsewhere } => {
                ui.show(links::links(session, &note, to.as_deref(), depth.get(), elsewhere))
            }
            Self::Status { flow } => ui.show(status::status(session, flow)),
            Self::History { note } => ui.show(history::history(session, &note)),
            Self::Show(args) => {
                args.at.apply(session)?;
                if args.source {
                    return ui.show(floppy_agent::capture::sources(session, &args.notes));
                }
                let chosen = args.section.map(Part::Section).or(args.lines.map(Part::Lines));
                let part = chosen.unwrap_or(if args.outline { Part::Outline } else { Part::Body });
                let heat = if args.no_heat { Heat::Skipped } else { Heat::Logged };
                ui.show(show::show(session, &args.notes, &part, heat))
            }
        }
    }
}

fn line_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (from, to) = text.split_once(['-', ':']).unwrap_or((text, text));
    match (from.parse(), if to.is_empty() { Ok(usize::MAX) } else { to.parse() }) {
        (Ok(from @ 1..), Ok(to)) if from <= to => Ok(from..=to),
        _ => Err("give a line or a range that counts from 1, such as 12, 12-30 or 12-"),
    }
}
