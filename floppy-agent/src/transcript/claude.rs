//! Claude Code's lines.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Line, Record, Role, blocks, part, words};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Inner<'a> {
    #[serde(rename = "type")]
    kind: String,
    command_mode: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    prompt: Option<&'a RawValue>,
    answers: BTreeMap<String, serde_json::Value>,
}

pub(super) fn record(line: &Line) -> Record {
    if [line.is_meta, line.is_sidechain, line.is_compact_summary, line.is_api_error_message]
        .contains(&Some(true))
    {
        return Record::Other;
    }
    let said = |role, content| words(role, &blocks(content));
    match &*line.kind {
        "assistant" => Record::Said(
            Role::Assistant,
            said(Role::Assistant, part::<Inner>(line.message).content),
        ),
        "user" => user(line),
        "queue-operation" if line.operation.as_deref() == Some("enqueue") => {
            Record::Intervened(said(Role::User, line.content))
        }
        "attachment" => match part::<Inner>(line.attachment) {
            queued
                if queued.kind == "queued_command"
                    && queued.command_mode.as_deref().is_none_or(|mode| mode == "prompt") =>
            {
                Record::Intervened(said(Role::User, queued.prompt))
            }
            _ => Record::Other,
        },
        _ => Record::Other,
    }
}

fn user(line: &Line) -> Record {
    let content = blocks(part::<Inner>(line.message).content);
    let answers = part::<Inner>(line.tool_use_result).answers;
    if !answers.is_empty() {
        let pairs = answers.iter().map(|(question, answer)| {
            format!(
                "{question} {}",
                answer.as_str().map_or_else(|| answer.to_string(), str::to_owned)
            )
        });
        return Record::Intervened(pairs.collect::<Vec<_>>().join("\n"));
    }
    let failed = content
        .iter()
        .find(|block| block.is_error == Some(true))
        .map(|block| words(Role::Assistant, &blocks(block.content)));
    match (failed, words(Role::User, &content)) {
        (Some(refusal), _) if refusal.starts_with("The user doesn't want") => match refusal
            .split_once("the user said:")
        {
            Some((_, reason)) => Record::Intervened(
                reason.split("Note: The user's next").next().unwrap_or(reason).trim().to_owned(),
            ),
            None => Record::Interruption,
        },
        (_, text) if text.starts_with("[Request interrupted") => Record::Interruption,
        (Some(_), text) if text.is_empty() => Record::Failure,
        (_, text) => Record::Said(Role::User, text),
    }
}
