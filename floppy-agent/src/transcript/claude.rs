//! Claude Code's lines.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use floppy_model::fingerprint;
use floppy_repo::Environment;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::content::{self, blocks, part};
use super::parser::Parser;
use super::turns::Turns;
use super::{Role, Transcript, search};

/// A session is `projects/PROJECT/ID.jsonl`.
pub(super) fn find(environment: &Environment, id: &str) -> Option<Transcript> {
    let wanted = format!("{id}.jsonl");
    let found = search::files(&environment.claude_dir.join("projects"), 1, &|name| name == wanted);
    found.first().map(|path| Transcript::file(path))
}

/// Every project's sessions.
pub(super) fn files(environment: &Environment) -> Vec<PathBuf> {
    search::files(&environment.claude_dir.join("projects"), 1, &|name| name.ends_with(".jsonl"))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    session_id: Option<String>,
    cwd: Option<&'a RawValue>,
    /// Newer versions say who sent what stands in the user's name.
    origin: Option<&'a RawValue>,
    leaf_uuid: Option<&'a RawValue>,
    is_meta: Option<bool>,
    is_sidechain: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    operation: Option<String>,
    message: Option<&'a RawValue>,
    content: Option<&'a RawValue>,
    attachment: Option<&'a RawValue>,
    tool_use_result: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Origin {
    kind: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    is_error: Option<bool>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: String,
    command_mode: Option<String>,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolUseResult {
    answers: BTreeMap<String, Value>,
}

#[derive(Default)]
pub(super) struct Session {
    id: Option<String>,
    folder: Option<PathBuf>,
    has_agent_begun: bool,
    /// Fingerprints of the prompts in the queue. Most versions write each again when it is delivered.
    queued: BTreeSet<String>,
}

impl Session {
    /// A message, or one of the lines that a session with no message yet consists of.
    pub(super) fn recognise(line: &str) -> Option<Self> {
        let line: Line = serde_json::from_str(line).ok()?;
        let is_ours = match &*line.kind {
            "user" | "assistant" => part::<Message>(line.message).content.is_some(),
            "summary" | "last-prompt" => line.leaf_uuid.is_some(),
            "attachment" => line.attachment.is_some() && line.session_id.is_some(),
            "queue-operation" | "permission-mode" | "api-request-route" => {
                line.session_id.is_some()
            }
            "file-history-snapshot" => true,
            _ => false,
        };
        is_ours.then(Self::default)
    }

    fn enqueue(&mut self, prompt: String, turns: &mut Turns) {
        self.queued.insert(fingerprint(prompt.as_bytes()));
        // A headless run sends its first prompt through the queue too.
        if self.has_agent_begun {
            turns.intervened(prompt);
        } else {
            turns.said(Role::User, prompt);
        }
    }

    /// Whether these words were already heard as they entered the queue.
    fn dequeue(&mut self, prompt: &str) -> bool {
        self.queued.remove(&fingerprint(prompt.as_bytes()))
    }

    fn read_attachment(&mut self, attachment: &Attachment, turns: &mut Turns) {
        let is_prompt = attachment.command_mode.as_deref().is_none_or(|mode| mode == "prompt");
        if attachment.kind == "queued_command" && is_prompt {
            let prompt = words(Role::User, attachment.prompt);
            if !self.dequeue(&prompt) {
                turns.intervened(prompt);
            }
        }
    }

    /// The host also files a tool's result under the user's name.
    fn read_user(&mut self, line: &Line, turns: &mut Turns) {
        let answers = part::<ToolUseResult>(line.tool_use_result).answers;
        if !answers.is_empty() {
            return turns.intervened(questions_and_answers(&answers));
        }
        let content = part::<Message>(line.message).content;
        if let Some(failed) = blocks::<Block>(content).find(|block| block.is_error == Some(true)) {
            let error = words(Role::Assistant, failed.content);
            if error.starts_with("The user doesn't want") {
                return read_refusal(&error, turns);
            }
            turns.failed();
        }
        let text = words(Role::User, content);
        if text.starts_with("[Request interrupted") {
            turns.interrupted();
        } else if !self.dequeue(&text) {
            turns.said(Role::User, text);
        }
    }
}

impl Parser for Session {
    fn read(&mut self, line: &str, turns: &mut Turns) -> serde_json::Result<()> {
        let mut line: Line = serde_json::from_str(line)?;
        if self.id.is_none() {
            self.id = line.session_id.take();
        }
        if self.folder.is_none() {
            self.folder = content::string(line.cwd).map(PathBuf::from);
        }
        let marks =
            [line.is_meta, line.is_sidechain, line.is_compact_summary, line.is_api_error_message];
        if marks.contains(&Some(true)) || part::<Origin>(line.origin).kind == "task-notification" {
            return Ok(());
        }
        match &*line.kind {
            "assistant" => {
                self.has_agent_begun = true;
                let content = part::<Message>(line.message).content;
                turns.said(Role::Assistant, words(Role::Assistant, content));
            }
            "user" => self.read_user(&line, turns),
            "queue-operation" if line.operation.as_deref() == Some("enqueue") => {
                self.enqueue(words(Role::User, line.content), turns);
            }
            "attachment" => self.read_attachment(&part(line.attachment), turns),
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

fn words(role: Role, content: Option<&RawValue>) -> String {
    content::words(role, content, |block: Block| block.text.filter(|_| block.kind == "text"))
}

fn read_refusal(refusal: &str, turns: &mut Turns) {
    match refusal.split_once("the user said:") {
        Some((_, rest)) => {
            let reason = rest.split("Note: The user's next").next().unwrap_or(rest);
            turns.intervened(reason.trim().to_owned());
        }
        None => turns.interrupted(),
    }
}

fn questions_and_answers(answers: &BTreeMap<String, Value>) -> String {
    let pairs = answers.iter().map(|(question, answer)| match answer {
        Value::String(answer) => format!("{question} {answer}"),
        other => format!("{question} {other}"),
    });
    pairs.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use crate::transcript::Format;
    use crate::transcript::testing::heard;

    #[test]
    fn a_queued_prompt_is_heard_once() {
        let (reading, turns) = heard(
            r#"{"type":"queue-operation","operation":"enqueue","sessionId":"s-1","content":"Build it"}
{"type":"attachment","attachment":{"type":"hook_additional_context","content":["A brief"]}}
{"type":"user","message":{"content":"Build it"}}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"Building"}]}}
{"type":"queue-operation","operation":"enqueue","content":"Use make"}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"Use make"}}
{"type":"user","message":{"content":"Build it"}}"#,
        );
        assert_eq!((reading.format, reading.session.as_deref()), (Format::Claude, Some("s-1")));
        assert_eq!(
            turns,
            [
                "1 user: Build it",
                "4 agent: Building",
                "5 user, intervening: Use make",
                "7 user: Build it"
            ]
        );
    }

    #[test]
    fn answers_are_the_persons_words_and_other_tool_results_are_not() {
        let (_, turns) = heard(
            r#"{"type":"user","message":{"content":[]},"toolUseResult":[{"type":"text","text":"A note"}]}
{"type":"user","message":{"content":[]},"toolUseResult":{"answers":{"Which port?":"8443"}}}"#,
        );
        assert_eq!(turns, ["2 user, intervening: Which port? 8443"]);
    }

    #[test]
    fn failures_and_interruptions_mark_the_next_words() {
        let (_, turns) = heard(
            r#"{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"Exit code 2"}]}}
{"type":"assistant","message":{"content":"It is missing"}}
{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}
{"type":"user","message":{"content":"Stop"}}"#,
        );
        assert_eq!(turns, ["2 agent, after a failure: It is missing", "4 user, intervening: Stop"]);
    }
}
