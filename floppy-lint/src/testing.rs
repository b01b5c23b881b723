//! Runs one rule on a fixture.

use floppy_model::Memory;
use floppy_testing::TODAY;

use crate::{Levels, Linter, Printer, Rule, Surroundings};

/// One line for each finding in a floppy memory: its severity, place and message.
pub(crate) fn check(rule: impl Rule + 'static, fixture: &str) -> Vec<String> {
    check_in(rule, &floppy_testing::memory(fixture), Surroundings::new())
}

/// The same for any memory and surroundings. A rule that is off is switched on.
pub(crate) fn check_in(
    rule: impl Rule + 'static,
    memory: &Memory,
    around: Surroundings,
) -> Vec<String> {
    let switch = format!("[rules]\n{} = 'warning'", rule.name());
    let is_off = rule.default_level(memory.layout()) == crate::Level::Off;
    let linter = Linter::empty().with_rule(rule);
    let levels =
        if is_off { Levels::parse(&switch.into(), &linter).unwrap() } else { Levels::default() };
    let findings = linter.with_levels(levels).check(memory, &around.with_today(TODAY));
    let found = findings.diagnostics().iter().map(|diagnostic| {
        assert!(diagnostic.help().is_some(), "every finding gives a next step");
        format!("{} {}", diagnostic.severity().as_str(), Printer::new().line(diagnostic))
    });
    found
        .chain(findings.unchecked().iter().map(|skipped| format!("unchecked {}", skipped.reason)))
        .collect()
}
