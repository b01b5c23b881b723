//! The commands that read a memory.

use std::ops::RangeInclusive;

use floppy_ops::show::Part;
use floppy_ops::{Session, show, start};

use crate::ui::{Finish, Ui};

#[derive(clap::Subcommand)]
pub(crate) enum Read {
    /// Print the brief that a session starts from
    Start {
        /// Cut from the end to fit, and say what was left out
        #[arg(long, value_name = "BYTES")]
        budget: Option<usize>,
    },
    /// Print notes with their evidence and age
    Show(ShowArgs),
}

#[derive(clap::Args)]
pub(crate) struct ShowArgs {
    /// A slug or a path; NOTE#HEADING is one section, and a half's name is its index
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
    /// Do not log the read
    #[arg(long)]
    no_heat: bool,
}

impl Read {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        match self {
            Self::Start { budget } => ui.show(
                start::start(session).map(|brief| brief.within(budget.unwrap_or(usize::MAX))),
            ),
            Self::Show(args) => {
                let chosen = args.section.map(Part::Section).or(args.lines.map(Part::Lines));
                let part = chosen.unwrap_or(if args.outline { Part::Outline } else { Part::Body });
                ui.show(show::show(session, &args.notes, &part, args.no_heat))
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
