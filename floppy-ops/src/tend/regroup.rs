//! `index regroup`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use floppy_edit::{Editor, Folder, propose_regrouping, read_regrouping, write_regrouping};
use floppy_model::{Memory, RelPath, Text, clip, count};
use serde::Serialize;

use crate::halves::require_half;
use crate::{Edited, Failure, Outcome, Session, review_file, shell_word};

/// How the notes could be grouped.
#[derive(Debug, Serialize)]
pub struct Proposed {
    halves: Vec<Half>,
    /// How many notes would move.
    moves: usize,
    /// Whether applying it would change any file.
    changes: bool,
    /// The plan that was written.
    plan: Option<String>,
    #[serde(skip)]
    command: String,
}

#[derive(Debug, Serialize)]
struct Half {
    name: String,
    title: Option<String>,
    line: Option<String>,
    notes: Vec<RelPath>,
}

/// Proposes the halves and groups of the memory or of one half, and with `plan` writes them to that file.
pub fn propose(
    session: &Session,
    half: Option<&str>,
    afresh: bool,
    plan: Option<&Path>,
) -> Result<Proposed, Failure> {
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    let half = half.map(|half| half.trim_matches('/')).filter(|half| *half != "root");
    if let Some(half) = half {
        let shared = memory.notes().filter(|note| note.scope().is_corpus());
        require_half(memory.layout(), shared.map(|note| note.path()), half, "project note")?;
    }
    let folders = propose_regrouping(memory, half, afresh);
    let mut trial = Editor::new(memory);
    let moves = trial.regroup(&folders)?.moved.len();

    let text = write_regrouping(memory, &folders);
    let is_spent = |old: &Text| {
        old.as_str() == text || old.as_str().trim().is_empty() || is_applied(memory, old)
    };
    let plan = plan.map(|file| review_file::write(session, file, &text, is_spent)).transpose()?;
    let half = |Folder { name, title, line, notes, .. }| Half { name, title, line, notes };
    Ok(Proposed {
        halves: folders.into_iter().map(half).collect(),
        moves,
        changes: !trial.plan().is_empty(),
        plan,
        command: session.command("index regroup"),
    })
}

/// Whether a plan would change nothing, so that its file holds nobody's work.
fn is_applied(memory: &Memory, plan: &Text) -> bool {
    let mut trial = Editor::new(memory);
    read_regrouping(memory, plan).is_ok_and(|folders| {
        !folders.is_empty() && trial.regroup(&folders).is_ok() && trial.plan().is_empty()
    })
}

/// What a change to the halves did.
#[derive(Debug, Default, Serialize)]
pub struct Regrouped {
    /// The new path of each note that moved.
    moved: BTreeMap<RelPath, RelPath>,
    /// The rules whose notes left the router, and which it states now.
    rules: Vec<String>,
    /// Those for which it has no room.
    rules_left_out: Vec<String>,
    /// The halves whose lines were cut to fit.
    lines_cut: Vec<String>,
}

impl From<floppy_edit::Regrouped> for Regrouped {
    fn from(done: floppy_edit::Regrouped) -> Self {
        Self {
            moved: done.moved,
            rules: done.rules_kept.into_iter().map(|rule| rule.text).collect(),
            rules_left_out: done.rules_left_out.into_iter().map(|rule| rule.text).collect(),
            lines_cut: done.lines_cut,
        }
    }
}

/// Carries a plan out, as one operation.
pub fn apply(session: &Session, file: &Path) -> Result<Edited<Regrouped>, Failure> {
    let text = review_file::read(session, file)?;
    session.edit("index regroup", |_, editor| {
        let folders = read_regrouping(editor.memory(), &text).map_err(|error| {
            let message = format!("{}, {error}", file.display());
            Failure::usage(message, "correct that line; nothing was changed").caused_by(error)
        })?;
        Ok(editor.regroup(&folders)?.into())
    })
}

impl fmt::Display for Proposed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.halves.is_empty() {
            return writeln!(f, "There are no shared notes to group.");
        }
        let name = |half: &Half| {
            format!("{}{}", if half.name.contains('/') { "  " } else { "" }, half.name)
        };
        let width = self.halves.iter().map(|half| name(half).chars().count()).max().unwrap_or(0);
        for half in &self.halves {
            let line = clip(half.line.as_deref().unwrap_or("These stay in the router."), 80);
            writeln!(f, "{:width$}  {:>3}  {line}", name(half), half.notes.len())?;
        }
        let notes = count(self.halves.iter().map(|half| half.notes.len()).sum(), "note");
        match (self.moves, self.changes) {
            (0, false) => writeln!(f, "This is how the {notes} are grouped already.")?,
            (0, true) => {
                writeln!(f, "None of the {notes} would move, and some lines would change.")?
            }
            (moves, _) => writeln!(f, "{moves} of {notes} would move. Nothing was changed.")?,
        }
        match &self.plan {
            Some(file) => writeln!(
                f,
                "Name each half and write its line in {file}, then run `{} --apply {}`.",
                self.command,
                shell_word(file)
            ),
            None => writeln!(
                f,
                "`{} --plan FILE` writes this as a plan to edit and apply. `--afresh` disregards the halves that there are.",
                self.command
            ),
        }
    }
}

impl Outcome for Proposed {}

impl fmt::Display for Regrouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.moved.is_empty() {
            writeln!(f, "{} filed anew.", count(self.moved.len(), "note"))?;
        }
        if !self.rules.is_empty() {
            let rules = count(self.rules.len(), "rule");
            writeln!(f, "The router still states {rules} of theirs, under \"Standing rules\".")?;
        }
        for rule in &self.rules_left_out {
            writeln!(f, "no longer always loaded, as the router has no room: {}", clip(rule, 120))?;
        }
        for half in &self.lines_cut {
            writeln!(
                f,
                "The line of {half} was cut to fit; give a shorter one with `floppy edit {} -d TEXT`.",
                shell_word(&format!("{half}/"))
            )?;
        }
        Ok(())
    }
}
