//! What the hosts send, in one form.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::Host;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    pub(super) hook_event_name: String,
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
    tool_name: Option<String>,
    tool_input: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Start,
    Prompt,
    Tool,
    Compact,
    Other,
}

/// A file that a tool used.
#[derive(Debug, PartialEq)]
pub(super) struct Touch {
    pub(super) path: String,
    pub(super) is_write: bool,
}

impl Event {
    pub(super) fn kind(&self) -> Kind {
        match self.hook_event_name.to_lowercase().as_str() {
            "sessionstart" => Kind::Start,
            "userpromptsubmit" | "beforeagent" => Kind::Prompt,
            "posttooluse" | "aftertool" => Kind::Tool,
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
            _ => [&self.prompt_id, &self.turn_id, &self.timestamp],
        };
        let id = ids.into_iter().flatten().next()?;
        Some(format!(
            "{} {id} {:?} {:?}",
            self.hook_event_name.to_lowercase(),
            self.prompt,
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

    pub(super) fn touches(&self) -> Vec<Touch> {
        let (tool, input) =
            (self.tool_name.as_deref().unwrap_or_default().to_lowercase(), &self.tool_input);
        let is_write = ["write", "edit", "replace", "patch"].iter().any(|verb| tool.contains(verb));
        let named = ["file_path", "absolute_path", "notebook_path", "path"]
            .iter()
            .find_map(|key| input[key].as_str());
        let command = input["command"].as_str().or(input["cmd"].as_str()).unwrap_or_default();
        let patched = command.lines().filter_map(|line| {
            ["*** Add File: ", "*** Update File: ", "*** Move to: "]
                .iter()
                .find_map(|header| line.strip_prefix(header))
        });
        let named = named
            .filter(|_| is_write || tool.contains("read"))
            .map(|path| Touch { path: path.to_owned(), is_write });
        let mut touches: Vec<Touch> = named
            .into_iter()
            .chain(patched.map(|path| Touch { path: path.trim().to_owned(), is_write: true }))
            .collect();
        if touches.is_empty() {
            touches.extend(command.split([';', '|', '&', '\n']).take(20).flat_map(shell_touches));
        }
        touches.truncate(50);
        touches
    }
}

/// The files that one simple command prints or redirects into.
fn shell_touches(command: &str) -> Vec<Touch> {
    let words = shlex::split(&command.replace('>', " > ")).unwrap_or_default();
    let prints = words.first().is_some_and(|program| {
        ["cat", "sed", "head", "tail", "nl", "bat", "less"].contains(&program.as_str())
    });
    let in_place = words.iter().any(|word| word.starts_with("-i"));
    let files = words.windows(2).filter(|pair| {
        (prints || pair[0] == ">") && pair[1] != ">" && !pair[1].starts_with(['-', '<'])
    });
    files
        .map(|pair| Touch { path: pair[1].clone(), is_write: in_place || pair[0] == ">" })
        .collect()
}
