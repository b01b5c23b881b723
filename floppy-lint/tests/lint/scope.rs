//! What a caller asks of a run, and what it learns beside the message.

use floppy_lint::{Diagnostic, Linter, Surroundings};
use floppy_model::RelPath;
use floppy_testing::{memory, plain};

#[test]
fn a_focus_gives_the_same_findings_as_a_whole_run_gives_for_those_files() {
    let memory = plain("=== a.md\n[x](gone.md) [b](b.md#nope)\n=== b.md\n# B\n[y](lost.md)\n");
    let a = RelPath::new("a.md").unwrap();
    let whole = Linter::new().check(&memory, &Surroundings::new());
    let is_in_a = |found: &&Diagnostic| found.location().unwrap().in_memory() == Some(&a);
    let expected: Vec<Diagnostic> = whole.diagnostics().iter().filter(is_in_a).cloned().collect();
    assert_eq!((expected.len(), whole.diagnostics().len()), (2, 3));

    let focused = Linter::new().check(&memory, &Surroundings::new().with_focus([a]));
    assert_eq!(focused.diagnostics(), expected);
}

#[test]
fn a_finding_names_its_next_command_only_where_one_command_is_the_step() {
    let memory = memory("=== MEMORY.md\n=== bare.md\nA fact.\n=== open.md\n---\nname: open\n");
    let linter = Linter::new().retain(|name| name == "missing-frontmatter");
    let findings = linter.check(&memory, &Surroundings::new());
    let commands: Vec<_> = findings.diagnostics().iter().map(Diagnostic::command).collect();
    assert_eq!(commands, [Some("lint --fix"), None]);
}
