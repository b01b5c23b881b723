//! `search --branches`, `add --from`, and what `status` says of unmerged notes.

use floppy_testing::Sandbox;
use serde_json::json;

use super::{start_branch, switch};
use crate::{MEMORY, add, clone, column, repository, with_remote, wrap};

fn with_experiment() -> Sandbox {
    let sandbox = with_remote();
    start_branch(&sandbox, "try/cache");
    let fact = "The walrus cache made nothing faster";
    sandbox.ok(&["add", "no-cache", "-d", fact, "--half", "api", "--as-of", "2026-01-05"]);
    wrap(&sandbox).exits(0);
    switch(&sandbox, "main");
    sandbox
}

#[test]
fn a_note_of_a_rejected_branch_is_found_and_brought_here() {
    let sandbox = with_experiment();
    let mate = clone(&sandbox, "mate");
    mate.ok(&["search", "walrus"]).says("No note matches");
    let advice = "floppy add no-cache --from origin/try/cache";
    mate.ok(&["search", "--branches", "walrus"]).says("only on origin/try/cache").says(advice);
    mate.ok(&["status"]).says("1 note on origin/try/cache: no-cache");
    let found = sandbox.json(&["search", "--branches", "walrus", "gateway"]);
    assert_eq!(found["hits"].as_array().unwrap().len(), 2);
    let hit =
        &sandbox.json(&["search", "--branches", "--half", "api", "--regex", "walrus"])["hits"];
    assert_eq!(hit[0]["branches"], json!(["try/cache", "origin/try/cache"]));

    mate.run(&["add", "no-cash", "--from", "try/cache"]).exits(1).complains("search --branches");
    mate.run(&["add", "no-cache", "--from", "nowhere"]).exits(1).complains("nowhere");
    mate.run(&["add", "no-cache", "--from", "try/cache", "-d", "Other"]).exits(2);
    mate.ok(&["add", "no-cache", "--from", "try/cache"]).says("changed api/INDEX.md");
    mate.ok(&["add", "no-cache", "--from", "try/cache"]).says("Nothing to change");
    mate.ok(&["show", "no-cache"]).says("as of 2026-01-05");
    mate.ok(&["search", "--branches", "walrus"]).never_says("only on");
    mate.commit("Keep").ok(&["status"]).never_says("unmerged");
    mate.git(&["merge", "--quiet", "--no-edit", "origin/try/cache"]);
    mate.ok(&["lint"]).says("no problems");
}

#[test]
fn a_note_that_was_removed_or_renamed_here_does_not_come_back_from_an_old_branch() {
    let sandbox = with_experiment();
    sandbox.git(&["merge", "--quiet", "--squash", "try/cache"]);
    sandbox.commit("Land").ok(&["rm", "no-cache"]);
    sandbox.ok(&["mv", "deploys", "fridays"]);
    let hits = sandbox.json(&["search", "--branches", "walrus", "deploys"]);
    assert_eq!(column(&hits["hits"], "slug"), ["fridays"]);
    sandbox.commit("Tidy").ok(&["status"]).never_says("unmerged");
}

#[test]
fn two_branches_notes_with_one_slug_are_both_found_and_neither_overwrites_the_other() {
    let sandbox = with_experiment();
    start_branch(&sandbox, "other");
    sandbox.ok(&["add", "no-cache", "-d", "A walrus needs no cache", "--half", "api"]);
    sandbox.commit("Other").ok(&["status"]).says("1 note on other: no-cache");
    switch(&sandbox, "main");
    let hits = sandbox.json(&["search", "--branches", "walrus"]);
    assert_eq!(column(&hits["hits"], "slug"), ["no-cache", "no-cache"]);
    sandbox.ok(&["add", "no-cache", "--from", "other"]);
    sandbox.run(&["add", "no-cache", "--from", "try/cache"]).exits(1);
    assert!(sandbox.read(format!("{MEMORY}/api/no-cache.md")).contains("needs no cache"));
}

#[test]
fn private_notes_stay_out_of_git_on_a_branch_from_before_the_memory() {
    let sandbox = repository();
    sandbox.commit("Start").git(&["branch", "old"]);
    sandbox.ok(&["init"]);
    sandbox.commit("Memory").ok(&["add", "mine", "-d", "My own affair", "--scope", "private"]);
    switch(&sandbox, "old");
    assert_eq!(sandbox.commit("Hotfix").git(&["ls-files"]), "");
}

#[test]
fn another_work_trees_notes_are_found_before_they_are_on_any_branch() {
    let sandbox = with_remote();
    sandbox.git(&["worktree", "add", "--quiet", "--detach", "../other tree"]);
    let other = sandbox.at(sandbox.top.join("other tree"));
    add(&other, "walrus-one");
    add(other.commit("Detached"), "walrus-two");
    let root = other.dir.to_str().unwrap();
    let hits = sandbox.json(&["search", "--branches", "walrus"]);
    for (position, slug) in ["walrus-one", "walrus-two"].into_iter().enumerate() {
        assert_eq!(hits["hits"][position]["branches"], json!([root]));
        sandbox.ok(&["add", slug, "--from", root]).says(&format!("created {slug}.md"));
    }
    std::fs::remove_dir_all(&other.dir).unwrap();
    sandbox.ok(&["search", "--branches", "walrus"]).says("walrus-two");
}
