//! Linting a folder on disk from another program.

use floppy_lint::{Context, Linter, Report, Rule};
use floppy_repo::{Error, Workspace};
use floppy_testing::Sandbox;

use crate::{environment, repository};

struct EveryNote;

impl Rule for EveryNote {
    fn name(&self) -> &'static str {
        "acme/every-note"
    }

    fn check(&self, context: &Context, report: &mut Report) {
        for note in context.memory().notes() {
            report.in_file(note.path(), "a note");
        }
    }
}

const PROJECT: &str = "
=== .floppy/config
note_stale_days=99999
statuses_now_chars_max=3
=== .floppy/lint.toml
[rules]
missing-quota = 'off'
'acme/every-note' = 'error'
=== docs/statuses/NOW.md
Too long.
=== docs/guide.md
=== .agent-memory/MEMORY.md
- [A](a.md) — a
=== .agent-memory/a.md +
";

fn lint(sandbox: &Sandbox, dir: &str) -> Result<Vec<String>, Error> {
    let workspace = Workspace::open(&environment(sandbox), dir.as_ref())?;
    let findings = workspace.lint(Linter::new().with_rule(EveryNote))?;
    let found = findings.diagnostics().iter();
    Ok(found.map(|it| format!("{} {}", it.severity().as_str(), it.rule())).collect())
}

#[test]
fn a_project_or_its_memory_folder_is_linted_with_its_settings_and_any_other_folder_without() {
    let sandbox = repository(PROJECT);
    let as_floppy = ["error status-quota", "error acme/every-note"];
    assert_eq!(lint(&sandbox, ".").unwrap(), as_floppy);
    assert_eq!(lint(&sandbox, ".agent-memory").unwrap(), as_floppy);
    assert_eq!(lint(&sandbox, "docs").unwrap(), ["warning acme/every-note"; 2]);
}

#[test]
fn a_memory_that_cannot_be_judged_is_an_error_and_no_clean_folder() {
    let sandbox = repository(PROJECT);
    sandbox.write(".floppy/lint.toml", "[rules]\nstale = 'off'\n");
    assert!(matches!(lint(&sandbox, "."), Err(Error::Levels(_))));
    sandbox.write(".floppy/config", "memory_private_dir=..\n");
    assert!(matches!(lint(&sandbox, "."), Err(Error::Config(_))));
    sandbox.write(".floppy/config", "memory_dir=docs\n");
    assert!(matches!(lint(&sandbox, "."), Err(Error::NoRouter(_))));
    sandbox.write(".floppy/config", "memory_dir=gone\n");
    assert!(matches!(lint(&sandbox, "."), Err(Error::MissingMemory(_))));
    assert!(matches!(lint(&sandbox, "nowhere"), Err(Error::NotAFolder(_))));
}
