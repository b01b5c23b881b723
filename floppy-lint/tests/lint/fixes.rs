//! What `--fix` does. Every case also proves that the fixes settle in one run.

use floppy_lint::{Levels, Linter, Repairs, Severity, Surroundings};
use floppy_model::Memory;
use floppy_testing::{memory, plain, text};

#[track_caller]
fn fix(before: &Memory, allow_unsafe: bool) -> (Memory, Repairs) {
    let (linter, around) = (Linter::new(), Surroundings::new());
    let repairs = linter.fix(before, &around, allow_unsafe);
    let after = before.after(&repairs.plan);
    assert!(linter.fix(&after, &around, allow_unsafe).plan.is_empty());
    (after, repairs)
}

fn errors(memory: &Memory) -> Vec<&'static str> {
    let findings = Linter::new().check(memory, &Surroundings::new());
    findings
        .diagnostics()
        .iter()
        .filter(|found| found.severity() == Severity::Error)
        .map(|found| found.rule())
        .collect()
}

#[test]
fn fragile_values_are_quoted_and_keep_their_links() {
    let (after, _) = fix(
        &plain(
            "=== a.md\n\n---\nname: \"Bake\" it\ndescription: Rule: see [[b]] #12\n---\n=== b.md\n",
        ),
        false,
    );
    assert_eq!(
        text(&after, "a.md"),
        "---\nname: \"\\\"Bake\\\" it\"\ndescription: \"Rule: see [[b]] #12\"\n---\n"
    );
}

#[test]
fn a_note_that_the_host_wrote_is_adopted_with_no_text_lost() {
    let hook = format!("{}end", "word ".repeat(40));
    let before = memory(&format!(
        "=== MEMORY.md\n- [Rye](project_rye.md) — {hook}\n=== project_rye.md\n---\nname: Why rye sinks\ndescription: Rye\ntype: feedback\n---\nBody.\n=== sub/user_b.md\n# Oats\n[[Why rye sinks]] [[rye]]\n"
    ));
    let (after, _) = fix(&before, false);
    assert_eq!(errors(&after), [""; 0]);
    assert_eq!(
        text(&after, "project_rye.md"),
        format!(
            "---\nname: project_rye\ntitle: Why rye sinks\ndescription: Rye\nmetadata:\n  type: feedback\n  evidence: read\n---\nBody.\n\n{hook}\n"
        )
    );
    assert_eq!(
        text(&after, "sub/user_b.md"),
        "---\nname: user_b\ndescription: Oats\nmetadata:\n  type: user\n  evidence: read\n---\n\n# Oats\n[[project_rye]] [[project_rye]]\n"
    );
}

#[test]
fn links_from_another_branch_follow_what_replaced_their_target() {
    let before = plain(
        "=== MEMORY.md\n<<<<<<< a\n- [A](a.md)\n=======\n- [Old](old.md)\n>>>>>>> b\n- [Gone](gone.md) — hook\n=== a.md\n[[old]] [[never]]\n=== new.md\n---\nreplaces: [old]\n---\n",
    );
    let (after, _) = fix(&before, false);
    assert_eq!(
        (text(&after, "MEMORY.md"), text(&after, "a.md")),
        ("- [A](a.md)\n- [Old](new.md)\n- [Gone](gone.md) — hook\n", "[[new]] [[never]]\n")
    );
    let (after, _) = fix(&before, true);
    assert_eq!(
        (text(&after, "MEMORY.md"), text(&after, "a.md")),
        ("- [A](a.md)\n- [Old](new.md)\n", "[[new]] never\n")
    );
}

#[test]
fn no_fix_crosses_a_ceiling() {
    let notes: String = (0..210).map(|number| format!("=== n{number}.md +\n")).collect();
    let (after, repairs) = fix(&plain(&format!("=== MEMORY.md\n# Memory\n{notes}")), false);
    assert_eq!(
        (text(&after, "MEMORY.md").lines().count(), repairs.held_back.len(), errors(&after).len()),
        (200, 12, 0)
    );

    let before = memory(
        "=== MEMORY.md\n- [A](a.md)\n=== a.md\nText.\n=== b.md +\n=== quota.lock\nchars_max=9999\nnote_chars_max=10\npointers_max=1\n",
    );
    let (_, repairs) = fix(&before, false);
    assert_eq!((repairs.plan.is_empty(), repairs.held_back.len()), (true, 2));
}

#[test]
fn a_rule_that_is_off_for_a_path_leaves_it_alone() {
    let levels =
        Levels::parse(&"[paths.'old/**']\norphan-note = 'off'".into(), &Linter::new()).unwrap();
    let before = memory("=== MEMORY.md\n=== old/a.md +\n");
    assert!(
        Linter::new().with_levels(levels).fix(&before, &Surroundings::new(), false).plan.is_empty()
    );
}

#[test]
fn an_unsafe_fix_leaves_each_link_that_may_work() {
    let working = "![[plan.png]] [[db/pool]] [[/work/db/pool]] ![[ignored.pdf]] [[cafe\u{301}]]";
    let router = "- [Twice](twice.md)\n- [Root](/work/db/pool.md)\n- [Cafe](cafe\u{301}.md)\n- [A](a.md)\n- [X](x/twice.md)\n- [Y](y/twice.md)\n";
    let before = plain(&format!(
        "=== MEMORY.md\n{router}=== a.md\n{working} [[gone#Why]]\n=== files/plan.png\n=== work/db/pool.md\n=== caf\u{e9}.md\n=== x/twice.md\n=== y/twice.md\n"
    ));
    let (after, _) = fix(&before, true);
    assert_eq!(text(&after, "a.md"), format!("{working} gone#Why\n"));
    assert_eq!(text(&after, "MEMORY.md"), router);
}

#[test]
fn a_repair_that_would_bring_errors_is_left_out_and_the_others_are_made() {
    let before = floppy_testing::plain(
        "=== MEMORY.md\n- [A](a.md)\n=== a.md\nOne.\n=== b.md\nTwo.\n=== list.md\n- [X](x.md)\n- [Y](y.md)\n",
    );
    let repairs = Linter::new().fix(&before, &Surroundings::new(), false);
    let after = before.after(&repairs.plan);
    assert_eq!((errors(&before).len(), errors(&after).len()), (0, 0));
    assert_eq!(repairs.spared.iter().map(|path| path.as_str()).collect::<Vec<_>>(), ["list.md"]);
    assert!(floppy_testing::text(&after, "MEMORY.md").contains("(b.md)"));
}

#[test]
fn unsafe_fixes_split_what_they_must_and_settle_in_one_run() {
    let topic = |number: usize| ["cache", "deploy", "billing"][number % 3];
    let notes: String = (0..300)
        .map(|number| format!("=== {}-{number}.md\nFact {number} is true.\n", topic(number)))
        .collect();
    let fixture = format!(
        "=== quota.lock\nchars_max=900000\nnote_chars_max=900\npointers_max=40\n=== MEMORY.md\n# Memory\n{notes}"
    );
    for read in [floppy_testing::plain, floppy_testing::memory] {
        let before = read(&fixture);
        let repairs = Linter::new().fix(&before, &Surroundings::new(), true);
        let after = before.after(&repairs.plan);
        assert_eq!(
            (errors(&after).len(), repairs.held_back.len(), after.notes().count()),
            (0, 0, 300)
        );
        assert_eq!(floppy_index::Tree::new(&after).orphans().count(), 0);
        assert!(Linter::new().fix(&after, &Surroundings::new(), true).plan.is_empty());
    }
}
