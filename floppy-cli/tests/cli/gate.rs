//! What `guard`, `check`, `commit` and `lint --since` refuse, and what they let by.

use floppy_testing::Sandbox;

use crate::{MEMORY, add, column, with_memory, wrap};

const ROUTER: &str = ".agent-memory/MEMORY.md";
const NOW: &str = "docs/statuses/NOW.md";

fn refusals(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    column(&sandbox.json(arguments)["refusals"], "rule").into_iter().map(str::to_owned).collect()
}

fn set_cap(sandbox: &Sandbox, cap: usize) {
    sandbox.write(
        ".agent-memory/quota.lock",
        format!("chars_max={cap}\nnote_chars_max=10000\npointers_max=200\n"),
    );
}

#[test]
fn someone_elses_faults_are_reported_and_block_no_one() {
    let sandbox = with_memory("=== old.md\nCommitted without frontmatter.\n");
    sandbox.commit("Start").write(".agent-memory/theirs.md", "Not committed, and broken too.\n");
    add(&sandbox, "their-good-one");
    add(&sandbox, "mine");
    assert_eq!(refusals(&sandbox, &["check", ".agent-memory/mine.md"]), ["orphan-note"]);
    assert_eq!(refusals(&sandbox, &["check", ROUTER]), ["dangling-pointer"; 2]);
    assert_eq!(refusals(&sandbox, &["guard", ROUTER, "./.agent-memory/mine.md"]), ["unlisted"; 2]);
    wrap(&sandbox).exits(1).says("theirs.md").says("nothing was committed");
    sandbox
        .at("docs")
        .ok(&["commit", "-m", "Mine", ROUTER, "mine"])
        .says("left as it is: .agent-memory/theirs.md")
        .says("do not bring");
    assert_eq!(
        sandbox.git(&["show", "--format=", "--name-only"]),
        format!("{ROUTER}\n.agent-memory/mine.md")
    );
}

#[test]
fn a_list_names_only_watched_changes() {
    let sandbox = with_memory("=== private/mine.md +\n");
    sandbox.commit("Start").write("main.rs", "").write("docs/a b.md", "Fine.\n");
    let listed = ["check", "main.rs", ROUTER, ".agent-memory/private/mine.md"];
    assert_eq!(refusals(&sandbox, &listed), ["unwatched", "unchanged", "unheld-scope"]);
    sandbox.pipe(&["guard"], "docs/a b.md\n").exits(0).says("git add -- 'docs/a b.md'");
    for misuse in [
        &["guard"][..],
        &["check"],
        &["commit", "-m", "x"],
        &["commit", ROUTER],
        &["wrap", "-m", " "],
    ] {
        sandbox.run(misuse).exits(2);
    }
}

#[test]
fn no_secret_or_private_note_is_committed() {
    let sandbox = with_memory("");
    sandbox.commit("Start").write("docs/log.md", floppy_testing::token());
    assert_eq!(refusals(&sandbox, &["check", "docs/log.md"]), ["secret"]);
    sandbox.run(&["wrap", "-m", &floppy_testing::token()]).exits(1);
    sandbox.write(".gitignore", "").write_tree(MEMORY, "=== private/mine.md +\n");
    add(&sandbox, "a");
    sandbox.ok(&["wrap", "-m", "x", MEMORY]).says("git does not ignore 1 file");
    assert!(!sandbox.git(&["ls-files"]).contains("private"));
}

#[test]
fn a_full_corpus_may_shrink_and_rises_only_by_the_rule() {
    let sandbox = with_memory("");
    set_cap(&sandbox, 200);
    sandbox.commit("Over its cap already");
    sandbox.ok(&["edit", "deploys", "--body", "No."]);
    wrap(&sandbox).exits(0);
    add(&sandbox, "more");
    wrap(&sandbox).exits(1).says("floppy quota raise");
    sandbox.run(&["lint", "--since", "HEAD"]).exits(1).says("corpus-quota");
    set_cap(&sandbox, 90_000);
    assert_eq!(refusals(&sandbox, &["check", MEMORY]), ["ratchet"]);
    set_cap(&sandbox, 200);
    sandbox.ok(&["quota", "raise"]);
    wrap(&sandbox).exits(0);
    sandbox.ok(&["quota", "audit"]).says("chars_max from 200 to 1,000");

    set_cap(&sandbox, 2000);
    sandbox
        .commit("By hand")
        .run(&["quota", "audit"])
        .exits(1)
        .says("ILLEGAL chars_max from 1,000 to 2,000");
    sandbox.ok(&["quota", "audit", "HEAD~2..HEAD~1"]);
    sandbox.run(&["quota", "audit", "--", "--output=x"]).exits(2).complains("not a range");
}

#[test]
fn two_clones_that_both_raise_pass_the_audit() {
    let sandbox = crate::with_remote();
    set_cap(&sandbox, 200);
    sandbox.commit("Tight").git(&["push", "--quiet"]);
    let other = crate::clone(&sandbox, "other");
    for (clone, words) in [(&other, 10), (&sandbox, 150)] {
        clone.ok(&["add", &format!("n{words}"), "-d", "Long", "--body", &"word ".repeat(words)]);
        clone.ok(&["quota", "raise"]);
        wrap(clone).exits(0);
    }
    assert_eq!(sandbox.json(&["quota"])["chars_max"], 2000);
    sandbox.ok(&["quota", "audit"]);
}

#[test]
fn since_leaves_out_what_was_there() {
    let sandbox = with_memory("=== old.md\nBroken.\n");
    sandbox.commit("Start");
    add(&sandbox, "fine");
    sandbox.ok(&["lint", "--since", "main"]).complains("2 findings that main had too");
    sandbox.write(".agent-memory/new.md", "Broken.\n").commit("Break");
    assert_eq!(
        column(&sandbox.json(&["lint", "--since", "HEAD~"])["diagnostics"], "path"),
        ["new.md"; 2]
    );
}

#[test]
fn the_status_file_keeps_its_protected_rows() {
    let sandbox = with_memory("");
    sandbox
        .write(NOW, "| Gate | State |\n|---|---|\n| **speed** | red |\n| size | green |\n")
        .commit("Start");
    sandbox.write("docs/statuses/day_status.md", "Notes.\n");
    assert_eq!(refusals(&sandbox, &["check", "docs/statuses/day_status.md"]), ["journal"]);
    sandbox.write(NOW, "| Check | Now |\n|---|---|\n| speed | green |\n");
    wrap(&sandbox).exits(1).says("row `size`");
    sandbox.write(".floppy/config", "statuses_regress_marks=red\n");
    wrap(&sandbox).exits(0);
}
