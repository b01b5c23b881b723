//! Gemini CLI's lines. A message is written again, under the same id, each time that it gains something.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use floppy_repo::Environment;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::content::{self, blocks, is_failing_code};
use super::parser::Parser;
use super::turns::Turns;
use super::{Role, Transcript, search};

/// What the host says in either party's name, to nudge the model or to follow a summary.
const HOST_TEXTS: [&str; 2] = ["Please continue.", "Got it. Thanks for the additional context!"];
/// A summary is recorded in the user's name. The model is told to think aloud, and then to write this element.
const SUMMARY_END: &str = "</state_snapshot>";

/// A session is `tmp/PROJECT/chats/session-TIME-ID.jsonl`, where the name has only the id's start.
pub(super) fn find(environment: &Environment, id: &str) -> Option<Transcript> {
    let ending = format!("-{}.jsonl", id.get(..8).unwrap_or(id));
    let tmp = environment.gemini_dir.join("tmp");
    let found = search::files(&tmp, 2, &|name| name.ends_with(&ending));
    found.iter().map(|path| Transcript::file(path)).find(|transcript| {
        let start = transcript.read(|_| ControlFlow::Break(()));
        start.is_ok_and(|reading| reading.session.as_deref() == Some(id))
    })
}

/// Every project's sessions.
pub(super) fn files(environment: &Environment) -> Vec<PathBuf> {
    let is_session = |name: &str| name.starts_with("session-") && name.ends_with(".jsonl");
    search::files(&environment.gemini_dir.join("tmp"), 2, &is_session)
}

/// A session does not name its project. A file beside the folder `chats` does.
pub(super) fn folder_of(session: &Path) -> Option<PathBuf> {
    let named = std::fs::read_to_string(session.parent()?.with_file_name(".project_root")).ok()?;
    Some(named.trim().into())
}

/// The first line.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header<'a> {
    session_id: String,
    #[serde(borrow)]
    project_hash: Option<&'a RawValue>,
    kind: Option<String>,
    messages: Option<&'a RawValue>,
}

