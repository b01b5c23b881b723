//! Hooks in a JSON file, under `hooks` and the event's name.

use std::path::PathBuf;

use floppy_ops::Failure;
use floppy_settings::{Error, Syntax};
use serde_json::{Value, json};

use super::draft::Draft;
use super::launch::{Launch, is_hook_command, split_variables};

/// floppy's hooks in one file.
#[derive(Clone, Debug)]
pub(crate) struct Hooks {
    pub(crate) file: PathBuf,
    pub(crate) command: String,
    /// The same command from the first release, which still works in a POSIX shell.
    pub(crate) posix_command: String,
    /// Each event, and what goes into its list.
    pub(crate) entries: Vec<(&'static str, Value)>,
    /// Whether the file must say `"version": 1`.
    is_versioned: bool,
    /// An event that an earlier floppy hooked, and this one does not.
    retired_event: Option<&'static str>,
}

/// One of floppy's hooks, as a file has it.
#[derive(Debug)]
pub(crate) struct Found {
    pub(crate) event: String,
    /// Its entry's place in the event's list.
    pub(crate) entry_index: usize,
    /// Its place in that entry's `hooks`, unless the entry is the hook itself.
    pub(crate) hook_index: Option<usize>,
    pub(crate) entry: Value,
    pub(crate) hook: Value,
}

impl Hooks {
    /// Hooks in groups, each with the tools that it matches, as Claude Code has them.
    pub(crate) fn grouped(
        file: PathBuf,
        launch: &Launch,
        host: Option<&str>,
        timeout: u32,
        events: &[(&'static str, Option<&str>)],
    ) -> Self {
        let command = launch.hook_command(host);
        let hook = json!({"type": "command", "command": command, "timeout": timeout});
        let entries = events.iter().map(|(event, matcher)| match matcher {
            Some(matcher) => (*event, json!({"matcher": matcher, "hooks": [hook]})),
            None => (*event, json!({"hooks": [hook]})),
        });
        let entries = entries.collect();
        let posix_command = launch.posix_hook_command(host);
        Self { file, command, posix_command, entries, is_versioned: false, retired_event: None }
    }

    /// Hooks that stand directly in their events' lists. `entry` makes one of a command.
    pub(crate) fn flat(
        file: PathBuf,
        launch: &Launch,
        host: &str,
        entry: fn(&str) -> Value,
        events: &[&'static str],
    ) -> Self {
        let command = launch.hook_command(Some(host));
        let entries = events.iter().map(|event| (*event, entry(&command))).collect();
        let posix_command = launch.posix_hook_command(Some(host));
        Self { file, command, posix_command, entries, is_versioned: true, retired_event: None }
    }

    /// The same, taking out the hook that an earlier floppy put on `event`.
    pub(crate) fn without_event(self, event: &'static str) -> Self {
        Self { retired_event: Some(event), ..self }
    }

    pub(crate) fn found(&self, draft: &mut Draft) -> Result<Vec<Found>, Failure> {
        Ok(hooks_in(&draft.setting(&self.file, &["hooks"])?))
    }

    pub(super) fn is_present(&self, draft: &mut Draft) -> Result<bool, Failure> {
        Ok(!self.found(draft)?.is_empty())
    }

    /// A hook that is there keeps its place and the user's other changes to it. Codex ties its trust
    /// in each hook to that hook's place, so taking one out would switch off those after it.
    pub(super) fn install(&self, draft: &mut Draft) -> Result<(), Failure> {
        draft.edit_settings(&self.file, self.blank(), |json, text| {
            let mut text = text.to_owned();
            if self.is_versioned && json.get(&text, &["version"])?.is_null() {
                text = json.set(&text, &["version"], &json!(1))?;
            }
            let mut retired = hooks_in(&json.get(&text, &["hooks"])?);
            retired.retain(|found| Some(found.event.as_str()) == self.retired_event);
            text = without(json, text, &retired)?;
            for (event, entry) in &self.entries {
                let mut own = hooks_in(&json.get(&text, &["hooks"])?);
                own.retain(|found| found.event == *event);
                let Some((first, repeats)) = own.split_first() else {
                    text = json.push(&text, &["hooks", event], entry)?;
                    continue;
                };
                text = without(json, text, repeats)?;
                let mut keys = first.keys();
                keys.push("command".to_owned());
                let (variables, _) =
                    split_variables(first.hook["command"].as_str().unwrap_or_default());
                let command = format!("{variables}{}", self.command);
                text = json.set(&text, &borrowed(&keys), &json!(command))?;
            }
            Ok(text)
        })
    }

    pub(super) fn remove(&self, draft: &mut Draft) -> Result<(), Failure> {
        let found = self.found(draft)?;
        draft.edit_settings(&self.file, self.blank(), |json, text| {
            without(json, text.to_owned(), &found)
        })
    }

    fn blank(&self) -> &'static str {
        if self.is_versioned { "{\n  \"version\": 1\n}\n" } else { "{}\n" }
    }
}

impl Found {
    fn keys(&self) -> Vec<String> {
        let mut keys = vec!["hooks".to_owned(), self.event.clone(), self.entry_index.to_string()];
        if let Some(index) = self.hook_index {
            keys.extend(["hooks".to_owned(), index.to_string()]);
        }
        keys
    }
}

/// floppy's hooks in the value of a file's `hooks`, in the order of the file.
pub(crate) fn hooks_in(events: &Value) -> Vec<Found> {
    let is_ours = |hook: &Value| hook["command"].as_str().is_some_and(is_hook_command);
    let mut found = Vec::new();
    for (event, list) in events.as_object().into_iter().flatten() {
        for (entry_index, entry) in list.as_array().into_iter().flatten().enumerate() {
            let hooks: Vec<(Option<usize>, &Value)> = match entry["hooks"].as_array() {
                Some(group) => group.iter().enumerate().map(|(at, it)| (Some(at), it)).collect(),
                None => vec![(None, entry)],
            };
            for (hook_index, hook) in hooks.into_iter().filter(|(_, hook)| is_ours(hook)) {
                found.push(Found {
                    event: event.clone(),
                    entry_index,
                    hook_index,
                    entry: entry.clone(),
                    hook: hook.clone(),
                });
            }
        }
    }
    found
}

fn without(json: Syntax, mut text: String, hooks: &[Found]) -> Result<String, Error> {
    // From the last, so that the places of the others stay true.
    for hook in hooks.iter().rev() {
        let keys = hook.keys();
        let keys = borrowed(&keys);
        let entry_keys = &keys[..3];
        let entry = json.get(&text, entry_keys)?;
        // A group goes with its last hook, though it has a matcher too.
        let is_alone = entry["hooks"].as_array().is_none_or(|group| group.len() == 1);
        text = json.unset(&text, if is_alone { entry_keys } else { &keys })?;
    }
    Ok(text)
}

fn borrowed(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).collect()
}
