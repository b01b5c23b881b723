//! Codex's lines. Each message is there as an event too, and only the response item counts.

use std::borrow::Cow;
use std::path::PathBuf;

use floppy_repo::Environment;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::content::{self, is_failing_code, part};
use super::parser::Parser;
use super::turns::Turns;
use super::{Role, Transcript, search};

/// A session is `sessions/YEAR/MONTH/DAY/rollout-TIME-ID.jsonl`.
pub(super) fn find(environment: &Environment, id: &str) -> Option<Transcript> {
    let ending = format!("-{id}.jsonl");
    let sessions = environment.codex_dir.join("sessions");
    let found = search::files(&sessions, 3, &|name| name.ends_with(&ending));
    found.first().map(|path| Transcript::file(path))
}

/// Every project's sessions.
pub(super) fn files(environment: &Environment) -> Vec<PathBuf> {
    search::files(&environment.codex_dir.join("sessions"), 3, &|name| name.ends_with(".jsonl"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    payload: Option<&'a RawValue>,
    metadata: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    /// The summary that the host asked for, which only says the session again.
    compaction_output: bool,
}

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
    cwd: Option<&'a RawValue>,
    item: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
}

/// What an `item_completed` event reports on: a command, a patch or a call of an MCP tool.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    status: Option<String>,
    exit_code: Option<i64>,
}

#[derive(Default)]
pub(super) struct Session {
    id: Option<String>,
    folder: Option<PathBuf>,
    /// A subagent's "user" is another agent.
    is_subagent: bool,
}

impl Session {
    pub(super) fn recognise(line: &str) -> Option<Self> {
        let line: Line = serde_json::from_str(line).ok()?;
        let payload = part::<Payload>(line.payload);
        let is_ours = match &*line.kind {
            "session_meta" => payload.id.is_some(),
            "response_item" | "event_msg" => !payload.kind.is_empty(),
            _ => false,
        };
        is_ours.then(Self::default)
    }
}

impl Parser for Session {
    fn read(&mut self, line: &str, turns: &mut Turns) -> serde_json::Result<()> {
        let line: Line = serde_json::from_str(line)?;
        if self.is_subagent || part::<Metadata>(line.metadata).compaction_output {
            return Ok(());
        }
        let payload = part::<Payload>(line.payload);
        match (&*line.kind, payload.kind.as_str()) {
            ("session_meta", _) if self.id.is_none() => {
                self.id = payload.id;
                self.folder = content::string(payload.cwd).map(PathBuf::from);
                self.is_subagent =
                    payload.source.is_some_and(|source| source.get().contains("\"subagent\""));
            }
            ("response_item", "message") => read_message(&payload, turns),
            ("response_item", _) => read_output(payload.output.map_or("", RawValue::get), turns),
            ("event_msg", "item_completed") => read_item(&part(payload.item), turns),
            ("event_msg", "turn_aborted") => turns.interrupted(),
            _ => {}
        }
        Ok(())
    }

    fn session(&self) -> Option<String> {
        self.id.clone()
    }

    fn folder(&self) -> Option<PathBuf> {
        self.folder.clone()
    }
}

fn read_message(message: &Payload, turns: &mut Turns) {
    // The host and its hooks speak as "developer".
    let role = match message.role.as_deref() {
        Some("user") => Role::User,
        Some("assistant") => Role::Assistant,
        _ => return,
    };
    let text_of = |block: Block| block.text.filter(|_| block.kind.ends_with("text"));
    turns.said(role, content::words(role, message.content, text_of));
}

fn read_item(item: &Item, turns: &mut Turns) {
    let status = item.status.as_deref();
    if status == Some("declined") {
        turns.interrupted();
    } else if status == Some("failed") || item.exit_code.is_some_and(|code| code != 0) {
        turns.failed();
    }
}

/// `output` is still JSON, since a tool's output is a string or a list and may be large.
fn read_output(output: &str, turns: &mut Turns) {
    if output.contains("aborted by user") || output.contains("rejected by user") {
        turns.interrupted();
    } else if has_failed(output) || output.contains("apply_patch verification failed") {
        turns.failed();
    }
}

fn has_failed(output: &str) -> bool {
    // A direct call has one heading, which comes before anything that the command printed.
    let headings = ["exited with code ", "Exit code: "];
    let codes = headings.iter().filter_map(|heading| Some(output.find(heading)? + heading.len()));
    if let Some(start) = codes.min() {
        return is_failing_code(&output[start..]);
    }
    // A script prints each of its commands' results as JSON, inside the output's string.
    output.split(r#"\"exit_code\":"#).skip(1).any(is_failing_code)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::transcript::testing::heard;

    fn marks_after(kind: &str, payload: Value) -> String {
        let line = json!({"type": kind, "payload": payload});
        let next = r#"{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"So"}]}}"#;
        heard(&format!("{line}\n{next}")).1.concat()
    }

    fn marks_after_output(output: &str) -> String {
        let blocks = json!([{"type": "input_text", "text": output}]);
        marks_after("response_item", json!({"type": "custom_tool_call_output", "output": blocks}))
    }

    fn marks_after_command(status: &str, code: Option<i32>) -> String {
        let item = json!({"type": "CommandExecution", "status": status, "exit_code": code});
        marks_after("event_msg", json!({"type": "item_completed", "item": item}))
    }

    #[test]
    fn the_summary_of_a_compaction_is_not_heard() {
        let message = json!({"type": "message", "role": "assistant", "content": "So far"});
        let line = |is_summary: bool| {
            let metadata = json!({"compaction_output": is_summary});
            json!({"type": "response_item", "payload": message, "metadata": metadata})
        };
        assert_eq!(heard(&format!("{}\n{}", line(true), line(false))).1, ["2 agent: So far"]);
    }

    #[test]
    fn a_failed_command_is_seen_in_each_of_its_forms() {
        let failed = "2 user, after a failure: So";
        assert_eq!(marks_after_output("Process exited with code 2\nOutput:"), failed);
        assert_eq!(marks_after_output(r#"{"exit_code":0}{"exit_code":2,"output":""}"#), failed);
        assert_eq!(marks_after_command("failed", Some(2)), failed);
    }

    #[test]
    fn what_a_command_prints_is_not_its_exit_code() {
        let printed = json!({"exit_code": 0, "output": r#"{"exit_code":2}"#}).to_string();
        assert_eq!(marks_after_output(&printed), "2 user: So");
        assert_eq!(marks_after_output("Process exited with code 0\nExit code: 1"), "2 user: So");
        assert_eq!(marks_after_output(r#"{"exit_code":null}"#), "2 user: So");
        assert_eq!(marks_after_command("completed", Some(0)), "2 user: So");
    }

    #[test]
    fn an_abort_and_a_declined_command_are_interruptions() {
        let interrupted = "2 user, intervening: So";
        assert_eq!(marks_after("event_msg", json!({"type": "turn_aborted"})), interrupted);
        assert_eq!(marks_after_command("declined", None), interrupted);
    }
}
