//! Files that are ignored, not checked out, or another session's.

use floppy_testing::Sandbox;

use crate::{MEMORY, add, clone, column, remote_history, with_remote, wrap};

/// What the remote has must be a sound memory.
#[track_caller]
fn assert_remote_is_sound(sandbox: &Sandbox, name: &str, notes: usize) {
    let linted = clone(sandbox, name).json(&["lint"]);
    assert_eq!((column(&linted["diagnostics"], "rule"), &linted["notes"]), (vec![], &notes.into()));
}

#[test]
fn two_agents_each_wrap_their_own_note_with_or_without_naming_the_index() {
    for index in [&["MEMORY.md"][..], &[]] {
        let sandbox = with_remote();
        add(&sandbox, "one");
        add(&sandbox, "two");
        sandbox.ok(&[&["wrap", "-m", "x", "one"], index].concat());
        assert!(!remote_history(&sandbox).contains("two"));
        assert_remote_is_sound(&sandbox, "first", 3);
        sandbox.ok(&[&["wrap", "-m", "x", "two"], index].concat());
        assert_remote_is_sound(&sandbox, "second", 4);
        assert_eq!(sandbox.git(&["status", "--short"]), "");
    }
}

#[test]
fn a_named_note_takes_its_new_half_and_its_old_name_along() {
    let sandbox = with_remote();
    for slug in ["one", "two"] {
        sandbox.ok(&["add", slug, "-d", &format!("Fact {slug}"), "--half", "ops/ci"]);
    }
    sandbox.ok(&["wrap", "-m", "x", "two"]);
    assert_remote_is_sound(&sandbox, "first", 3);
    sandbox.ok(&["mv", "two", "three", "--half", "root"]);
    sandbox.ok(&["wrap", "-m", "x", "three"]);
    assert_remote_is_sound(&sandbox, "second", 3);
    sandbox.ok(&["wrap", "-m", "x", "one"]);
    assert_remote_is_sound(&sandbox, "third", 4);
}

#[test]
fn a_note_that_another_wrap_took_along_is_no_error_and_is_synced() {
    let sandbox = with_remote();
    add(&sandbox, "mine");
    sandbox.ok(&["wrap", "-m", "All", "--no-push"]);
    sandbox
        .ok(&["wrap", "-m", "x", "mine", "MEMORY.md"])
        .says("`mine` is committed already")
        .says("pushed 1");
    sandbox.run(&["wrap", "-m", "x", "mien"]).exits(1).says("`mien` has no uncommitted change");
}

#[test]
fn an_ignored_note_is_named_by_add_wrap_and_doctor() {
    let sandbox = with_remote();
    sandbox.write(".git/info/exclude", "build/\n");
    let said = "git ignores .agent-memory/build/howto.md by the rule `.git/info/exclude:1:build/`";
    sandbox.ok(&["add", "howto", "-d", "How to build", "--half", "build"]).says(said);
    wrap(&sandbox).exits(1).says(said).never_says("dangling");
    sandbox.run(&["wrap", "-m", "x", "howto"]).exits(1).says(said);
    sandbox.run(&["doctor"]).exits(1).says(said);
    add(&sandbox, "other");
    sandbox.ok(&["wrap", "-m", "x", "other"]).says(said);

    sandbox.git(&["add", "--force", MEMORY]);
    wrap(&sandbox).exits(0).never_says("git ignores");
    assert_remote_is_sound(&sandbox, "copy", 4);
}

#[test]
fn an_ignored_quota_lock_is_named_and_blocks_no_note() {
    let sandbox = with_remote();
    sandbox.git(&["rm", "--quiet", ".agent-memory/quota.lock"]);
    sandbox.write(".git/info/exclude", "*.lock\n").commit("No ceilings");
    let said = "git ignores .agent-memory/quota.lock";
    sandbox.ok(&["quota", "init"]).complains(said);
    sandbox.ok(&["edit", "deploys", "--body", "No."]).says(said);
    wrap(&sandbox).exits(0).says(said);
    sandbox.run(&["doctor"]).says(said);
}

fn sparse(patterns: &str) -> (Sandbox, Sandbox) {
    let whole = with_remote();
    whole.write("src/db.rs", "const POOL: u8 = 4;\n");
    whole.ok(&["add", "pool", "-d", "Four at most", "--cite", "src/db.rs"]);
    whole.commit("Cite").git(&["push", "--quiet"]);
    let sandbox = clone(&whole, "sparse");
    sandbox.write(".git/info/sparse-checkout", patterns).git(&[
        "config",
        "core.sparseCheckout",
        "true",
    ]);
    sandbox.git(&["read-tree", "-mu", "HEAD"]);
    (sandbox, whole)
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_neither_gone_nor_replaced() {
    let (sandbox, whole) = sparse("/*\n!/src/\n!/docs/\n!/.agent-memory/api/\n");
    assert!(!sandbox.has(".agent-memory/api") && !sandbox.has("src"));
    sandbox.ok(&["lint"]).says("Checked 3 notes: no problems");
    sandbox.ok(&["verify"]).says("No drift");
    sandbox.ok(&["lint", "--unsafe-fixes"]).says("Nothing to change");
    sandbox.run(&["now", "set", "Next", "Rest."]).exits(1).complains("git sparse-checkout add");
    sandbox.run(&["add", "a", "-d", "A", "--half", "api"]).exits(1).complains("not checked out");

    whole.ok(&["edit", "retries", "--append", "Theirs."]);
    wrap(&whole).exits(0);
    add(&sandbox, "mine");
    wrap(&sandbox).exits(0).says("pulled 1 commit").never_says("removed");
    assert!(!sandbox.has(".agent-memory/api"));
    assert_eq!(sandbox.git(&["status", "--short"]), "");
    assert_remote_is_sound(&sandbox, "copy", 4);
}

#[test]
fn a_config_that_is_not_checked_out_still_forbids_a_push() {
    let (sandbox, whole) = sparse("/*\n!/.floppy/\n");
    whole.write(".floppy/config", "commit_push=never\n").commit("Keep").git(&["push", "--quiet"]);
    sandbox.git(&["pull", "--quiet"]);
    assert!(!sandbox.has(".floppy"));
    add(&sandbox, "mine");
    wrap(&sandbox).exits(0).says("`commit_push` is `never`");
}
