//! Runs one rule on a fixture. Every run also proves that the rule's fixes work.

use std::collections::BTreeMap;

use floppy_model::{Location, Memory, Plan, Splice, Text, splice};
use floppy_testing::TODAY;

use crate::{Diagnostic, Findings, Fix, Level, Levels, Linter, Printer, Rule, Surroundings};

/// Checks a floppy memory whose fixture has each finding written under the bytes at fault:
///
/// ```text
/// === a.md
/// See [[gone]].
///     ^^^^^^^^ error: no note is named `gone`
/// ```
///
/// A finding that carets cannot show comes last, as `! ` and the line that [`check`] gives for it.
#[track_caller]
pub(crate) fn assert_marked(rule: impl Rule + 'static, marked: &str) {
    let is_mark = |line: &&str| line.trim_start().starts_with('^') || line.starts_with("! ");
    let fixture: String = marked.split_inclusive('\n').filter(|line| !is_mark(line)).collect();
    let memory = floppy_testing::memory(&fixture);
    let around = Surroundings::new().with_today(TODAY);
    let found = mark(&fixture, &run(rule, &memory, &around), &memory, &around);
    assert!(found == marked, "the rule finds:\n{found}");
}

/// One line for each finding in a floppy memory: its severity, place, text at fault and message.
pub(crate) fn check(rule: impl Rule + 'static, fixture: &str) -> Vec<String> {
    check_in(rule, &floppy_testing::memory(fixture), Surroundings::new())
}

/// The same for any memory and surroundings.
pub(crate) fn check_in(
    rule: impl Rule + 'static,
    memory: &Memory,
    around: Surroundings,
) -> Vec<String> {
    let around = around.with_today(TODAY);
    let findings = run(rule, memory, &around);
    let described = findings.diagnostics().iter().map(|found| describe(found, memory, &around));
    described.chain(unchecked(&findings)).collect()
}

/// What the rule finds. One that is off is switched on.
fn run(rule: impl Rule + 'static, memory: &Memory, around: &Surroundings) -> Findings {
    let mut levels = Levels::default();
    if rule.default_level(memory.layout()) == Level::Off {
        levels.rules.insert(rule.name().to_owned(), Level::Warning);
    }
    let linter = Linter::empty().with_rule(rule).with_levels(levels);
    let findings = linter.check(memory, around);
    for diagnostic in findings.diagnostics() {
        assert!(diagnostic.help().is_some(), "every finding gives a next step");
        let Some(fix) = diagnostic.fix() else { continue };
        let after = memory.after(&plan_of(fix, memory));
        assert_still_parses(memory, &after);
        let left = linter.check(&after, around).diagnostics().len();
        assert!(left < findings.diagnostics().len(), "this fix mends nothing: {diagnostic:#?}");
    }
    for allow_unsafe in [false, true] {
        let after = memory.after(&linter.fix(memory, around, allow_unsafe).plan);
        assert_still_parses(memory, &after);
        assert!(linter.fix(&after, around, allow_unsafe).plan.is_empty(), "the fixes never settle");
    }
    findings
}

/// Applies a fix as another tool would, from its edits alone.
fn plan_of(fix: &Fix, memory: &Memory) -> Plan {
    let mut by_file: BTreeMap<&Location, Vec<Splice>> = BTreeMap::new();
    for edit in fix.edits() {
        by_file.entry(edit.location()).or_default().push(Splice::new(edit.span(), edit.text()));
    }
    let mut plan = Plan::new();
    for (location, splices) in by_file {
        let document = memory.document(location.in_memory().unwrap().as_str());
        let old = document.map(|document| document.text());
        plan.write(location.clone(), old, &splice(old.map_or("", Text::as_str), splices));
    }
    plan
}

