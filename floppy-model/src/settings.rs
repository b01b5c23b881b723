//! The flat `key=value` format of `.floppy/config` and `quota.lock`.

use std::ops::Range;

use crate::text::{lines, newline_of};
use crate::{Splice, splice};

/// Something wrong at a place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The bytes at fault, unless it is the whole file.
    pub span: Option<Range<usize>>,
    /// What is wrong with them.
    pub message: String,
}

impl Problem {
    /// A problem with these bytes.
    pub fn new(span: Option<Range<usize>>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

/// One `key=value` line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// The key, trimmed.
    pub key: String,
    /// The value, trimmed. Quotes and a trailing comment are part of it.
    pub value: String,
    /// Where the value is.
    pub span: Range<usize>,
}

impl Setting {
    /// The value as a whole number.
    pub fn number(&self) -> Result<usize, Problem> {
        // The cap keeps every percentage and sum of these numbers from overflowing.
        let number = self.value.parse::<u32>().map(|number| number as usize);
        number.map_err(|_| {
            let why = if self.value.contains('#') {
                "a comment needs a line of its own"
            } else {
                "it must be digits alone, below 4294967296"
            };
            Problem::new(
                Some(self.span.clone()),
                format!("`{}` is `{}`: {why}", self.key, self.value),
            )
        })
    }

    /// The items of a comma-separated value.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.value.split(',').map(str::trim).filter(|item| !item.is_empty())
    }
}

/// The lines of a `key=value` file. The first line for a key wins; other lines are skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings(Vec<Setting>);

impl Settings {
    /// Reads any text.
    pub fn parse(text: &str) -> Self {
        let mut seen = std::collections::BTreeSet::new();
        let settings = lines(text).filter_map(|(start, line)| {
            let (key, raw) = line.split_once('=')?;
            let from = start + line.len() - raw.trim_start().len();
            let (key, value) = (key.trim(), raw.trim());
            (!key.starts_with('#') && seen.insert(key)).then(|| Setting {
                key: key.to_owned(),
                value: value.to_owned(),
                span: from..from + value.len(),
            })
        });
        Self(settings.collect())
    }

    /// The line for `key`, even with an empty value.
    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.key == key)
    }

    /// The line for `key`, unless its value is empty.
    pub fn filled(&self, key: &str) -> Option<&Setting> {
        self.get(key).filter(|setting| !setting.value.is_empty())
    }

    /// Every setting, in the file's order.
    pub fn iter(&self) -> impl Iterator<Item = &Setting> {
        self.0.iter()
    }

    /// `text` with `key` set to a one-line `value`, and every other byte as it was.
    pub fn set(text: &str, key: &str, value: &str) -> String {
        if let Some(setting) = Self::parse(text).get(key) {
            return splice(text, [Splice::new(setting.span.clone(), value)]);
        }
        let newline = newline_of(text);
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        format!("{text}{gap}{key}={value}{newline}")
    }
}
