//! `inbox`: lists and shows the changes that wait, and takes a person's answers.

mod decide;
mod edit;

use std::fmt;

pub use decide::{Answer, Decided, Verdict, decide};
pub use edit::{check_in, check_out, revise};
use floppy_edit::Editor;
use floppy_model::{Memory, count};
use jiff::Timestamp;
use serde::Serialize;

use crate::outcome::write_first_lines;
use crate::pending::{Inbox, Item, Origin, stage};
use crate::transaction::masked_diff;
use crate::{Failure, FailureKind, Outcome, Session};

const LISTED: usize = 40;

/// What waits, the oldest first.
#[derive(Debug, Serialize)]
pub struct Listed {
    items: Vec<Shown>,
    /// How a command on the inbox is spelt for this memory.
    #[serde(skip)]
    command: String,
}

/// An item as a person sees it.
#[derive(Debug, Serialize)]
pub struct Shown {
    /// What the other commands take.
    pub id: String,
    origin: Origin,
    time: Timestamp,
    title: String,
    reason: Option<String>,
    source: Option<String>,
    edited: bool,
    /// Whether it is a rewrite that cannot be approved until it is edited.
    needs_text: bool,
    /// Why it would be refused.
    stale: Option<String>,
    /// What it would change. A list has none.
    diff: Option<String>,
}

impl Shown {
    fn new(item: Item, stale: Option<String>, diff: Option<String>) -> Self {
        let edited = item.edited.is_some();
        let needs_text = item.needs_text();
        let Item { id, origin, time, title, reason, source, .. } = item;
        Self { id, origin, time, title, reason, source, edited, needs_text, stale, diff }
    }

    /// Whether its notes are as they were.
    pub fn is_current(&self) -> bool {
        self.stale.is_none()
    }

    /// Whether it can be approved as it is.
    pub fn is_ready(&self) -> bool {
        self.is_current() && !self.needs_text
    }

    fn line(&self) -> String {
        let edited = if self.edited { " [edited]" } else { "" };
        let stale = if self.stale.is_some() { " [stale]" } else { "" };
        format!("{}  {:11}  {}{edited}{stale}", self.id, self.origin.name(), self.title)
    }
}

/// Items with their diffs.
#[derive(Debug, Serialize)]
pub struct Diffs {
    /// In the order in which they were asked for.
    pub items: Vec<Shown>,
}

/// Every item that can be read. The others are named in notices.
pub fn items(session: &Session) -> Result<Vec<Item>, Failure> {
    let (items, problems) = Inbox::of(session.site()?).items();
    for problem in problems {
        session.notice(problem);
    }
    Ok(items)
}

/// One line for each item.
pub fn list(session: &Session) -> Result<Listed, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let editor = Editor::new(snapshot.memory());
    let mut shown = Vec::new();
    for item in items(session)? {
        let stale = item.staleness(site, &editor);
        shown.push(Shown::new(item, stale, None));
    }
    Ok(Listed { items: shown, command: session.command("inbox ACTION") })
}

/// What each of these items would change, or with no id what every item would.
pub fn show(session: &Session, ids: &[String]) -> Result<Diffs, Failure> {
    let chosen = match ids {
        [] => items(session)?,
        _ => ids.iter().map(|id| find(session, id)).collect::<Result<_, _>>()?,
    };
    let snapshot = session.snapshot()?;
    let mut items = Vec::new();
    for item in chosen {
        let (plan, stale) = match staged(session, snapshot.memory(), &item) {
            Ok(editor) => (Some(editor.into_plan()), None),
            Err(_) if item.needs_text() => {
                (None, item.staleness(session.site()?, &Editor::new(snapshot.memory())))
            }
            // What it was to write is shown all the same, so that its text is not lost.
            Err(failure) => (item.files().map(|files| files.as_planned()), Some(failure.message)),
        };
        let diff = plan.as_ref().map(masked_diff).or_else(|| item.written_text());
        items.push(Shown::new(item, stale, diff));
    }
    Ok(Diffs { items })
}

/// The one id among those `waiting` that starts so.
fn resolve(session: &Session, waiting: &[String], typed: &str) -> Result<String, Failure> {
    let start = typed.trim().to_lowercase();
    let ids: Vec<&String> =
        waiting.iter().filter(|id| !start.is_empty() && id.starts_with(&start)).collect();
    let hint = format!("`{}` lists them, each with its id", session.command("inbox"));
    match ids[..] {
        [id] => Ok(id.clone()),
        [] => Err(Failure::not_found(format!("nothing in the inbox has the id `{typed}`"), hint)),
        _ => Err(Failure::usage(format!("several ids in the inbox start with `{typed}`"), hint)),
    }
}

fn find(session: &Session, typed: &str) -> Result<Item, Failure> {
    let waiting = Inbox::of(session.site()?).ids();
    read(session, &resolve(session, &waiting, typed)?)
}

fn read(session: &Session, id: &str) -> Result<Item, Failure> {
    let hint = format!("`{}` removes it", session.command(&format!("inbox decline {id}")));
    match Inbox::of(session.site()?).get(id) {
        Ok(Some(item)) => Ok(item),
        Ok(None) => {
            Err(Failure::not_found(format!("`{id}` has just been answered"), "list them again"))
        }
        Err(error) => Err(Failure::of(FailureKind::Io, error, hint)),
    }
}

/// An editor whose plan is what `item` alone would do to `memory`.
fn staged<'m>(session: &Session, memory: &'m Memory, item: &Item) -> Result<Editor<'m>, Failure> {
    let mut editor = Editor::new(memory);
    match stage(session.site()?, &mut editor, &[item], Vec::new(), session.today()).pop() {
        Some(refused) => {
            let hint = "decline it, and make the change anew if it still holds";
            Err(Failure::new(FailureKind::Conflict, refused.reason, hint))
        }
        None => Ok(editor),
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.items.is_empty() {
            return writeln!(f, "The inbox is empty.");
        }
        write_first_lines(f, LISTED, self.items.iter().map(Shown::line))?;
        writeln!(
            f,
            "\n{} for a person's answer, with `{}`: `show ID`, `approve ID`, `edit ID`, `decline ID`, or `review` at a terminal.",
            count(self.items.len(), "change"),
            self.command
        )
    }
}

impl Outcome for Listed {}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.line())?;
        if let Some(reason) = &self.reason {
            writeln!(f, "Why: {reason}")?;
        }
        if let Some(stale) = &self.stale {
            writeln!(f, "It cannot be approved: {stale}")?;
        }
        if self.needs_text {
            writeln!(f, "It needs a new text, which `inbox edit {}` gives it.", self.id)?;
        }
        match self.diff.as_deref() {
            Some("") => writeln!(f, "The memory has this already."),
            diff => f.write_str(diff.unwrap_or_default()),
        }
    }
}

impl fmt::Display for Diffs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.items.is_empty() {
            return writeln!(f, "The inbox is empty.");
        }
        let shown: Vec<String> = self.items.iter().map(Shown::to_string).collect();
        f.write_str(&shown.join("\n"))
    }
}

impl Outcome for Diffs {}