/// Each file can still be read, and no frontmatter is lost or has a new fault.
fn assert_still_parses(before: &Memory, after: &Memory) {
    // A split may have moved a note.
    let now = |path: &floppy_model::RelPath| {
        let moved = || after.documents().find(|it| it.path().file_name() == path.file_name());
        after.document(path.as_str()).or_else(moved)
    };
    for path in before.documents().map(|document| document.path()) {
        assert!(now(path).is_some(), "a fix left {path} unreadable");
    }
    let faults =
        |note: &floppy_model::Note| Some(note.frontmatter()?.fragilities(note.as_str()).len());
    for old in before.notes() {
        let new = after.note(now(old.path()).unwrap().path().as_str()).unwrap();
        let is_sound = match (faults(old), faults(new)) {
            (Some(_), None) => false,
            (old, new) => new.unwrap_or(0) <= old.unwrap_or(0),
        };
        assert!(is_sound, "a fix broke the frontmatter:\n{}", new.as_str());
    }
}

fn unchecked(findings: &Findings) -> impl Iterator<Item = String> {
    findings.unchecked().iter().map(|skipped| format!("unchecked {}", skipped.reason))
}

fn describe(diagnostic: &Diagnostic, memory: &Memory, around: &Surroundings) -> String {
    let severity = diagnostic.severity().as_str();
    let Some((location, span)) = diagnostic.location().zip(diagnostic.span()) else {
        return format!("{severity} {}", Printer::new().line(diagnostic));
    };
    let context = crate::Context::new(memory, around);
    let file = context.texts().find(|(known, _)| known == location).map(|(_, text)| text);
    let text = file.or(context.config_text()).unwrap().as_str();
    let place = Printer::new().place(diagnostic);
    format!("{severity} {place} «{}»: {}", &text[span], diagnostic.message())
}

/// The fixture with the findings written into it.
fn mark(fixture: &str, findings: &Findings, memory: &Memory, around: &Surroundings) -> String {
    let mut unmarked: Vec<&Diagnostic> = findings.diagnostics().iter().collect();
    let mut marked = String::new();
    let mut path = "";
    let mut start = 0;
    for line in fixture.split_inclusive('\n') {
        marked += line;
        if let Some(name) = line.strip_prefix("=== ") {
            path = name.trim();
            start = 0;
            continue;
        }
        unmarked.retain(|diagnostic| {
            let Some((location, span)) = diagnostic.location().zip(diagnostic.span()) else {
                return true;
            };
            let is_in_line = start <= span.start && span.end < start + line.len();
            if location.to_string() != path || !is_in_line || span.is_empty() {
                return true;
            }
            let lead = " ".repeat(line[..span.start - start].chars().count());
            let carets = "^".repeat(line[span.start - start..span.end - start].chars().count());
            let severity = diagnostic.severity().as_str();
            marked += &format!("{lead}{carets} {severity}: {}\n", diagnostic.message());
            false
        });
        start += line.len();
    }
    let described = unmarked.into_iter().map(|diagnostic| describe(diagnostic, memory, around));
    for line in described.chain(unchecked(findings)) {
        marked += &format!("! {}\n", line.replace('\n', "⏎"));
    }
    marked
}

mod tests {
    use floppy_model::Splice;

    use super::check;
    use crate::{Context, Fixes, Report, Rule};

    /// Finds an `x`, and puts the given text in its place.
    struct Replaces(&'static str);

    impl Rule for Replaces {
        fn name(&self) -> &'static str {
            "replaces"
        }

        fn check(&self, context: &Context, report: &mut Report) {
            let file = context.memory().document("a.md").unwrap();
            if let Some(at) = file.as_str().find('x') {
                report.at(file, at..at + 1, "an x").help("replace it");
            }
        }

        fn fix(&self, context: &Context, fixes: &mut Fixes) {
            let file = context.memory().document("a.md").unwrap();
            if let Some(at) = file.as_str().find(['x', 'y']) {
                fixes.edit([(file, Splice::new(at..at + 1, self.0))]);
            }
        }
    }

    const NOTE: &str = "=== a.md\n---\nname: x\n---\n";

    #[test]
    #[should_panic(expected = "this fix mends nothing")]
    fn a_fix_must_mend_its_fault() {
        check(Replaces("ax"), NOTE);
    }

    #[test]
    #[should_panic(expected = "the fixes never settle")]
    fn fixes_must_settle() {
        check(Replaces("ay"), NOTE);
    }

    #[test]
    #[should_panic(expected = "a fix broke the frontmatter")]
    fn a_fix_must_still_parse() {
        check(Replaces("a: b"), NOTE);
    }
}
