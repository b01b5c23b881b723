//! Reads `.floppy/lint.toml`.

use std::collections::BTreeMap;

use floppy_model::Text;
use glob::Pattern;
use serde::Deserialize;
use toml::Spanned;

use crate::{Level, Levels, Linter};

/// A `lint.toml` that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{line}: {message}", Levels::PATH)]
pub struct LevelsError {
    line: usize,
    message: String,
}

impl LevelsError {
    fn at(text: &Text, offset: usize, message: impl Into<String>) -> Self {
        Self { line: text.position(offset).line, message: message.into() }
    }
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

impl Levels {
    /// Reads the file, refusing a rule that `linter` does not have.
    ///
    /// Several tools may share the file, so a name such as `acme/no-ticket` is let through if
    /// `linter` has no rule of the tool `acme` at all.
    pub fn parse(text: &Text, linter: &Linter) -> Result<Self, LevelsError> {
        let file: File = toml::from_str(text.as_str()).map_err(|bad| syntax_error(text, &bad))?;
        let mut tables: Vec<_> = file.paths.into_iter().collect();
        tables.sort_by_key(|(glob, _)| glob.span().start);
        let mut paths = Vec::new();
        for (glob, table) in tables {
            let pattern = Pattern::new(glob.get_ref())
                .map_err(|bad| LevelsError::at(text, glob.span().start, bad.msg))?;
            paths.push((pattern, check_names(table, text, linter)?));
        }
        Ok(Self { paths, rules: check_names(file.rules, text, linter)? })
    }
}

fn syntax_error(text: &Text, error: &toml::de::Error) -> LevelsError {
    let offset = error.span().map_or(0, |span| span.start);
    let line = &text.as_str()[text.line_span(offset)];
    if let Some((key, _)) = line.split_once('=')
        && key.contains('/')
        && !key.contains(['"', '\''])
    {
        return LevelsError::at(text, offset, "a name with a `/` must be in quotes");
    }
    LevelsError::at(text, offset, error.message())
}

fn check_names(
    table: Table,
    text: &Text,
    linter: &Linter,
) -> Result<BTreeMap<String, Level>, LevelsError> {
    let mut levels = BTreeMap::new();
    for (key, level) in table {
        let name = key.get_ref();
        if linter.rule(name).is_none() && !is_of_an_absent_tool(name, linter) {
            let message = format!("no rule is named `{name}`");
            return Err(LevelsError::at(text, key.span().start, message));
        }
        levels.insert(key.into_inner(), level);
    }
    Ok(levels)
}

fn is_of_an_absent_tool(name: &str, linter: &Linter) -> bool {
    let Some(tool) = tool_of(name) else { return false };
    // floppy is never absent, and its rules have no prefix.
    tool != "floppy" && linter.rules().all(|rule| tool_of(rule.name()) != Some(tool))
}

/// The `TOOL` of `TOOL/RULE`.
fn tool_of(name: &str) -> Option<&str> {
    let (tool, rule) = name.split_once('/')?;
    if tool.is_empty() || rule.is_empty() { None } else { Some(tool) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Report, Rule, Surroundings};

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

    struct NoTicket;

    impl Rule for NoTicket {
        fn name(&self) -> &'static str {
            "acme/no-ticket"
        }

        fn check(&self, _: &Context, report: &mut Report) {
            report.overall("no note names a ticket");
        }
    }

    #[test]
    fn another_tools_rule_gets_its_level_there_and_is_ignored_elsewhere() {
        let toml = "[rules]\n'acme/no-ticket' = 'error'\n[paths.'*']\n'other/rule' = 'off'\n";
        let tally = |linter: Linter| {
            let levels = Levels::parse(&toml.into(), &linter).unwrap();
            let memory = floppy_testing::plain("");
            linter.with_levels(levels).check(&memory, &Surroundings::new()).tally()
        };
        assert_eq!(tally(Linter::new()), "no problems");
        assert_eq!(tally(Linter::new().with_rule(NoTicket)), "1 error");
    }

    #[test]
    fn a_name_that_no_tool_can_have_is_a_mistake() {
        let linter = Linter::new().with_rule(NoTicket);
        for name in ["acme/no-tiket", "floppy/secret", "/secret", "other/", "no-ticket"] {
            let toml = format!("[rules]\n'{name}' = 'off'");
            let error = Levels::parse(&toml.into(), &linter).unwrap_err().to_string();
            assert_eq!(error, format!(".floppy/lint.toml:2: no rule is named `{name}`"));
        }
    }

    #[test]
    fn a_slash_outside_quotes_is_explained() {
        let error = Levels::parse(&"[rules]\nacme/rule = 'off'".into(), &Linter::new());
        assert_eq!(
            error.unwrap_err().to_string(),
            ".floppy/lint.toml:2: a name with a `/` must be in quotes"
        );
    }
}
