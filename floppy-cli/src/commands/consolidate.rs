//! `consolidate`, and its review at a terminal.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use floppy_consolidate::{Decision, Kind, Proposal, Verdict};
use floppy_ops::tend::consolidate::{self, Answers};
use floppy_ops::{Failure, Session};

use crate::input;
use crate::review::{self, Choice, Offer};
use crate::ui::{Finish, Ui, say};

#[derive(clap::Args)]
pub(crate) struct ConsolidateArgs {
    /// Only proposals with a note in this half (a top-level folder of notes)
    half: Option<String>,
    /// The most proposals, and the most related notes
    #[arg(short = 'n', long, value_name = "N", default_value_t = consolidate::USUAL_LIMIT)]
    limit: NonZeroUsize,
    /// Write them to a TOML file, to be answered there
    #[arg(long, value_name = "FILE", group = "answers")]
    plan: Option<PathBuf>,
    /// Apply the answers in that file, as one operation
    #[arg(long, value_name = "FILE", group = "answers")]
    apply: Option<PathBuf>,
    /// Answer them one by one at a terminal
    #[arg(long, group = "answers")]
    review: bool,
    /// Put them into the inbox, to be answered there
    #[arg(long, group = "answers")]
    inbox: bool,
    /// Apply the proposal with this id
    #[arg(long, value_name = "ID", conflicts_with = "answers")]
    approve: Vec<String>,
    /// Decline the proposal with this id, until its notes change
    #[arg(long, value_name = "ID", conflicts_with = "answers")]
    decline: Vec<String>,
    /// Why it is declined
    #[arg(long, value_name = "TEXT", requires = "decline")]
    reason: Option<String>,
}

impl ConsolidateArgs {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        if let Some(file) = &self.apply {
            return ui.show(consolidate::apply_file(session, file));
        }
        let Self { approve, decline, reason, .. } = self;
        let answers = Answers { approve, decline, reason, ..Answers::default() };
        if !answers.is_empty() {
            return ui.show(consolidate::answer(session, &answers));
        }
        if self.review {
            review::require_terminal(
                "--review",
                "use `--inbox`, or `--plan FILE` and then `--apply FILE`",
            )?;
        }
        let proposed = consolidate::list(
            session,
            self.half.as_deref(),
            Some(self.limit.get()),
            self.plan.as_deref(),
        )?;
        if self.inbox {
            return ui.show(consolidate::put_in_inbox(session, proposed));
        }
        if !self.review || proposed.pass.proposals.is_empty() {
            return ui.show(Ok(proposed));
        }
        let decisions: Vec<Decision> =
            proposed.pass.proposals.iter().map_while(|proposal| ask(session, proposal)).collect();
        ui.show(consolidate::apply(session, &decisions))
    }
}

/// `None` ends the review. What was answered so far still counts.
fn ask(session: &Session, proposal: &Proposal) -> Option<Decision> {
    say(&format!("\n{proposal}"));
    let mut decision = Decision::new(proposal, Verdict::Approve);
    let plain = if proposal.kind == Kind::Rewrite { "mark as superseded" } else { "apply" };
    let needs_text = proposal.kind == Kind::Rewrite && proposal.notes.len() == 1;
    let offer = Offer {
        approve: (!needs_text).then_some(plain),
        edit: (proposal.kind != Kind::Delete).then_some("write the text"),
        keeps_reason: true,
    };
    loop {
        match review::ask(offer) {
            Choice::Approve => {}
            Choice::Edit => match review::unless_failed(write_body(session, proposal)) {
                Some(body) if !body.trim().is_empty() => decision.body = Some(body),
                _ => continue,
            },
            Choice::Decline(reason) => {
                decision.verdict = Verdict::Decline;
                decision.reason = reason;
            }
            Choice::Skip => decision.verdict = Verdict::Skip,
            Choice::Finish => return None,
        }
        return Some(decision);
    }
}

fn write_body(session: &Session, proposal: &Proposal) -> Result<String, Failure> {
    let file = consolidate::draft(session, proposal)?;
    input::open_editor(&file)?;
    Ok(floppy_repo::read_text(&file)?.unwrap_or_default().as_str().to_owned())
}
