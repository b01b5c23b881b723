//! Copilot CLI's lines.

use std::borrow::Cow;
use std::path::PathBuf;

use floppy_repo::Environment;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::content::{own_words, part};
use super::parser::Parser;
use super::turns::Turns;
use super::{Role, Transcript, search};

pub(super) fn path_of(environment: &Environment, id: &str) -> PathBuf {
    environment.copilot_dir.join("session-state").join(id).join("events.jsonl")
}

pub(super) fn find(environment: &Environment, id: &str) -> Option<Transcript> {
    let path = path_of(environment, id);
    path.is_file().then(|| Transcript::file(&path))
}

/// Every project's sessions.
pub(super) fn files(environment: &Environment) -> Vec<PathBuf> {
    search::files(&environment.copilot_dir.join("session-state"), 1, &|name| name == "events.jsonl")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    /// Only a subagent's events have one.
    agent_id: Option<&'a RawValue>,
    data: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Start {
    session_id: Option<String>,
    context: Option<Context>,
}

#[derive(Deserialize)]
struct Context {
    cwd: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    content: Option<String>,
    /// Who sent it in the user's name: a skill, another agent or the host.
    source: Option<String>,
    is_autopilot_continuation: bool,
    delivery: Option<String>,
    /// How older versions mark a subagent's message.
    parent_tool_call_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolEnd {
    success: Option<bool>,
    shell_execution: Option<ShellExecution>,
    parent_tool_call_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShellExecution {
    exit_code: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Permission {
    result: Verdict,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Verdict {
    kind: String,
    feedback: Option<String>,
}

#[derive(Default)]
pub(super) struct Session {
    id: Option<String>,
    folder: Option<PathBuf>,
}

impl Session {
    pub(super) fn recognise(line: &str) -> Option<Self> {
        let line: Line = serde_json::from_str(line).ok()?;
        let is_ours = match &*line.kind {
            "session.start" => part::<Start>(line.data).session_id.is_some(),
            "user.message" | "assistant.message" => part::<Message>(line.data).content.is_some(),
            _ => false,
        };
        is_ours.then(Self::default)
    }
}

impl Parser for Session {
    fn read(&mut self, line: &str, turns: &mut Turns) -> serde_json::Result<()> {
        let line: Line = serde_json::from_str(line)?;
        match &*line.kind {
            _ if line.agent_id.is_some() => {}
            "session.start" if self.id.is_none() => {
                let start = part::<Start>(line.data);
                self.id = start.session_id;
                self.folder = start.context.and_then(|context| context.cwd);
            }
            "user.message" => read_message(Role::User, &part(line.data), turns),
            "assistant.message" => read_message(Role::Assistant, &part(line.data), turns),
            "tool.execution_complete" => read_tool_end(part(line.data), turns),
            "permission.completed" => read_verdict(part::<Permission>(line.data).result, turns),
            "abort" => turns.interrupted(),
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

fn read_message(role: Role, message: &Message, turns: &mut Turns) {
    let is_injected = message.source.as_deref().is_some_and(|source| source != "user");
    if is_injected || message.is_autopilot_continuation || message.parent_tool_call_id.is_some() {
        return;
    }
    let text = own_words(role, message.content.as_deref().unwrap_or_default()).to_owned();
    if role == Role::User && message.delivery.as_deref() == Some("steering") {
        turns.intervened(text);
    } else {
        turns.said(role, text);
    }
}

fn read_tool_end(end: ToolEnd, turns: &mut Turns) {
    // A command that ran at all is a success, whatever its exit code.
    let exit_code = end.shell_execution.and_then(|shell| shell.exit_code).unwrap_or(0);
    if end.parent_tool_call_id.is_none() && (end.success == Some(false) || exit_code != 0) {
        turns.failed();
    }
}

fn read_verdict(verdict: Verdict, turns: &mut Turns) {
    if verdict.kind == "denied-interactively-by-user" {
        turns.interrupted();
        turns.intervened(verdict.feedback.unwrap_or_default().trim().to_owned());
    }
}

#[cfg(test)]
mod tests {
    use crate::transcript::Format;
    use crate::transcript::testing::heard;

    #[test]
    fn only_the_person_and_the_main_agent_are_heard() {
        let (reading, turns) = heard(
            r#"{"type":"session.start","data":{"sessionId":"c-1"}}
{"type":"hook.start","data":{"input":{"prompt":"Build it"}}}
{"type":"user.message","data":{"content":"Build it","transformedContent":"<time/>Build it"}}
{"type":"system.message","data":{"content":"You are an agent"}}
{"type":"user.message","data":{"content":"A skill's text","source":"skill-pdf"}}
{"type":"user.message","data":{"content":"Go on","isAutopilotContinuation":true}}
{"type":"assistant.message","agentId":"sub","data":{"content":"A subagent's words"}}
{"type":"tool.execution_complete","data":{"success":true,"shellExecution":{"exitCode":0}}}
{"type":"assistant.message","data":{"content":"Building"}}"#,
        );
        assert_eq!((reading.format, reading.session.as_deref()), (Format::Copilot, Some("c-1")));
        assert_eq!(turns, ["3 user: Build it", "9 agent: Building"]);
    }

    #[test]
    fn failures_and_interruptions_mark_the_next_words() {
        let (_, turns) = heard(
            r#"{"type":"session.start","data":{"sessionId":"c-1"}}
{"type":"tool.execution_complete","data":{"success":true,"shellExecution":{"exitCode":2}}}
{"type":"assistant.message","data":{"content":"It is missing"}}
{"type":"abort","data":{"reason":"user_initiated"}}
{"type":"user.message","data":{"content":"Stop"}}
{"type":"user.message","data":{"content":"Use make","delivery":"steering"}}
{"type":"permission.completed","data":{"result":{"kind":"denied-interactively-by-user","feedback":"No sudo"}}}"#,
        );
        assert_eq!(
            turns,
            [
                "3 agent, after a failure: It is missing",
                "5 user, intervening: Stop",
                "6 user, intervening: Use make",
                "7 user, intervening: No sudo",
            ]
        );
    }
}
