//! What the author of a write should hear of at once.

use std::collections::BTreeSet;

use floppy_edit::Editor;
use floppy_lint::Printer;
use floppy_model::{Location, Memory, Note, NoteType, Plan, QUOTA_FILE, clip};
use floppy_repo::Site;

use crate::{Session, lint, shell_word, wrap};

/// The lint rules that a write can break.
const WATCHED: [&str; 8] = [
    "index-truncated",
    "corpus-quota",
    "half-quota",
    "note-quota",
    "pointer-quota",
    "broken-link",
    "private-link",
    "duplicate-slug",
];

/// The most warnings of one kind.
const SHOWN: usize = 6;

/// The warnings for a `plan` that leads from `before` to the memory of `editor`.
pub(crate) fn warnings(
    session: &Session,
    site: &Site,
    before: &Memory,
    editor: &Editor,
    plan: &Plan,
) -> Vec<String> {
    let after = editor.memory();
    let mut warnings = shared_personal_notes(before, after, plan);
    warnings.extend(dropped_fields(editor));
    let written = plan.changes().filter(|change| change.after().is_some());
    let mut files: BTreeSet<Location> = written.map(|change| change.location().clone()).collect();
    if !plan.is_empty() {
        // No command writes it again for a long time, and a rule such as `*.lock` hides it.
        files.extend(after.file(QUOTA_FILE).map(|lock| lock.path().into()));
    }
    warnings.extend(ignored_files(site, &Vec::from_iter(&files)));
    warnings.extend(limits(session, site, after, plan));
    warnings
}

/// The notes about the person that the plan shares.
fn shared_personal_notes(before: &Memory, after: &Memory, plan: &Plan) -> Vec<String> {
    let is_shared_personal =
        |note: &Note| note.note_type() == Some(NoteType::User) && !note.scope().is_private();
    let mut warnings = Vec::new();
    for path in plan.changes().filter_map(|change| change.location().in_memory()) {
        let Some(note) = after.note(path.as_str()).filter(|note| is_shared_personal(note)) else {
            continue;
        };
        if !after.layout().is_plain() && !before.note(path.as_str()).is_some_and(is_shared_personal)
        {
            warnings.push(format!(
                "{path} is about a person, and is shared with everyone who has the repository; `floppy mv {} --scope private` keeps it out",
                shell_word(note.slug())
            ));
        }
    }
    warnings.truncate(SHOWN);
    warnings
}

/// The frontmatter that went with the notes that a merge absorbed.
fn dropped_fields(editor: &Editor) -> Vec<String> {
    let mut warnings = Vec::new();
    for (path, keys) in editor.dropped_fields() {
        warnings.push(format!(
            "the merge leaves out `{}` of {path}; copy what still holds (afterwards, `floppy undo --dry-run` shows the old note)",
            clip(&keys.join("`, `"), 240)
        ));
    }
    warnings
}

/// Names those of these files that git would never commit.
pub(crate) fn ignored_files(site: &Site, files: &[&Location]) -> Vec<String> {
    match site.would_ignore(files) {
        Ok(ignored) => {
            let faults = ignored.iter().take(SHOWN).map(|file| wrap::ignored_fault(site, file));
            faults.map(|fault| format!("{}; {}", fault.message, fault.hint)).collect()
        }
        Err(error) => vec![format!("it is not known whether git will commit this: {error}")],
    }
}

/// The ceilings that the plan passes, and the links that it breaks.
fn limits(session: &Session, site: &Site, memory: &Memory, plan: &Plan) -> Vec<String> {
    let grows = |location: &Location| {
        plan.get(location).is_some_and(|change| {
            let before =
                change.moved_from().and_then(|from| plan.get(from)).unwrap_or(change).before();
            change.after().map(<[u8]>::len) > before.map(<[u8]>::len)
        })
    };
    let grown: Vec<&str> = plan
        .changes()
        .filter(|change| grows(change.location()))
        .filter_map(|change| {
            memory.layout().half(memory.note(change.location().in_memory()?.as_str())?.path())
        })
        .collect();
    let Some(linter) = lint::linter(site).ok().filter(|_| !plan.is_empty()) else {
        return Vec::new();
    };
    let findings = linter
        .retain(|rule| WATCHED.contains(&rule))
        .check(memory, &lint::surroundings(session, site));
    let is_brought = |found: &&floppy_lint::Diagnostic| match (found.rule(), found.location()) {
        ("half-quota", _) => {
            grown.iter().any(|half| found.message().contains(&format!("`{half}`")))
        }
        (_, Some(location)) if location.to_string() == QUOTA_FILE => !grown.is_empty(),
        (rule, location) => location.is_some_and(|location| {
            grows(location) || rule == "index-truncated" && plan.get(location).is_some()
        }),
    };
    let line = |found: &floppy_lint::Diagnostic| {
        format!("{}; {}", clip(&Printer::new().line(found), 240), found.help().unwrap_or_default())
    };
    findings.diagnostics().iter().filter(is_brought).take(SHOWN).map(line).collect()
}
