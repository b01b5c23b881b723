//! What the hosts send, in one form.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::shell::{self, Touch};
use crate::Host;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    hook_event_name: String,
    /// Copilot CLI's event for a subagent has this, and no name.
    #[serde(rename = "agentName")]
    agent_name: Option<Value>,
    pub(super) session_id: Option<String>,
    conversation_id: Option<String>,
    agent_id: Option<String>,
    cursor_version: Option<Value>,
    cwd: Option<PathBuf>,
    workspace_roots: Vec<PathBuf>,
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) source: Option<String>,
    /// Whether a compaction is `auto` or `manual`.
    pub(super) trigger: Option<String>,
    prompt: Option<String>,
    timestamp: Option<Value>,
    turn_id: Option<Value>,
    prompt_id: Option<Value>,
    tool_use_id: Option<Value>,
    pub(super) tool_name: Option<String>,
    pub(super) tool_input: Value,
    tool_response: Value,
    tool_result: Value,
    tool_output: Value,
    error: Value,
    is_interrupt: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Start,
    Subagent,
    Prompt,
    BeforeTool,
    Tool,
    Compact,
    Other,
}

impl Event {
    pub(super) fn name(&self) -> &str {
        if self.hook_event_name.is_empty() && self.agent_name.is_some() {
            return "SubagentStart";
        }
        &self.hook_event_name
    }

    pub(super) fn kind(&self) -> Kind {
        match self.name().to_lowercase().as_str() {
            "sessionstart" => Kind::Start,
            "subagentstart" => Kind::Subagent,
            "pretooluse" | "beforetool" => Kind::BeforeTool,
            "userpromptsubmit" | "beforeagent" => Kind::Prompt,
            "posttooluse" | "posttoolusefailure" | "aftertool" => Kind::Tool,
            "precompact" | "precompress" => Kind::Compact,
            _ => Kind::Other,
        }
    }

    /// Cursor and Copilot CLI also run the hooks that were installed for Claude Code.
    pub(super) fn host(&self, named: Host) -> Host {
        // Claude Code always names a transcript, and never a time.
        let is_copilots = self.timestamp.is_some() && self.transcript_path.is_none();
        if self.cursor_version.is_some() {
            Host::Cursor
        } else if named == Host::Claude && is_copilots {
            Host::Copilot
        } else {
            named
        }
    }

    /// What tells this event from others of its session, if the host has given it an id or a time.
    pub(super) fn identity(&self) -> Option<String> {
        let ids = match self.kind() {
            Kind::Tool => [&self.tool_use_id, &self.timestamp, &None],
            Kind::Subagent => return self.agent_id.clone(),
            _ => [&self.prompt_id, &self.turn_id, &self.timestamp],
        };
        let id = ids.into_iter().flatten().next()?;
        Some(format!(
            "{} {id} {:?} {:?} {:?}",
            self.name().to_lowercase(),
            self.prompt,
            self.command(),
            self.touches()
        ))
    }

    /// The person's words, without the elements named `wrapper` that the host has put before them.
    pub(super) fn typed_prompt(&self, wrapper: Option<&str>) -> &str {
        let mut prompt = self.prompt.as_deref().unwrap_or_default().trim();
        let Some(name) = wrapper else { return prompt };
        while prompt.starts_with(&format!("<{name}>"))
            && let Some((_, rest)) = prompt.split_once(&format!("</{name}>"))
        {
            prompt = rest.trim_start();
        }
        prompt
    }

    pub(super) fn dir(&self) -> Option<&PathBuf> {
        self.cwd.iter().chain(&self.workspace_roots).find(|dir| !dir.as_os_str().is_empty())
    }

    /// A subagent has a context of its own, and has seen nothing of its parent's.
    pub(super) fn context_id(&self) -> String {
        [&self.conversation_id, &self.session_id]
            .into_iter()
            .flatten()
            .take(1)
            .chain(&self.agent_id)
            .cloned()
            .collect()
    }

    /// The command line, if the tool is a shell.
    pub(super) fn command(&self) -> Option<&str> {
        let is_shell = !self.is_writing_tool();
        self.command_field().filter(|_| is_shell)
    }

    /// What the command printed, wherever the host has put it.
    pub(super) fn output(&self) -> String {
        let mut texts = Vec::new();
        for value in [&self.tool_response, &self.tool_result, &self.tool_output, &self.error] {
            collect_output(value, &mut texts);
        }
        texts.join("\n")
    }

    /// Whether this is the event for a tool that has failed, and not because the person stopped it.
    pub(super) fn is_failure(&self) -> bool {
        self.name().eq_ignore_ascii_case("PostToolUseFailure") && self.is_interrupt != Some(true)
    }

    pub(super) fn touches(&self) -> Vec<Touch> {
        let is_write = self.is_writing_tool();
        let named = ["file_path", "absolute_path", "notebook_path", "path"]
            .iter()
            .find_map(|key| self.tool_input[key].as_str());
        let command = self.command_field().unwrap_or_default();
        let patched = command.lines().filter_map(|line| {
            ["*** Add File: ", "*** Update File: ", "*** Move to: "]
                .iter()
                .find_map(|header| line.strip_prefix(header))
        });
        let named = named
            .filter(|_| is_write || self.tool_is(&["read"]))
            .map(|path| Touch { path: path.to_owned(), is_write });
        let mut touches: Vec<Touch> = named
            .into_iter()
            .chain(patched.map(|path| Touch { path: path.trim().to_owned(), is_write: true }))
            .collect();
        if touches.is_empty() {
            touches = shell::touches(command);
        }
        touches.truncate(50);
        touches
    }

    /// A patch comes in this field too.
    fn command_field(&self) -> Option<&str> {
        self.tool_input["command"].as_str().or(self.tool_input["cmd"].as_str())
    }

    fn is_writing_tool(&self) -> bool {
        self.tool_is(&["write", "edit", "replace", "patch"])
    }

    fn tool_is(&self, verbs: &[&str]) -> bool {
        let tool = self.tool_name.as_deref().unwrap_or_default().to_lowercase();
        verbs.iter().any(|verb| tool.contains(verb))
    }
}

fn collect_output(value: &Value, texts: &mut Vec<String>) {
    const KEYS: [&str; 5] = ["stdout", "stderr", "output", "llmContent", "text_result_for_llm"];
    match value {
        Value::Object(fields) => {
            for field in KEYS.iter().filter_map(|key| fields.get(*key)) {
                texts.extend(field.as_str().map(str::to_owned));
            }
        }
        // Cursor sends its object as a string.
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            Ok(object) if object.get("exitCode").is_some() => collect_output(&object, texts),
            _ => texts.push(text.clone()),
        },
        _ => {}
    }
}
