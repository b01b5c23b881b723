//! Adds a team's own rule to the engine, and runs it on text in memory.
#![allow(clippy::print_stdout)]

use floppy_lint::{Context, Linter, Printer, Report, Rule, Surroundings};
use floppy_model::{Evidence, Layout, Memory, PathError};

/// A measured fact should show the command that measured it.
struct UnrepeatableMeasurement;

impl Rule for UnrepeatableMeasurement {
    fn name(&self) -> &'static str {
        "team/unrepeatable-measurement"
    }

    fn check(&self, context: &Context, report: &mut Report) {
        for note in context.memory().notes() {
            if note.evidence() == Some(Evidence::Measured)
                && !note.body().contains('`')
                && let Some(field) = note.field("evidence")
            {
                report
                    .at(note, field.span(), "this measurement names no command")
                    .help("add the command, in backticks");
            }
        }
    }
}

fn main() -> Result<(), PathError> {
    let memory = Memory::from_texts(
        Layout::plain(),
        [
            ("MEMORY.md", "- [Build time](build-time.md) — 9 minutes\n"),
            ("build-time.md", "---\nevidence: measured\n---\nA clean build takes 9 minutes.\n"),
        ],
    )?;
    let findings =
        Linter::new().with_rule(UnrepeatableMeasurement).check(&memory, &Surroundings::new());
    assert_eq!(findings.tally(), "1 warning");
    print!("{}", Printer::new().text(&findings));
    Ok(())
}
