//! `explain`.

use std::fmt;

use floppy_lint::{Level, Linter};
use floppy_model::{Config, Layout};
use floppy_text::nearest;
use serde::Serialize;

use crate::{Failure, Outcome};

/// The manual page of one rule, or the summaries of all.
#[derive(Debug, Serialize)]
pub struct Explained {
    /// The rules, the gravest first.
    pub rules: Vec<RulePage>,
}

/// What `explain` says of a rule. It displays as its manual page.
#[derive(Debug, Serialize)]
pub struct RulePage {
    /// Its name.
    pub name: &'static str,
    level: &'static str,
    plain_level: &'static str,
    summary: String,
    explanation: String,
}

/// Explains `rule`, or lists every rule.
pub fn explain(rule: Option<&str>) -> Result<Explained, Failure> {
    let linter = Linter::new();
    let word = |level| match level {
        Level::Off => "off",
        Level::Warning => "warning",
        Level::Error => "error",
    };
    let pages =
        linter.rules().filter(|known| rule.is_none_or(|name| name == known.name())).map(|rule| {
            RulePage {
                name: rule.name(),
                level: word(rule.default_level(&Layout::floppy(Config::default()))),
                plain_level: word(rule.default_level(&Layout::plain())),
                summary: floppy_model::one_line(
                    rule.explanation().split("\n\n").next().unwrap_or_default(),
                ),
                explanation: rule.explanation(),
            }
        });
    let rules: Vec<RulePage> = pages.collect();
    if let Some(name) = rule.filter(|_| rules.is_empty()) {
        let similar = nearest(name, linter.rules().map(|rule| rule.name()), 1).pop();
        let hint = similar.map_or("`floppy explain` lists the rules".to_owned(), |rule| {
            format!("did you mean `{rule}`?")
        });
        return Err(Failure::usage(format!("no rule is named `{name}`"), hint));
    }
    Ok(Explained { rules })
}

impl fmt::Display for RulePage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "## {}\n\nIn a floppy memory: {}. In a plain folder: {}.\n",
            self.name, self.level, self.plain_level
        )?;
        writeln!(f, "{}", self.explanation.replace("\n# ", "\n### "))
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rules.as_slice() {
            [only] => only.fmt(f),
            all => all.iter().try_for_each(|rule| {
                writeln!(f, "{:20}{:9}{}", rule.name, rule.level, rule.summary)
            }),
        }
    }
}

impl Outcome for Explained {}
