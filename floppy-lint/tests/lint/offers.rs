//! The fix that comes with each diagnostic.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use floppy_lint::{Applicability, Context, Fixes, Linter, Report, Rule, Surroundings};
use floppy_model::{Layout, Memory, Splice};
use floppy_testing::{memory, plain, token};
use serde_json::json;

/// For each diagnostic of one rule: its grade and edits, or `none`.
fn fixes(rule: &str, memory: &Memory) -> Vec<String> {
    let findings = Linter::new().retain(|name| name == rule).check(memory, &Surroundings::new());
    let mut described = Vec::new();
    for diagnostic in findings.diagnostics() {
        let Some(fix) = diagnostic.fix() else {
            described.push("none".to_owned());
            continue;
        };
        let mut text = format!("{:?}", fix.applicability());
        for edit in fix.edits() {
            text += &format!(" {} {:?} <{}>", edit.location(), edit.span(), edit.text());
        }
        described.push(text);
    }
    described
}

#[test]
fn links_side_by_side_each_get_their_own_fix_and_grade() {
    let memory =
        plain("=== a.md\né[[never]][[old]][x](gone.md)\n=== new.md\n---\nreplaces: [old]\n---\n");
    assert_eq!(
        fixes("broken-link", &memory),
        ["Unsafe a.md 2..11 <never>", "Safe a.md 13..16 <new>", "none"]
    );
}

#[test]
fn the_json_has_the_span_and_the_fix() {
    let findings = Linter::new().check(&plain("=== a.md\nSee [[b]].\n"), &Surroundings::new());
    let found = json!(findings.diagnostics()[0]);
    let span = json!({"start": 4, "end": 9});
    let edit = json!({"path": "a.md", "root": "memory", "span": span, "text": "b"});
    assert_eq!(found["span"], span);
    assert_eq!(found["fix"], json!({"applicability": "unsafe", "edits": [edit]}));
}

#[test]
fn a_rewrite_shows_only_the_lines_that_change_and_only_once() {
    let memory = memory("=== a.md\n---\nname: a\ndescription: A\n---\nBody.\n");
    assert_eq!(
        fixes("missing-field", &memory),
        ["Safe a.md 27..27 <metadata:\n  type: project\n  evidence: read\n>", "none"]
    );
}

#[test]
fn a_conflict_that_stays_does_not_get_the_fix_of_a_later_one() {
    let prose = "<<<<<<< a\nOne.\n=======\nTwo.\n>>>>>>> b\n";
    let pointers = "<<<<<<< a\n- [A](a.md)\n=======\n- [B](b.md)\n>>>>>>> b\n";
    assert_eq!(
        fixes("conflict-marker", &plain(&format!("=== MEMORY.md\n{prose}{pointers}"))),
        ["none", "Safe MEMORY.md 38..90 <- [A](a.md)\n- [B](b.md)\n>"]
    );
}

#[test]
fn each_orphan_gets_its_own_line_in_its_place() {
    let orphans = |router: &str| {
        let files = [("MEMORY.md", router), ("a.md", "Ay"), ("b.md", ""), ("c.md", "Sea")];
        fixes("orphan-note", &Memory::from_texts(Layout::plain(), files).unwrap())
    };
    assert_eq!(
        orphans("# M\r\n- [B](b.md)"),
        [
            "Safe MEMORY.md 5..5 <- [A](a.md) — Ay\r\n>",
            "Safe MEMORY.md 16..16 <\r\n- [C](c.md) — Sea\r\n>"
        ]
    );
    assert_eq!(orphans("# M\n")[2], "Safe MEMORY.md 4..4 <\n- [C](c.md) — Sea\n>");
}

#[test]
fn a_fix_creates_the_indexes_that_a_pointer_needs() {
    let memory = memory("=== MEMORY.md\n=== h/g/a.md +\n=== h/k/b.md +\n");
    let linter = Linter::new().retain(|name| name == "orphan-note");
    let findings = linter.check(&memory, &Surroundings::new());
    let [first, second] = findings.diagnostics() else { panic!("two orphans") };
    let edits = first.fix().unwrap().edits();
    let files: Vec<String> = edits.iter().map(|edit| edit.location().to_string()).collect();
    assert_eq!(files, ["h/INDEX.md", "MEMORY.md", "h/g/INDEX.md", "h/k/INDEX.md"]);
    assert_eq!(second.fix(), None);
}

#[test]
fn no_fix_is_offered_past_a_ceiling() {
    let memory = memory("=== MEMORY.md\n=== a.md +\n=== b.md +\n=== quota.lock\npointers_max=1\n");
    assert_eq!(
        fixes("orphan-note", &memory),
        ["Safe MEMORY.md 0..0 <- [A](a.md) — About a\n>", "none"]
    );
}

#[test]
fn no_fix_shows_a_secret_whole_or_clipped() {
    let token = token();
    for lead in (100..170).step_by(7) {
        let line = format!("{} {token} end", "x".repeat(lead));
        let memory = memory(&format!(
            "=== MEMORY.md\n- [A](a.md) — {line} {line}\n=== a.md\n{line}\n\
             === b.md\n---\nname: B\ndescription: Use: {token}\n---\n[[gone|{token}]]\n"
        ));
        let findings = Linter::new().check(&memory, &Surroundings::new());
        assert!(findings.diagnostics().len() > 8);
        assert!(!format!("{findings:?}").contains(&token[4..10]), "{findings:#?}");
    }
}

/// Finds each `TODO`, and counts the calls of its `fix`.
struct Todo(Arc<AtomicUsize>);

impl Rule for Todo {
    fn name(&self) -> &'static str {
        "acme/todo"
    }

    fn check(&self, context: &Context, report: &mut Report) {
        for note in context.memory().notes() {
            for (at, word) in note.as_str().match_indices("TODO") {
                report.at(note, at..at + word.len(), "unfinished");
            }
        }
    }

    fn fix(&self, context: &Context, fixes: &mut Fixes) {
        self.0.fetch_add(1, Ordering::Relaxed);
        for note in context.memory().documents() {
            for (at, word) in note.as_str().match_indices("TODO") {
                fixes.edit([(note, Splice::new(at..at + word.len(), "Done"))]);
            }
        }
    }
}

#[test]
fn a_callers_rule_is_asked_for_fixes_once_and_only_if_they_are_wanted() {
    let calls = Arc::new(AtomicUsize::new(0));
    let linter = || Linter::empty().with_rule(Todo(calls.clone()));
    let unfinished = plain(&format!("=== a.md\n{}", "TODO".repeat(3000)));

    linter().check(&plain("=== a.md\nDone\n"), &Surroundings::new());
    let skipped = linter().without_fixes().check(&unfinished, &Surroundings::new());
    assert_eq!(skipped.diagnostics()[0].fix(), None);
    assert_eq!(calls.load(Ordering::Relaxed), 0);

    let findings = linter().check(&unfinished, &Surroundings::new());
    assert_eq!(calls.load(Ordering::Relaxed), 1);
    assert_eq!(findings.diagnostics().len(), 3000);
    for diagnostic in findings.diagnostics() {
        let fix = diagnostic.fix().unwrap();
        assert_eq!(fix.applicability(), Applicability::Safe);
        assert_eq!(Some(fix.edits()[0].span()), diagnostic.span());
    }
}
