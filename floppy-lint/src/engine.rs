//! Runs the rules.

use floppy_model::{Layout, Location, Memory, RelPath, Role};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::{
    Context, Diagnostic, Finding, Findings, Fixes, Level, Levels, Repairs, Report, Rule, Severity,
    Surroundings, Unchecked, rules,
};

/// A set of rules and their levels.
pub struct Linter {
    rules: Vec<Box<dyn Rule>>,
    levels: Levels,
}

impl Default for Linter {
    fn default() -> Self {
        Self::new()
    }
}

impl Linter {
    /// Every built-in rule at its default level.
    pub fn new() -> Self {
        Self { rules: rules::built_in(), levels: Levels::default() }
    }

    /// No rule at all.
    pub fn empty() -> Self {
        Self { rules: Vec::new(), levels: Levels::default() }
    }

    /// With one more rule, in place of any with the same name.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.rules.retain(|known| known.name() != rule.name());
        self.rules.push(Box::new(rule));
        self
    }

    /// With only the rules whose name passes `keep`.
    pub fn retain(mut self, keep: impl Fn(&str) -> bool) -> Self {
        self.rules.retain(|rule| keep(rule.name()));
        self
    }

    /// With a project's levels.
    pub fn with_levels(self, levels: Levels) -> Self {
        Self { levels, ..self }
    }

    /// Its rules, the gravest first.
    pub fn rules(&self) -> impl Iterator<Item = &dyn Rule> {
        self.rules.iter().map(Box::as_ref)
    }

    /// The rule with this name.
    pub fn rule(&self, name: &str) -> Option<&dyn Rule> {
        self.rules().find(|rule| rule.name() == name)
    }

    /// Checks `memory`.
    pub fn check(&self, memory: &Memory, surroundings: &Surroundings) -> Findings {
        let context = Context::new(memory, surroundings);
        let notes = memory.files().iter().filter(|file| file.role() == Role::Note).count();
        let mut findings = Findings { notes, ..Findings::default() };
        let rules: Vec<&dyn Rule> =
            self.rules().filter(|rule| self.runs(*rule, memory.layout())).collect();
        #[cfg(feature = "parallel")]
        let rules = rules.into_par_iter().with_max_len(1);
        #[cfg(not(feature = "parallel"))]
        let rules = rules.into_iter();
        let reports = rules.map(|rule| {
            let mut report = Report::default();
            rule.check(&context, &mut report);
            (rule, report)
        });
        for (rule, report) in reports.collect::<Vec<_>>() {
            let graded = report
                .findings
                .into_iter()
                .filter_map(|found| self.grade(rule, memory.layout(), found));
            findings.diagnostics.extend(graded);
            let unchecked =
                report.unchecked.into_iter().map(|reason| Unchecked { rule: rule.name(), reason });
            findings.unchecked.extend(unchecked);
        }
        findings.diagnostics.sort_by_key(Diagnostic::severity);
        findings
    }

    /// Plans every repair that the rules can make, until none is left. `memory` is not changed.
    ///
    /// No repair crosses a ceiling, and unless `allow_unsafe` none loses text.
    pub fn fix(&self, memory: &Memory, surroundings: &Surroundings, allow_unsafe: bool) -> Repairs {
        // Far more than the built-in rules need. It stops two rules that undo each other.
        const ROUNDS_MAX: usize = 20;
        let (mut memory, mut repairs) = (memory.clone(), Repairs::default());
        for _ in 0..ROUNDS_MAX {
            let mut is_settled = true;
            repairs.held_back.clear();
            for rule in self.rules() {
                let covers = |path: &RelPath| {
                    self.level(rule, memory.layout(), Some(&path.into())) != Level::Off
                };
                let context = Context::new(&memory, surroundings);
                let mut fixes = Fixes::new(&context, allow_unsafe, &covers);
                if self.runs(rule, memory.layout()) {
                    rule.fix(&context, &mut fixes);
                }
                let step = fixes.plan();
                repairs.held_back.append(&mut fixes.held_back);
                if !step.is_empty() {
                    *repairs.made.entry(rule.name()).or_default() += fixes.made;
                    (memory, is_settled) = (memory.after(&step), false);
                    repairs.plan.then(step);
                }
            }
            if is_settled {
                break;
            }
        }
        repairs
    }

    fn level(&self, rule: &dyn Rule, layout: &Layout, location: Option<&Location>) -> Level {
        self.levels.get(rule.name(), location).unwrap_or_else(|| rule.default_level(layout))
    }

    fn runs(&self, rule: &dyn Rule, layout: &Layout) -> bool {
        self.level(rule, layout, None) != Level::Off || self.levels.varies(rule.name())
    }

    fn grade(&self, rule: &dyn Rule, layout: &Layout, found: Finding) -> Option<Diagnostic> {
        let Finding { location, excerpt, message, help, mild, measure } = found;
        let severity = match self.level(rule, layout, location.as_ref()) {
            Level::Off => return None,
            Level::Error if !mild => Severity::Error,
            _ => Severity::Warning,
        };
        Some(Diagnostic { rule: rule.name(), severity, location, excerpt, message, help, measure })
    }
}
