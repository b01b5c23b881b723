//! Writers that race, crash or run out of disk lose nothing.

use floppy_testing::seeded;
use proptest::prelude::*;

use crate::{MEMORY, with_memory};

#[test]
fn eight_writers_lose_no_note() {
    let sandbox = &with_memory("");
    std::thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                for number in 0..25 {
                    let (slug, half) =
                        (format!("note-{writer}-{number}"), format!("half-{}", number % 4));
                    sandbox.ok(&["add", &slug, "-d", &format!("Fact {slug}"), "--half", &half]);
                }
            });
        }
    });
    sandbox.ok(&["lint"]).says("Checked 202 notes: no problems");
}

#[test]
fn two_appenders_lose_no_line() {
    let sandbox = &with_memory("");
    std::thread::scope(|scope| {
        for writer in 0..2 {
            scope.spawn(move || {
                (0..20).for_each(|number| {
                    drop(sandbox.ok(&[
                        "edit",
                        "deploys",
                        "--append",
                        &format!("- line {writer} {number}"),
                    ]))
                })
            });
        }
    });
    assert_eq!(sandbox.read(".agent-memory/deploys.md").matches("- line").count(), 40);
}

#[test]
fn a_failure_at_any_step_leaves_the_old_state_or_the_new() {
    let command = ["mv", "retries", "limits", "--half", "net/http"];
    let sandbox = with_memory("");
    let old = sandbox.snapshot(MEMORY);
    sandbox.ok(&command);
    let new = sandbox.snapshot(MEMORY);
    for fault in ["kill", "full"] {
        let mut outcomes = Vec::new();
        for step in 0.. {
            let sandbox = with_memory("");
            if sandbox.with("FLOPPY_FAULT", &format!("{fault}:{step}")).run(&command).code == 0 {
                assert_eq!(sandbox.snapshot(MEMORY), new);
                break;
            }
            sandbox.ok(&["now", "set", "Next", "Recover."]);
            let state = sandbox.snapshot(MEMORY);
            assert!(state == old || state == new, "{fault} at step {step}: {:?}", state.keys());
            outcomes.push(state == new);
        }
        assert!(outcomes.is_sorted() && outcomes.contains(&false) && outcomes.contains(&true));
    }
}

fn operation() -> impl Strategy<Value = String> {
    let (note, half) = ("(a|b|c|deploys|retries)", "(root|api|ops|api/v2)");
    let patterns = [
        format!("add [abc] -d fact[0-9]{{3}} --half {half}"),
        format!("edit {note} (--append|-d|--body) text[0-9]{{3}}"),
        format!("mv {note} {note}"),
        format!("mv {note} (--half {half}|--scope (private|project|common))"),
        format!("rm {note} (--force|--replaced-by {note})"),
        format!("merge {note} --into {note}"),
    ];
    proptest::string::string_regex(&patterns.join("|")).unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_operations_keep_lint_clean_and_are_undone_to_the_byte(operations in prop::collection::vec(operation(), 4..12)) {
        let sandbox = with_memory("=== a.md +\n[[deploys]], [r](api/retries.md)\r\n=== b.md +\n[a](a.md#top)\n");
        sandbox.ok(&["lint", "--fix"]);
        let mut states = Vec::new();
        for operation in &operations {
            let before = sandbox.snapshot(MEMORY);
            match sandbox.json(&operation.split(' ').collect::<Vec<_>>())["operation"].as_str() {
                Some(_) => states.push(before),
                None => prop_assert_eq!(before, sandbox.snapshot(MEMORY)),
            }
            sandbox.ok(&["lint"]).says("no problems");
        }
        for state in states.into_iter().rev() {
            sandbox.ok(&["undo"]);
            prop_assert_eq!(state, sandbox.snapshot(MEMORY));
        }
    }
}
