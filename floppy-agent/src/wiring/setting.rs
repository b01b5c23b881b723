//! A single value that a host needs, beside the hooks and the server.

use std::path::PathBuf;

use floppy_ops::Failure;
use serde_json::Value;

use super::draft::{Draft, blank_of};

/// A value in a settings file, or one item of a list there.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) file: PathBuf,
    pub(crate) keys: &'static [&'static str],
    pub(crate) value: Value,
    pub(crate) is_list_item: bool,
    /// What it achieves, as words that follow "so that".
    pub(crate) purpose: &'static str,
    /// Whether another project relies on it, so that it outlasts this one's wiring.
    pub(crate) is_needed_elsewhere: bool,
}

impl Setting {
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.file == other.file && self.keys == other.keys && self.value == other.value
    }

    pub(super) fn is_present(&self, draft: &mut Draft) -> Result<bool, Failure> {
        let found = draft.setting(&self.file, self.keys)?;
        Ok(if self.is_list_item { self.index_in(&found).is_some() } else { found == self.value })
    }

    pub(super) fn install(&self, draft: &mut Draft) -> Result<(), Failure> {
        if self.is_present(draft)? {
            return Ok(());
        }
        draft.edit_settings(&self.file, blank_of(&self.file), |syntax, text| {
            if self.is_list_item {
                syntax.push(text, self.keys, &self.value)
            } else {
                syntax.set(text, self.keys, &self.value)
            }
        })
    }

    pub(super) fn remove(&self, draft: &mut Draft) -> Result<(), Failure> {
        if !self.is_present(draft)? {
            return Ok(());
        }
        let found = draft.setting(&self.file, self.keys)?;
        let index = self.index_in(&found).map(|index| index.to_string());
        let keys: Vec<&str> = self.keys.iter().copied().chain(index.as_deref()).collect();
        draft.edit_settings(&self.file, blank_of(&self.file), |syntax, text| {
            syntax.unset(text, &keys)
        })
    }

    fn index_in(&self, list: &Value) -> Option<usize> {
        list.as_array()?.iter().position(|item| *item == self.value)
    }
}
