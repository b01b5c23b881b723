//! `history` and `--at`.

use floppy_testing::Sandbox;

use crate::{column, with_memory};

fn commit_on(sandbox: &Sandbox, day: &str) {
    sandbox.with("GIT_COMMITTER_DATE", &format!("{day}T23:30:00Z")).commit(day);
}

fn with_past() -> Sandbox {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "port", "-d", "Staging listens on 5433", "--as-of", "2026-01-05"]);
    commit_on(&sandbox, "2026-01-05");
    sandbox.ok(&["edit", "port", "-d", "Staging listens on 6543", "--evidence", "measured"]);
    commit_on(&sandbox, "2026-02-05");
    sandbox.ok(&["mv", "port", "staging-port", "--half", "api"]);
    commit_on(&sandbox, "2026-03-05");
    sandbox
}

#[test]
fn history_follows_renames_and_merges() {
    let sandbox = with_past();
    sandbox.ok(&["merge", "staging-port", "--into", "retries"]);
    commit_on(&sandbox, "2026-04-05");
    sandbox.git(&["mv", ".agent-memory/api/retries.md", ".agent-memory/api/tries.md"]);
    commit_on(&sandbox, "2026-05-05");
    sandbox.ok(&["edit", "tries", "--append", "More."]);
    let events = &sandbox.json(&["history", "port"])["events"];
    assert_eq!(
        column(events, "kind"),
        ["changed", "renamed", "changed", "replaced", "renamed", "changed", "added", "added"]
    );
    sandbox
        .ok(&["history", "tries"])
        .says("Staging listens on 5433 → Staging listens on 6543")
        .says("evidence: read → measured");

    sandbox.ok(&["rm", "deploys"]);
    sandbox.commit("Drop").ok(&["history", "deploys"]).says("removed deploys.md");
    sandbox.run(&["history", "never"]).exits(1);
}

#[test]
fn at_answers_for_a_day_or_a_commit_without_a_checkout() {
    let sandbox = with_past();
    let before = sandbox.snapshot(".");
    sandbox.ok(&["show", "port", "--at", "2026-02-04"]).says("5433").says("30 days old");
    sandbox.ok(&["show", "port", "--at", "5 February 2026"]).says("6543");
    sandbox.ok(&["search", "staging", "--at", "HEAD~2"]).says("5433");
    assert_eq!(sandbox.json(&["quota", "--at", "HEAD~"])["halves"]["api"]["notes"], 1);
    assert_eq!(sandbox.json(&["lint", "--at", "main"])["notes"], 3);
    sandbox
        .run(&["lint", "--at", "2026-01-04"])
        .exits(1)
        .complains("no commit as early as 2026-01-04");
    sandbox.run(&["lint", "--at=--all"]).exits(1).complains("no revision");
    sandbox.run(&["lint", "--fix", "--at", "main"]).exits(2);
    assert_eq!(sandbox.snapshot("."), before);
}

#[test]
fn a_shallow_clone_says_what_it_cannot_see() {
    let sandbox = with_past();
    sandbox.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        &format!("file://{}", sandbox.dir.display()),
        "../shallow",
    ]);
    let shallow = sandbox.at("../shallow");
    shallow
        .run(&["show", "port", "--at", "2026-01-05"])
        .exits(1)
        .complains("git fetch --unshallow");
    shallow.run(&["quota", "audit"]).exits(1).complains("shallow clone");
    shallow.ok(&["history", "port"]).complains("shallow clone");
}

#[test]
fn sha256_repositories_are_read() {
    let sandbox = with_memory("");
    std::fs::remove_dir_all(sandbox.dir.join(".git")).unwrap();
    sandbox.git(&["init", "--quiet", "--object-format=sha256"]);
    sandbox.commit("Start").git(&["gc", "--quiet"]);
    sandbox.ok(&["show", "deploys", "--at", "HEAD"]).says("Fridays");
}

#[test]
fn a_note_that_only_looks_like_a_removed_one_has_its_own_history() {
    let sandbox = with_memory("");
    crate::add(&sandbox, "staging-port");
    sandbox.commit("Port").ok(&["rm", "staging-port"]);
    crate::add(&sandbox, "backups");
    assert!(sandbox.commit("Backups").git(&["show", "--summary", "-M"]).contains("rename"));
    sandbox.ok(&["history", "backups"]).never_says("staging-port");
}
