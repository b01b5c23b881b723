//! What `doctor` has found.

use std::fmt;

use floppy_ops::{Failure, Outcome};
use serde::Serialize;

/// Each thing that was checked.
#[derive(Debug, Default, Serialize)]
pub struct Diagnosis {
    checks: Vec<Check>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Check {
    name: String,
    state: State,
    message: String,
    hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Ok,
    Warning,
    Error,
}

impl Diagnosis {
    /// Adds a check, unless it repeats the last one. The hint is dropped if all is well.
    pub(super) fn note(
        &mut self,
        name: &str,
        state: State,
        message: impl fmt::Display,
        hint: &str,
    ) {
        let hint = (state != State::Ok).then(|| hint.to_owned());
        let check = Check { name: name.to_owned(), state, message: message.to_string(), hint };
        if self.checks.last() != Some(&check) {
            self.checks.push(check);
        }
    }

    pub(super) fn fail(&mut self, name: &str, failure: &Failure) {
        let hint = failure.hint.as_deref().unwrap_or_default();
        self.note(name, State::Error, &failure.message, hint);
    }

    pub(super) fn len(&self) -> usize {
        self.checks.len()
    }

    /// Whether all is well with the checks after the first `count`.
    pub(super) fn is_well_from(&self, count: usize) -> bool {
        self.checks[count..].iter().all(|check| check.state == State::Ok)
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Check { name, state, message, hint } in &self.checks {
            let state = match state {
                State::Ok => "ok",
                State::Warning => "warning",
                State::Error => "error",
            };
            writeln!(f, "{state:8}{name}: {message}")?;
            if let Some(hint) = hint {
                writeln!(f, "        hint: {hint}")?;
            }
        }
        Ok(())
    }
}

impl Outcome for Diagnosis {
    fn failed(&self) -> bool {
        self.checks.iter().any(|check| check.state == State::Error)
    }
}
