//! The entry that starts the MCP server.

use std::path::PathBuf;

use floppy_ops::Failure;
use serde_json::{Value, json};

use super::draft::{Draft, blank_of};
use super::launch::Launch;

/// The keys of an entry that say what is run. Every other key is the user's to change.
const COMMAND_KEYS: [&str; 2] = ["command", "args"];

/// floppy's entry in one file's servers.
#[derive(Clone, Debug)]
pub(crate) struct Server {
    pub(crate) file: PathBuf,
    /// The keys that lead to the servers.
    pub(crate) servers: Vec<String>,
    pub(crate) entry: Value,
    /// The text of the file when it has nothing in it.
    pub(crate) blank: &'static str,
}

impl Server {
    /// The entry that most hosts take: a command and its arguments, under `mcpServers`.
    pub(crate) fn usual(file: PathBuf, launch: &Launch, more: &[&str]) -> Self {
        Self {
            servers: vec!["mcpServers".to_owned()],
            entry: json!({"command": launch.program(), "args": launch.server_arguments(more)}),
            blank: blank_of(&file),
            file,
        }
    }

    /// The entry that the file has, or null.
    pub(crate) fn found(&self, draft: &mut Draft) -> Result<Value, Failure> {
        draft.setting(&self.file, &self.keys())
    }

    /// Whether `entry` runs the same command as this one.
    pub(crate) fn runs_the_same_as(&self, entry: &Value) -> bool {
        COMMAND_KEYS.iter().all(|key| entry[key] == self.entry[key])
    }

    /// The program and the arguments of an entry, as a list.
    pub(crate) fn command_of(entry: &Value) -> Value {
        let mut words = Vec::new();
        for key in COMMAND_KEYS {
            match &entry[key] {
                Value::Array(items) => words.extend(items.iter().cloned()),
                Value::Null => {}
                word => words.push(word.clone()),
            }
        }
        words.into()
    }

    /// Whether the user has switched an entry off, in either way that hosts have for it.
    pub(crate) fn is_switched_off(entry: &Value) -> bool {
        entry["enabled"] == false || entry["disabled"] == true
    }

    pub(super) fn install(&self, draft: &mut Draft) -> Result<(), Failure> {
        let found = self.found(draft)?;
        draft.edit_settings(&self.file, self.blank, |syntax, text| {
            if found.is_null() {
                return syntax.set(text, &self.keys(), &self.entry);
            }
            let mut text = text.to_owned();
            for (key, value) in self.entry.as_object().into_iter().flatten() {
                if found[key].is_null() || COMMAND_KEYS.contains(&key.as_str()) {
                    text = syntax.set(&text, &[self.keys(), vec![key]].concat(), value)?;
                }
            }
            Ok(text)
        })
    }

    pub(super) fn remove(&self, draft: &mut Draft) -> Result<(), Failure> {
        draft.edit_settings(&self.file, self.blank, |syntax, text| syntax.unset(text, &self.keys()))
    }

    fn keys(&self) -> Vec<&str> {
        self.servers.iter().map(String::as_str).chain(["floppy"]).collect()
    }
}
