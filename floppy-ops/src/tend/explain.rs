//! `explain`.

use std::fmt;

use floppy_lint::{Level, Linter, Rule};
use floppy_model::{Config, Layout, one_line};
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
    let Some(name) = rule else {
        return Ok(Explained { rules: linter.rules().map(RulePage::of).collect() });
    };
    if let Some(rule) = linter.rule(name) {
        return Ok(Explained { rules: vec![RulePage::of(rule)] });
    }
    let hint = match nearest(name, linter.rules().map(Rule::name), 1).pop() {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => "`floppy explain` lists the rules".to_owned(),
    };
    Err(Failure::usage(format!("no rule is named `{name}`"), hint))
}

impl RulePage {
    fn of(rule: &dyn Rule) -> Self {
        let level_in = |layout| match rule.default_level(&layout) {
            Level::Off => "off",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let explanation = rule.explanation();
        Self {
            name: rule.name(),
            level: level_in(Layout::floppy(Config::default())),
            plain_level: level_in(Layout::plain()),
            summary: one_line(explanation.split("\n\n").next().unwrap_or_default()),
            explanation,
        }
    }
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
        if let [only] = self.rules.as_slice() {
            return only.fmt(f);
        }
        for rule in &self.rules {
            writeln!(f, "{:20}{:9}{}", rule.name, rule.level, rule.summary)?;
        }
        Ok(())
    }
}

impl Outcome for Explained {}
