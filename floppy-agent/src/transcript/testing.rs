//! Turns as short lines, for tests to compare.

use std::ops::ControlFlow;

use super::{Reading, Role, Turn};

/// Such as `3 user, after a failure: Use tabs`.
pub(super) fn describe(turn: &Turn) -> String {
    let role = match turn.role {
        Role::User => "user",
        Role::Assistant => "agent",
    };
    let failure = if turn.follows_failure { ", after a failure" } else { "" };
    let intervention = if turn.is_intervention { ", intervening" } else { "" };
    format!("{} {role}{failure}{intervention}: {}", turn.line, turn.text)
}

pub(super) fn heard(transcript: &str) -> (Reading, Vec<String>) {
    let mut turns = Vec::new();
    let reading = super::read(transcript.as_bytes(), |turn| {
        turns.push(describe(&turn));
        ControlFlow::Continue(())
    });
    (reading.unwrap(), turns)
}
