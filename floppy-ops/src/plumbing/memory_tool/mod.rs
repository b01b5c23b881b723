//! `memory-tool`: the Anthropic API's `memory_20250818`, on floppy's own write path.
//!
//! A model was trained on the contract's wording, so results and errors keep it exactly.

mod change;
mod contract;
mod lines;
mod path;
mod view;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::editing::Warning;
use crate::outcome::write_lines;
use crate::{Failure, Outcome, Session, Written};

/// The `input` of a `tool_use` block.
#[derive(Debug, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
enum Command {
    View { path: String, view_range: Option<Vec<i64>> },
    Create { path: String, file_text: String },
    StrReplace { path: String, old_str: String, new_str: Option<String> },
    Insert { path: String, insert_line: i64, insert_text: String },
    Delete { path: String },
    Rename { old_path: String, new_path: String },
}

/// What the model is told.
#[derive(Debug, Default, Serialize)]
pub struct Answer {
    /// The result in the contract's words.
    text: String,
    #[serde(flatten)]
    written: Written,
    /// The files whose links, pointers or name were changed to follow the command.
    followed: Vec<String>,
    warnings: Vec<Warning>,
}

/// Runs the one command in `json`.
pub fn run(session: &Session, json: &str) -> Result<Answer, Failure> {
    session.site()?;
    let command = serde_json::from_str(json).map_err(|error| {
        let hint = r#"give one JSON object, such as {"command": "view", "path": "/memories"}"#;
        Failure::usage(format!("this is not a memory command: {error}"), hint).caused_by(error)
    })?;
    match command {
        Command::View { path, view_range } => {
            let text = view::view(session, &path, &view_range.unwrap_or_default())?;
            Ok(Answer { text, ..Answer::default() })
        }
        Command::Create { path, file_text } => change::create(session, &path, &file_text),
        Command::StrReplace { path, old_str, new_str } => {
            change::str_replace(session, &path, &old_str, &new_str.unwrap_or_default())
        }
        Command::Insert { path, insert_line, insert_text } => {
            change::insert(session, &path, insert_line, &insert_text)
        }
        Command::Delete { path } => change::delete(session, &path),
        Command::Rename { old_path, new_path } => change::rename(session, &old_path, &new_path),
    }
}

/// What the model is told of a failure. The contract's own errors have no hint, and are whole as they are.
pub fn failure_text(failure: &Failure) -> String {
    match &failure.hint {
        Some(hint) => format!("Error: {}; {hint}\n", failure.message),
        None => format!("{}\n", failure.message),
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMED: usize = 12;
        // The contract's words would claim a success.
        if self.written.is_dry_run() || self.written.is_waiting() || self.written.failed() {
            self.written.fmt(f)?;
        } else {
            writeln!(f, "{}", self.text)?;
            if !self.followed.is_empty() {
                let (named, rest) = self.followed.split_at(self.followed.len().min(NAMED));
                write!(f, "note: links, pointers or names were updated in {}", named.join(", "))?;
                match rest.len() {
                    0 => writeln!(f)?,
                    more => writeln!(f, " and {more} more")?,
                }
            }
        }
        write_lines(f, self.warnings.iter().map(|warning| format!("warning: {warning}")))
    }
}

impl Outcome for Answer {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}
