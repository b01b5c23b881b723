//! Each rule's level, overall and by path.

use std::collections::BTreeMap;

use floppy_model::Location;
use glob::{MatchOptions, Pattern};
use serde::Deserialize;

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// They are not reported.
    Off,
    /// Warnings.
    #[serde(alias = "warn")]
    Warning,
    /// Errors, except those that the rule calls mild, such as a ceiling that is only near.
    Error,
}

/// The levels that a project sets.
///
/// ```toml
/// [rules]
/// stale-note = "off"
/// "acme/no-ticket" = "error"
///
/// [paths."archive/**"]
/// orphan-note = "warning"
/// ```
#[derive(Clone, Debug, Default)]
pub struct Levels {
    pub(crate) rules: BTreeMap<String, Level>,
    /// In the file's order. The last that matches wins.
    pub(crate) paths: Vec<(Pattern, BTreeMap<String, Level>)>,
}

impl Levels {
    /// Where the file is in a project.
    pub const PATH: &str = ".floppy/lint.toml";

    /// The level that is set for a rule at a place, if any is.
    pub(crate) fn get(&self, rule: &str, location: Option<&Location>) -> Option<Level> {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let by_path = self.paths.iter().rev().find_map(|(pattern, levels)| {
            let level = levels.get(rule)?;
            pattern.matches_with(&location?.to_string(), options).then_some(level)
        });
        by_path.or(self.rules.get(rule)).copied()
    }

    /// Whether some path has a level of its own for a rule.
    pub(crate) fn varies(&self, rule: &str) -> bool {
        self.paths.iter().any(|(_, levels)| levels.contains_key(rule))
    }
}
