//! The tools that keep a memory true, and end a session.

use std::num::NonZeroUsize;

use floppy_ops::plumbing::commit;
use floppy_ops::tend::consolidate::Answers;
use floppy_ops::tend::{consolidate, verify};
use floppy_ops::write::wrap;
use floppy_ops::{Failure, Session};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Reply;
use super::values::limit;
use crate::capture;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Capture {
    /// A file; else those the hooks saw
    transcript: Option<String>,
    limit: Option<NonZeroUsize>,
    /// Mark them as reviewed
    #[serde(default)]
    done: bool,
}

impl Capture {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        // No shell has expanded a `~` here.
        let environment = session.environment();
        let transcript = self.transcript.map(|path| environment.expand(&environment.cwd, &path));
        let transcript = transcript.as_deref();
        if self.done {
            return Ok(Reply::of(&capture::mark_done(session, transcript)?));
        }
        let limit = limit(self.limit, capture::USUAL_LIMIT.get());
        Ok(Reply::of(&capture::capture(session, transcript, limit, false)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Verify {
    /// All if absent
    note: Option<String>,
    /// You checked `note`, and it still holds
    #[serde(default)]
    confirm: bool,
}

impl Verify {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        if self.confirm && self.note.is_none() {
            let hint = "name the one note that you have checked";
            return Err(Failure::usage("`confirm` needs `note`", hint));
        }
        if self.confirm {
            return Ok(Reply::of(&verify::confirm(session, self.note.as_deref())?));
        }
        Ok(Reply::of(&verify::verify(session, self.note.as_deref())?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Consolidate {
    half: Option<String>,
    limit: Option<NonZeroUsize>,
    /// A proposal's id
    approve: Option<String>,
    /// The merged or rewritten text
    body: Option<String>,
    description: Option<String>,
    /// A proposal's id
    decline: Option<String>,
    reason: Option<String>,
}

impl Consolidate {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        let answers = Answers {
            approve: Vec::from_iter(self.approve),
            decline: Vec::from_iter(self.decline),
            body: self.body,
            description: self.description,
            reason: self.reason,
        };
        if !answers.is_empty() {
            return Ok(Reply::of(&consolidate::answer(session, &answers)?));
        }
        let limit = limit(self.limit, consolidate::USUAL_LIMIT.get());
        Ok(Reply::of(&consolidate::list(session, self.half.as_deref(), Some(limit), None)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wrap {
    /// What was learned
    message: String,
    /// Only these, in a shared work tree
    #[serde(default)]
    files: Vec<String>,
}

impl Wrap {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        let Self { message, files } = self;
        let request = commit::Request { message, files, ..commit::Request::default() };
        Ok(Reply::of(&wrap::wrap(session, &request)?))
    }
}
