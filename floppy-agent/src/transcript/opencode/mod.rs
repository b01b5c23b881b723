//! OpenCode's messages, which are the same in its database and in the output of `opencode export`.
//!
//! Neither has lines that mean anything, so a turn's "line" is the number of its message.

mod database;
mod export;

use std::path::PathBuf;

pub(super) use database::{Database, is_database};
pub(super) use export::{is_export, read_export};
use floppy_repo::Environment;
use serde::Deserialize;
use serde_json::Value;

use super::turns::Turns;
use super::{Role, Transcript, content};

/// The one database that holds every project's sessions.
pub(super) fn path_of(environment: &Environment) -> PathBuf {
    environment.data_home.join("opencode").join("opencode.db")
}

pub(super) fn find(environment: &Environment, id: &str) -> Option<Transcript> {
    let path = path_of(environment);
    let messages = Database::open(&path).ok()?.messages_in(id).ok()?;
    (messages > 0).then(|| Transcript::in_database(&path, id))
}

#[derive(Deserialize)]
struct Message {
    info: Info,
    parts: Vec<Part>,
}

#[derive(Deserialize)]
struct Info {
    role: String,
    /// The host's agent for summing a session up is "compaction".
    agent: Option<String>,
    error: Option<MessageError>,
}

#[derive(Deserialize)]
struct MessageError {
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    text: String,
    /// Whether the host or a plugin wrote it.
    synthetic: bool,
    /// Whether it is only shown, and kept from the model.
    ignored: bool,
    state: Option<ToolState>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolState {
    status: String,
    error: String,
    metadata: Option<ToolMetadata>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolMetadata {
    /// A command's exit code. Any tool may put anything here.
    exit: Value,
}

impl Message {
    /// A message is one step of the model: its words, and then the tools that it called.
    fn read(&self, turns: &mut Turns) {
        let own = self.parts.iter().filter(|part| !part.synthetic && !part.ignored);
        let texts = own.filter(|part| part.kind == "text").map(|part| part.text.as_str());
        match (self.info.role.as_str(), self.info.agent.as_deref()) {
            ("assistant", Some("compaction")) => {}
            ("assistant", _) => {
                let text = content::join(Role::Assistant, texts.map(str::to_owned));
                turns.said(Role::Assistant, text);
            }
            ("user", _) => turns.said(Role::User, content::join(Role::User, texts.map(unquoted))),
            _ => {}
        }
        for tool in self.parts.iter().filter_map(|part| part.state.as_ref()) {
            tool.read(turns);
        }
        if self.info.error.as_ref().is_some_and(|error| error.name == "MessageAbortedError") {
            turns.interrupted();
        }
    }
}

impl ToolState {
    fn read(&self, turns: &mut Turns) {
        const STOPS: [&str; 3] =
            ["The user rejected permission", "The user dismissed", "Tool execution aborted"];
        let exit_code = self.metadata.as_ref().and_then(|metadata| metadata.exit.as_i64());
        if STOPS.iter().any(|stop| self.error.contains(stop)) {
            turns.interrupted();
            if let Some((_, reason)) = self.error.split_once("with the following feedback:") {
                turns.intervened(reason.trim().to_owned());
            }
        } else if self.status == "error" || exit_code.is_some_and(|code| code != 0) {
            turns.failed();
        }
    }
}

/// `opencode run` puts an argument that has a space in quotes, and escapes the quotes in it.
fn unquoted(prompt: &str) -> String {
    match prompt.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\\\"", "").contains('"') => inner.replace("\\\"", "\""),
        _ => prompt.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    /// A session's messages, in the form of an export.
    pub(super) fn messages() -> Value {
        let text = |text: &str| json!({"type": "text", "text": text});
        let tool = |state: Value| json!({"type": "tool", "state": state});
        let refusal = "The user rejected permission to use it with the following feedback: No sudo";
        json!([
            {"info": {"role": "user", "summary": {"diffs": []}}, "parts": [
                text(r#""Build \"it\" now""#),
                {"type": "text", "text": "A hit", "synthetic": true},
            ]},
            {"info": {"role": "assistant"}, "parts": [
                {"type": "reasoning", "text": "Hm"},
                text("Building"),
                tool(json!({"status": "completed", "metadata": {"exit": 2}})),
            ]},
            {"info": {"role": "assistant"}, "parts": [
                text("It is missing"),
                tool(json!({"status": "completed", "metadata": {"exit": 0}})),
                tool(json!({"status": "error", "error": refusal})),
            ]},
            {"info": {"role": "assistant", "agent": "compaction"}, "parts": [text("A summary")]},
            {"info": {"role": "assistant", "error": {"name": "MessageAbortedError"}}, "parts": []},
            {"info": {"role": "user"}, "parts": [text(r#""a" or "b""#)]},
        ])
    }

    /// What is heard of those messages.
    pub(super) const TURNS: [&str; 5] = [
        r#"1 user: Build "it" now"#,
        "2 agent: Building",
        "3 agent, after a failure: It is missing",
        "3 user, intervening: No sudo",
        r#"6 user, intervening: "a" or "b""#,
    ];
}
