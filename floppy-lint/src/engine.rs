//! Runs the rules.

use floppy_model::{Layout, Location, Memory, RelPath, Role};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use crate::offer::offer_fixes;
use crate::{
    Context, Diagnostic, Finding, Findings, Level, Levels, Report, Rule, Severity, Surroundings,
    Unchecked, rules,
};

/// A set of rules and their levels.
pub struct Linter {
    rules: Vec<Box<dyn Rule>>,
    levels: Levels,
    offers_fixes: bool,
}

impl Default for Linter {
    fn default() -> Self {
        Self::new()
    }
}

impl Linter {
    /// Every built-in rule at its default level.
    pub fn new() -> Self {
        Self { rules: rules::built_in(), ..Self::empty() }
    }

    /// No rule at all.
    pub fn empty() -> Self {
        Self { rules: Vec::new(), levels: Levels::default(), offers_fixes: true }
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

    /// Leaves [`Diagnostic::fix`] empty, which saves the work for a caller that shows no fixes.
    /// [`Linter::fix`] is not affected.
    pub fn without_fixes(self) -> Self {
        Self { offers_fixes: false, ..self }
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
        self.check_only(memory, surroundings, |_| true)
    }

    /// Whether the rule with this name is an error anywhere in a memory with this layout.
    pub fn can_fail(&self, rule: &str, layout: &Layout) -> bool {
        let is_error = |rule| self.level(rule, layout, None) == Level::Error;
        self.rule(rule).is_some_and(is_error) || self.levels.varies(rule)
    }

    /// Checks `memory` with only the rules whose name passes `keep`.
    pub fn check_only(
        &self,
        memory: &Memory,
        surroundings: &Surroundings,
        keep: impl Fn(&str) -> bool,
    ) -> Findings {
        let context = Context::new(memory, surroundings);
        let notes = memory.files().iter().filter(|file| file.role() == Role::Note).count();
        let mut findings = Findings { notes, ..Findings::default() };
        let rules: Vec<&dyn Rule> = self
            .rules()
            .filter(|rule| keep(rule.name()) && self.runs(*rule, memory.layout()))
            .collect();
        // Several rules need every link. Found here, they are shared out, and no rule waits for another.
        #[cfg(feature = "parallel")]
        if rules.len() > 1 {
            context.focused_files().par_iter().filter_map(|file| file.document()).for_each(
                |document| {
                    document.links();
                },
            );
        }
        #[cfg(feature = "parallel")]
        let rules = rules.into_par_iter().with_max_len(1);
        #[cfg(not(feature = "parallel"))]
        let rules = rules.into_iter();
        let of_each_rule: Vec<Findings> = rules.map(|rule| self.run(rule, &context)).collect();
        for mut found in of_each_rule {
            findings.diagnostics.append(&mut found.diagnostics);
            findings.unchecked.append(&mut found.unchecked);
        }
        findings.diagnostics.sort_by_key(Diagnostic::severity);
        findings
    }

    /// What one rule finds.
    fn run<'a>(&'a self, rule: &'a dyn Rule, context: &'a Context<'a>) -> Findings {
        let layout = context.memory().layout();
        let mut report = Report::default();
        rule.check(context, &mut report);
        let mut found = Findings::default();
        for finding in report.findings {
            let file = finding.location.as_ref().and_then(Location::in_memory);
            if file.is_none_or(|path| context.is_in_focus(path)) {
                found.diagnostics.extend(self.grade(rule, layout, finding));
            }
        }
        for reason in report.unchecked {
            found.unchecked.push(Unchecked { rule: rule.name(), reason });
        }
        if self.offers_fixes {
            let covers = move |path: &RelPath| self.covers(rule, layout, path);
            offer_fixes(rule, context, covers, &mut found.diagnostics);
        }
        found
    }

    pub(crate) fn covers(&self, rule: &dyn Rule, layout: &Layout, path: &RelPath) -> bool {
        self.level(rule, layout, Some(&path.into())) != Level::Off
    }

    fn level(&self, rule: &dyn Rule, layout: &Layout, location: Option<&Location>) -> Level {
        self.levels.get(rule.name(), location).unwrap_or_else(|| rule.default_level(layout))
    }

    pub(crate) fn runs(&self, rule: &dyn Rule, layout: &Layout) -> bool {
        self.level(rule, layout, None) != Level::Off || self.levels.varies(rule.name())
    }

    fn grade(&self, rule: &dyn Rule, layout: &Layout, found: Finding) -> Option<Diagnostic> {
        let Finding { location, excerpt, message, help, command, mild, measure, subject } = found;
        let severity = match self.level(rule, layout, subject.as_ref().or(location.as_ref())) {
            Level::Off => return None,
            Level::Error if !mild => Severity::Error,
            _ => Severity::Warning,
        };
        let rule = rule.name();
        Some(Diagnostic {
            rule,
            severity,
            location,
            excerpt,
            message,
            help,
            command,
            measure,
            fix: None,
        })
    }
}