/// A message. Lines that change the header or the order have none of these fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    /// What was typed, where `content` also holds the files that it named.
    display_content: Option<&'a RawValue>,
    tool_calls: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TextPart {
    text: Option<String>,
    thought: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolCall<'a> {
    id: String,
    name: String,
    status: String,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResultPart {
    function_response: FunctionResponse,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FunctionResponse {
    response: Response,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response {
    output: String,
}

pub(super) struct Session {
    id: String,
    is_subagent: bool,
    heard_messages: BTreeSet<String>,
    ended_calls: BTreeSet<String>,
}

impl Session {
    pub(super) fn recognise(line: &str) -> Option<Self> {
        let header: Header = serde_json::from_str(line).ok()?;
        // Older versions kept one JSON document with the messages inside, which is not read.
        if header.project_hash.is_none() || header.messages.is_some() {
            return None;
        }
        Some(Self {
            id: header.session_id,
            is_subagent: header.kind.as_deref() == Some("subagent"),
            heard_messages: BTreeSet::new(),
            ended_calls: BTreeSet::new(),
        })
    }

    fn read_words(&mut self, role: Role, line: &Line, turns: &mut Turns) {
        let text_of = |part: TextPart| part.text.filter(|_| !part.thought);
        let text = content::words(role, line.display_content.or(line.content), text_of);
        let is_summary = role == Role::User && text.contains(SUMMARY_END);
        if text.is_empty() || is_summary || HOST_TEXTS.contains(&text.as_str()) {
            return;
        }
        if self.heard_messages.insert(line.id.clone()) {
            turns.said(role, text);
        }
    }

    fn read_call(&mut self, call: &ToolCall, turns: &mut Turns) {
        let has_ended = ["success", "error", "cancelled"].contains(&call.status.as_str());
        if !has_ended || !self.ended_calls.insert(call.id.clone()) {
            return;
        }
        if call.status == "cancelled" {
            turns.interrupted();
        } else if call.status == "error" || is_failed_command(call) {
            turns.failed();
        }
    }
}

impl Parser for Session {
    fn read(&mut self, line: &str, turns: &mut Turns) -> serde_json::Result<()> {
        let line: Line = serde_json::from_str(line)?;
        match line.kind.as_str() {
            _ if self.is_subagent => {}
            "user" => self.read_words(Role::User, &line, turns),
            "gemini" => {
                self.read_words(Role::Assistant, &line, turns);
                for call in blocks(line.tool_calls) {
                    self.read_call(&call, turns);
                }
            }
            "info" if content::string(line.content).as_deref() == Some("Request cancelled.") => {
                turns.interrupted()
            }
            _ => {}
        }
        Ok(())
    }

    fn session(&self) -> Option<String> {
        Some(self.id.clone())
    }

    fn folder(&self) -> Option<PathBuf> {
        None
    }
}

/// A command that ran at all is a "success", and has its exit code after its output.
fn is_failed_command(call: &ToolCall) -> bool {
    call.name == "run_shell_command"
        && blocks(call.result).any(|part: ResultPart| {
            let output = part.function_response.response.output;
            output.rsplit_once("\nExit Code:").is_some_and(|(_, code)| is_failing_code(code))
        })
}

#[cfg(test)]
mod tests {
    use crate::transcript::Format;
    use crate::transcript::testing::heard;

    const SESSION: &str = r#"{"sessionId":"g-1","projectHash":"ab","kind":"main"}
{"id":"a","type":"user","content":[{"text":"<session_context>Linux</session_context>"}]}
{"id":"b","type":"user","content":[{"text":"<hook_context>A brief</hook_context>\n\nBuild it"},{"text":"<hook_context>A hit</hook_context>"}]}
{"$set":{"lastUpdated":"today"}}
{"id":"c","type":"gemini","content":"Building"}
{"id":"c","type":"gemini","content":"Building","toolCalls":[{"id":"1","name":"run_shell_command","status":"scheduled"}]}
{"id":"c","type":"gemini","content":"Building","toolCalls":[{"id":"1","name":"run_shell_command","status":"success","result":[{"functionResponse":{"response":{"output":"Output: no\nExit Code: 2\n"}}}]}]}
{"id":"d","type":"user","content":[{"functionResponse":{"response":{"output":"Output: no\nExit Code: 2\n"}}}]}
{"id":"e","type":"gemini","content":[{"text":"Hm","thought":true},{"text":"It is missing"}]}
{"id":"c","type":"gemini","content":"Building","toolCalls":[{"id":"1","status":"error"}]}
{"id":"f","type":"info","content":"Request cancelled."}
{"id":"g","type":"user","content":[{"text":"See @a"},{"text":"All of a"}],"displayContent":[{"text":"See @a"}]}
{"id":"h","type":"gemini","content":"","toolCalls":[{"id":"2","name":"read_file","status":"cancelled"}]}
{"id":"i","type":"user","content":[{"text":"Please continue."}]}
{"id":"j","type":"user","content":"Not that file"}
{"id":"k","type":"user","content":[{"text":"In short:\n<state_snapshot>A build</state_snapshot>"}]}"#;

    #[test]
    fn a_message_and_a_failure_count_once_however_often_they_are_written() {
        let (reading, turns) = heard(SESSION);
        assert_eq!((reading.format, reading.session.as_deref()), (Format::Gemini, Some("g-1")));
        assert_eq!(
            turns,
            [
                "3 user: Build it",
                "5 agent: Building",
                "9 agent, after a failure: It is missing",
                "12 user, intervening: See @a",
                "15 user, intervening: Not that file",
            ]
        );
    }

    #[test]
    fn a_subagent_is_not_heard() {
        assert_eq!(heard(&SESSION.replace("main", "subagent")).1, [""; 0]);
    }
}
