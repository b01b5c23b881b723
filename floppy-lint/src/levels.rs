//! `.floppy/lint.toml`: each rule's level, overall and by path.

use std::collections::BTreeMap;

use floppy_model::{Location, Text};
use glob::{MatchOptions, Pattern};
use serde::Deserialize;
use toml::Spanned;

use crate::Linter;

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

/// A `lint.toml` that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{line}: {message}", Levels::PATH)]
pub struct LevelsError {
    line: usize,
    message: String,
}

type Table = BTreeMap<Spanned<String>, Level>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    rules: Table,
    #[serde(default)]
    paths: BTreeMap<Spanned<String>, Table>,
}

/// The levels that a project sets.
///
/// ```toml
/// [rules]
/// stale-note = "off"
///
/// [paths."archive/**"]
/// orphan-note = "warning"
/// ```
#[derive(Clone, Debug, Default)]
pub struct Levels {
    rules: BTreeMap<String, Level>,
    /// In the file's order. The last that matches wins.
    paths: Vec<(Pattern, BTreeMap<String, Level>)>,
}

impl Levels {
    /// Where the file is in a project.
    pub const PATH: &str = ".floppy/lint.toml";

    /// Reads the file, refusing a rule that `linter` does not have.
    pub fn parse(text: &Text, linter: &Linter) -> Result<Self, LevelsError> {
        let error =
            |at: usize, message: String| LevelsError { line: text.position(at).line, message };
        let file: File = toml::from_str(text.as_str()).map_err(|bad| {
            error(bad.span().map_or(0, |span| span.start), bad.message().to_owned())
        })?;
        let checked = |table: Table| {
            let known = table.into_iter().map(|(name, level)| match linter.rule(name.get_ref()) {
                Some(_) => Ok((name.into_inner(), level)),
                None => {
                    Err(error(name.span().start, format!("no rule is named `{}`", name.get_ref())))
                }
            });
            known.collect::<Result<BTreeMap<_, _>, _>>()
        };
        let mut paths: Vec<_> = file.paths.into_iter().collect();
        paths.sort_by_key(|(glob, _)| glob.span().start);
        let paths = paths.into_iter().map(|(glob, table)| {
            let pattern = Pattern::new(glob.get_ref())
                .map_err(|bad| error(glob.span().start, bad.msg.to_owned()))?;
            Ok((pattern, checked(table)?))
        });
        Ok(Self { paths: paths.collect::<Result<_, _>>()?, rules: checked(file.rules)? })
    }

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Surroundings;

    #[test]
    fn a_later_path_wins_over_an_earlier_one_and_over_the_rule() {
        let toml = "[rules]\nbroken-link = 'off'\n[paths.'old/**']\nbroken-link = 'error'\n[paths.'**/b.md']\nbroken-link = 'warn'\n";
        let levels = Levels::parse(&toml.into(), &Linter::new()).unwrap();
        let memory =
            floppy_testing::plain("\n=== a.md\n[[x]]\n=== old/b.md\n[[x]]\n=== old/c.md\n[[x]]\n");
        let findings = Linter::new().with_levels(levels).check(&memory, &Surroundings::new());
        assert_eq!(findings.tally(), "1 error, 1 warning");
        assert_eq!(findings.diagnostics()[0].location().unwrap().to_string(), "old/c.md");
    }

    #[test]
    fn a_mistake_names_its_line() {
        let error =
            |toml: &str| Levels::parse(&toml.into(), &Linter::new()).unwrap_err().to_string();
        assert_eq!(
            error("[rules]\nstale = 'off'"),
            ".floppy/lint.toml:2: no rule is named `stale`"
        );
        assert!(
            error("\n[rules]\nsecret = 'loud'")
                .starts_with(".floppy/lint.toml:3: unknown variant `loud`")
        );
    }
}
