//! `inbox`, and its review at a terminal.

use floppy_edit::Revision;
use floppy_ops::pending::Inbox;
use floppy_ops::tend::inbox::{self, Answer, Diffs, Shown, Verdict};
use floppy_ops::{Failure, Session};

use crate::input;
use crate::review::{self, Choice, Offer};
use crate::ui::{Finish, Ui, say};

#[derive(clap::Subcommand)]
pub(crate) enum InboxAction {
    /// List what waits, as `inbox` alone does
    List,
    /// Show what items would change, as a diff
    Show {
        /// An item's id, or the start of it; without it, all
        #[arg(value_name = "ID")]
        ids: Vec<String>,
    },
    /// Apply items, as one operation
    Approve(Chosen),
    /// Drop items
    Decline {
        #[command(flatten)]
        chosen: Chosen,
        /// Why; it is recorded for a proposal of consolidate
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Change the text that an item would write; with no option, in $EDITOR
    Edit {
        /// Its id, or the start of it
        id: String,
        /// The fact in one line
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        description: Option<String>,
        /// The note's body; - reads stdin
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        body: Option<String>,
        /// Open $VISUAL or $EDITOR even without a terminal
        #[arg(long, conflicts_with_all = ["description", "body"])]
        editor: bool,
    },
    /// Answer the items one by one at a terminal
    Review,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Chosen {
    /// An item's id, or the start of it
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Every item
    #[arg(long)]
    all: bool,
}

impl Chosen {
    fn answers(self, session: &Session, verdict: &Verdict) -> Result<Vec<Answer>, Failure> {
        let ids = match verdict {
            _ if !self.all => self.ids,
            Verdict::Approve => inbox::items(session)?.into_iter().map(|item| item.id).collect(),
            // Those that cannot be read go too.
            Verdict::Decline(_) => Inbox::of(session.site()?).ids(),
        };
        Ok(ids.into_iter().map(|id| Answer { id, verdict: verdict.clone() }).collect())
    }
}

impl InboxAction {
    pub(crate) fn run(self, session: &Session, ui: &Ui) -> Finish {
        // That there is no memory comes before any other complaint.
        session.site()?;
        match self {
            Self::List => ui.show(inbox::list(session)),
            Self::Show { ids } => ui.show(inbox::show(session, &ids)),
            Self::Approve(chosen) => {
                ui.show(inbox::decide(session, &chosen.answers(session, &Verdict::Approve)?))
            }
            Self::Decline { chosen, reason } => ui
                .show(inbox::decide(session, &chosen.answers(session, &Verdict::Decline(reason))?)),
            Self::Edit { id, description: None, body: None, editor } => {
                if !editor {
                    review::require_terminal(
                        "inbox edit",
                        "give `--description`, `--body` or `--editor`",
                    )?;
                }
                ui.show(edit_in_editor(session, &id))
            }
            Self::Edit { id, description, body, .. } => {
                let mut revision = Revision::default();
                revision.fields.description = description;
                revision.body = body.map(input::text).transpose()?;
                ui.show(inbox::revise(session, &id, &revision))
            }
            Self::Review => {
                review::require_terminal(
                    "inbox review",
                    "use `inbox show`, and then `inbox approve ID`",
                )?;
                ui.show(inbox::decide(session, &ask_about_all(session)?))
            }
        }
    }
}

fn edit_in_editor(session: &Session, id: &str) -> Result<Diffs, Failure> {
    let file = inbox::check_out(session, id)?;
    input::open_editor(&file)?;
    inbox::check_in(session, id, &file)
}

fn ask_about_all(session: &Session) -> Result<Vec<Answer>, Failure> {
    let items = inbox::items(session)?;
    if !items.is_empty() {
        say(&"Your answers apply together, after the last item or at `q`. Ctrl-C drops them.");
    }
    let mut answers = Vec::new();
    for item in items {
        let id = item.id.clone();
        loop {
            let shown = inbox::show(session, std::slice::from_ref(&id))?;
            say(&format!("\n{shown}"));
            let offer = Offer {
                approve: shown.items.iter().all(Shown::is_ready).then_some("approve"),
                edit: shown.items.iter().all(Shown::is_current).then_some("edit"),
                keeps_reason: item.is_proposal(),
            };
            match review::ask(offer) {
                Choice::Approve => answers.push(Answer { id, verdict: Verdict::Approve }),
                Choice::Decline(reason) => {
                    answers.push(Answer { id, verdict: Verdict::Decline(reason) })
                }
                Choice::Edit => {
                    review::unless_failed(edit_in_editor(session, &id));
                    continue;
                }
                Choice::Skip => {}
                Choice::Finish => return Ok(answers),
            }
            break;
        }
    }
    Ok(answers)
}
