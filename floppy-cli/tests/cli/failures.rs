//! Faults that other memory tools have had, as their users reported them.
//!
//! The rest of that kind are beside their features: a brief that is cut in silence and leaked
//! processes in `hooks`, racing writers and lost writes in `safety` and `mcp`, a replaced remote
//! in `syncing`, junk and secrets in `capturing`, and stale facts in `drift`.

use crate::{MEMORY, column, with_memory};

const READING: [&[&str]; 8] = [
    &[],
    &["lint"],
    &["start"],
    &["search", "never"],
    &["show", "a"],
    &["links", "a"],
    &["quota"],
    &["verify"],
];

#[test]
fn a_new_date_changes_only_its_own_line() {
    let note = "---\nname: a\ndescription: See PR #762\nowner: me # why\nmetadata:\n  as_of: 2026-01-01\n---\nBody.\n";
    let sandbox = with_memory(&format!("=== a.md\n{note}"));
    sandbox.ok(&["edit", "a", "--as-of", "2026-02-02"]);
    assert_eq!(sandbox.read(".agent-memory/a.md"), note.replace("2026-01-01", "2026-02-02"));
}

#[test]
fn reading_rewrites_neither_a_broken_header_nor_a_value() {
    let sandbox = with_memory(
        "=== a.md\n---\r\ndescription: Rule: never\r\nversion: 1.10\r\nzip: 01234\r\ncountry: NO\r\nat: 12:30\r\n---\r\n",
    );
    let before = sandbox.snapshot(MEMORY);
    for command in READING.iter().chain(&READING) {
        assert!(sandbox.run(command).code < 2, "{command:?}");
    }
    assert_eq!(sandbox.snapshot(MEMORY), before);
    sandbox.ok(&["search", "never"]).says("a — Rule: never");
    sandbox.run(&["lint"]).says("fragile-yaml");
}

#[test]
fn notes_past_the_hosts_cut_are_counted_and_still_found() {
    let pointers: String = (0..201).map(|number| format!("- [N](n{number}.md)\n")).collect();
    let notes: String =
        (0..201).map(|number| format!("=== n{number}.md +\nword{number}\n")).collect();
    let sandbox = with_memory(&format!("=== MEMORY.md\n{pointers}{notes}"));
    sandbox
        .ok(&["start"])
        .says("never sees the last 1 line, with 1 note: n200.md")
        .says("(n200.md)");
    sandbox.ok(&["search", "word200"]).says("n200");
}

#[test]
fn chinese_is_found_by_any_part() {
    let sandbox = with_memory("=== a.md +\n验证用户身份后重跑gen-itgc\n");
    for query in ["用户", "用户身份", "itgc"] {
        assert_eq!(column(&sandbox.json(&["search", query])["hits"], "slug"), ["a"]);
    }
}

#[test]
fn a_merge_is_refused_once_a_source_has_changed() {
    let sandbox = with_memory(
        "=== a.md +\nThe build cache needs forty gigabytes of disk.\n=== b.md +\nThe build cache needs forty gigabytes of disk space.\n",
    );
    sandbox.ok(&["consolidate", "--plan", "plan.toml"]);
    sandbox.write(
        "plan.toml",
        sandbox.read("plan.toml").replace("decision = \"\"", "decision = \"approve\""),
    );
    sandbox.ok(&["edit", "a", "--append", "A correction."]);
    sandbox.run(&["consolidate", "--apply", "plan.toml"]).exits(1).says("has changed since");
    assert!(sandbox.read(".agent-memory/a.md").contains("A correction."));
}

#[test]
fn a_truncated_note_and_cache_leave_the_rest_working() {
    let sandbox = with_memory("");
    sandbox.ok(&["search", "gateway"]);
    let cache = sandbox.home.join(".cache");
    for (file, bytes) in sandbox.snapshot(&cache) {
        sandbox.write(cache.join(file), &bytes[..bytes.len() / 3]);
    }
    sandbox
        .write(".agent-memory/deploys.md", "---\nname: dep")
        .ok(&["search", "gateway"])
        .says("retries");
    crate::add(&sandbox, "more");
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let sandbox = with_memory("=== a.md +\nPort 5433.\n");
    let path = sandbox.dir.join(".agent-memory/a.md");
    let set_time = || {
        std::fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap()
    };
    set_time();
    sandbox.ok(&["search", "5433"]).says("Port 5433");
    sandbox.write(&path, sandbox.read(&path).replace("5433", "6543"));
    set_time();
    sandbox.ok(&["search", "6543"]).says("Port 6543");
    sandbox.ok(&["search", "5433"]).says("No note matches");
}

#[test]
fn start_works_with_a_conflict_in_a_note_and_names_it() {
    with_memory("=== a.md +\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> theirs\n")
        .ok(&["start"])
        .says("a.md:10: a merge conflict")
        .says("Ship the importer");
}

#[test]
fn a_contradiction_is_named_and_a_related_fact_retires_nothing() {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "port", "-d", "staging port is 5433"]);
    sandbox.ok(&["add", "new-port", "-d", "staging port is 6543"]).says("5433 there, 6543 here");
    sandbox.ok(&["add", "runs", "-d", "billing runs on Postgres"]);
    sandbox
        .ok(&["add", "backs-up", "-d", "billing backs Postgres up nightly"])
        .never_says("--replaced-by");
    assert_eq!(column(&sandbox.json(&["search", "billing"])["hits"], "superseded_by"), ["null"; 2]);
}

#[test]
fn a_commit_hash_and_a_variable_are_no_secrets() {
    with_memory("").ok(&[
        "add",
        "a",
        "-d",
        "Since 3f786850e387550fdab836ed7e6dc881de23001b, run export API_TOKEN=$API_TOKEN",
    ]);
}
