//! Codex's lines. Each message is there as an event too, and only the response item counts.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Line, Record, Role, blocks, part, words};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    #[serde(rename = "type")]
    kind: String,
    id: Option<String>,
    role: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    source: Option<&'a RawValue>,
}

/// The session's id, and whether it is a subagent's, whose "user" is another agent.
pub(super) fn session(line: &Line) -> (Option<String>, bool) {
    let payload = part::<Payload>(line.payload);
    (payload.id, payload.source.is_some_and(|source| source.get().contains("\"subagent\"")))
}

pub(super) fn record(line: &Line) -> Record {
    let payload = part::<Payload>(line.payload);
    let output = payload.output.map_or("", RawValue::get);
    let said = |role| Record::Said(role, words(role, &blocks(payload.content)));
    let has_failed = ["exited with code ", "Exit code: "]
        .iter()
        .any(|sign| output.split_once(sign).is_some_and(|(_, code)| !code.starts_with('0')));
    match (&*line.kind, payload.kind.as_str(), payload.role.as_deref()) {
        ("response_item", "message", Some("user")) => said(Role::User),
        ("response_item", "message", Some("assistant")) => said(Role::Assistant),
        ("event_msg", "turn_aborted", _) => Record::Interruption,
        ("response_item", ..)
            if output.contains("aborted by user") || output.contains("rejected by user") =>
        {
            Record::Interruption
        }
        ("response_item", ..)
            if has_failed || output.contains("apply_patch verification failed") =>
        {
            Record::Failure
        }
        _ => Record::Other,
    }
}
