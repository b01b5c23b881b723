//! A message's content, which every format keeps as a string or as a list of blocks.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Role;
use crate::label::LABEL;

/// Parses an object inside a line once it is wanted. A part of another shape counts as empty.
pub(super) fn part<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> T {
    // serde would take a list for the fields of an object.
    parse(raw.filter(|raw| raw.get().starts_with('{'))).unwrap_or_default()
}

/// Content that is a string.
pub(super) fn string(content: Option<&RawValue>) -> Option<String> {
    parse(content)
}

fn parse<'a, T: Deserialize<'a>>(raw: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

/// The blocks of a list. Content that is a string has none.
pub(super) fn blocks<'a, T: Deserialize<'a> + Default>(
    content: Option<&'a RawValue>,
) -> impl Iterator<Item = T> {
    parse::<Vec<&RawValue>>(content).into_iter().flatten().map(|block| part(Some(block)))
}

/// What `role` wrote in `content`. `text_of` gives a block's text, if it is one that is spoken.
pub(super) fn words<'a, T: Deserialize<'a> + Default>(
    role: Role,
    content: Option<&'a RawValue>,
    text_of: impl Fn(T) -> Option<String>,
) -> String {
    match string(content) {
        Some(text) => own_words(role, &text).to_owned(),
        None => join(role, blocks(content).filter_map(text_of)),
    }
}

/// What `role` wrote in several texts, as paragraphs.
pub(super) fn join(role: Role, texts: impl Iterator<Item = String>) -> String {
    let own = texts.map(|text| own_words(role, &text).to_owned());
    own.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

pub(super) fn own_words(role: Role, text: &str) -> &str {
    match role {
        Role::User => typed(text),
        Role::Assistant => text.trim(),
    }
}

/// A user's text without what a host or a hook put there in the user's name.
pub(crate) fn typed(text: &str) -> &str {
    const WHOLE_TEXTS: [&str; 12] = [
        // The host's own words go on after these two elements.
        "<task-notification>",
        "<teammate-message",
        "Stop hook feedback",
        "# AGENTS.md instructions",
        "Implement the following plan",
        "PLEASE IMPLEMENT THIS PLAN",
        "Caveat: The messages below",
        "This session is being continued",
        "Continue from where you left off",
        "Base directory for this skill:",
        "Another language model started to solve",
        "[Image: source:",
    ];
    const ENDINGS: [&str; 4] = ["<system-reminder>", "<system_reminder>", "<hook_context>", LABEL];
    let mut text = without_editor_context(text.trim());
    loop {
        if WHOLE_TEXTS.iter().any(|start| text.starts_with(start)) {
            return "";
        }
        let Some(name) = wrapper_name(text) else { break };
        text = text.split_once(&format!("</{name}>")).map_or("", |(_, rest)| rest.trim());
    }
    let end = ENDINGS.iter().filter_map(|ending| text.find(ending)).min();
    text[..end.unwrap_or(text.len())].trim()
}

/// Codex's editor extension lists the open files and the selection before what was typed.
fn without_editor_context(text: &str) -> &str {
    const STARTS: [&str; 2] = ["# Context from my IDE setup:", "# Files mentioned by the user:"];
    if !STARTS.iter().any(|start| text.starts_with(start)) {
        return text;
    }
    text.rsplit_once("## My request for Codex:").map_or(text, |(_, request)| request.trim())
}

/// The element that opens `text`, if it is a host's. Unlike pasted HTML, most of those have a dash
/// or an underscore in their name.
fn wrapper_name(text: &str) -> Option<&str> {
    let name = text.strip_prefix('<')?.split(['>', ' ', '\n']).next()?;
    let is_wrapper =
        name.contains(['-', '_']) || ["image", "/image", "skill", "permissions"].contains(&name);
    is_wrapper.then_some(name)
}

/// Whether `text` starts with an exit code that is not 0.
pub(super) fn is_failing_code(text: &str) -> bool {
    text.trim_start().starts_with(|c| matches!(c, '1'..='9' | '-'))
}

#[cfg(test)]
mod tests {
    use super::{LABEL, typed};

    #[test]
    fn hook_text_goes_from_either_side_of_a_prompt() {
        let prompts = [
            "<hook_context>A brief</hook_context>\n\nUse tabs".to_owned(),
            "Use tabs\n\n<hook_context>A hit</hook_context>".to_owned(),
            format!("Use tabs\n{LABEL}\n- A hit"),
        ];
        for prompt in prompts {
            assert_eq!(typed(&prompt), "Use tabs");
        }
    }

    #[test]
    fn what_follows_a_notification_is_the_hosts_too() {
        let notice = "<task-notification>Done</task-notification>\nRead the output file: a.output";
        assert_eq!(typed(notice), "");
        assert_eq!(typed(&format!("<system-reminder>Hm</system-reminder>{notice}")), "");
    }

    #[test]
    fn an_editors_context_goes_and_the_request_stays() {
        let text = "# Context from my IDE setup:\n\n## Open tabs:\n- a.rs\n\n## My request for Codex:\nUse tabs";
        assert_eq!(typed(text), "Use tabs");
    }

    #[test]
    fn pasted_html_stays() {
        assert_eq!(typed("<div>Why is this red?</div>"), "<div>Why is this red?</div>");
    }
}
