//! What every format is read into.

use std::ops::ControlFlow;

use serde::Serialize;

/// Who spoke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    User,
    /// The agent.
    Assistant,
}

impl Role {
    /// Its name in JSON and in text.
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// What one line of a transcript says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The line, from 1. For OpenCode it is the number of the message.
    pub line: usize,
    /// Who spoke.
    pub role: Role,
    /// The words.
    pub text: String,
    /// Whether a tool failed since the last words.
    pub follows_failure: bool,
    /// Whether the person broke in, refused a tool or answered a question to say it.
    pub is_intervention: bool,
}

/// Hears from a format what happened, in order, and makes turns of it.
pub(super) struct Turns<'a> {
    each: &'a mut dyn FnMut(Turn) -> ControlFlow<()>,
    line: usize,
    follows_failure: bool,
    follows_interruption: bool,
    is_finished: bool,
}

impl<'a> Turns<'a> {
    pub(super) fn new(each: &'a mut dyn FnMut(Turn) -> ControlFlow<()>) -> Self {
        Self {
            each,
            line: 0,
            follows_failure: false,
            follows_interruption: false,
            is_finished: false,
        }
    }

    pub(super) fn next_line(&mut self) {
        self.line += 1;
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    /// Whether the caller wants no more.
    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(super) fn said(&mut self, role: Role, text: String) {
        self.give(role, text, role == Role::User && self.follows_interruption);
    }

    /// The person spoke while the agent was at work.
    pub(super) fn intervened(&mut self, text: String) {
        self.give(Role::User, text, true);
    }

    /// A command or another tool failed.
    pub(super) fn failed(&mut self) {
        self.follows_failure = true;
    }

    /// The person stopped the agent or refused a tool, and has not said why yet.
    pub(super) fn interrupted(&mut self) {
        self.follows_interruption = true;
    }

    fn give(&mut self, role: Role, text: String, is_intervention: bool) {
        if text.is_empty() || self.is_finished {
            return;
        }
        self.follows_interruption = false;
        let follows_failure = std::mem::take(&mut self.follows_failure);
        let turn = Turn { line: self.line, role, text, follows_failure, is_intervention };
        self.is_finished = (self.each)(turn).is_break();
    }
}
