//! `wrap` and `commit` against bare remotes.

use floppy_testing::Sandbox;

use crate::{MEMORY, add, clone, repository, with_remote, wrap};

fn is_pushed(sandbox: &Sandbox) -> bool {
    sandbox
        .git(&["ls-remote", "origin", "refs/heads/main"])
        .starts_with(&sandbox.git(&["rev-parse", "HEAD"]))
}

#[track_caller]
fn assert_at_rest(sandbox: &Sandbox) {
    assert!(!sandbox.has(".git/rebase-merge") && !sandbox.has(".git/wrap.lock"));
    assert_eq!(sandbox.git(&["stash", "list"]), "");
}

#[test]
fn a_repository_with_no_commit_and_no_remote_is_wrapped_whole() {
    let sandbox = repository();
    sandbox.ok(&["init"]);
    sandbox.write("main.rs", "").git(&["add", "main.rs"]);
    sandbox.write_tree(MEMORY, "=== заметка «1».md +\n");
    sandbox.ok(&["lint", "--fix"]);
    wrap(&sandbox).exits(0).says("added   .agent-memory/заметка «1».md").says("there is no remote");
    assert_eq!(sandbox.git(&["status", "--short"]), "A  main.rs");
    wrap(&sandbox).exits(0).says("Nothing to commit");
}

#[test]
fn a_wrap_lists_what_was_added_changed_and_removed() {
    let sandbox = with_remote();
    add(&sandbox, "new");
    sandbox.ok(&["rm", "deploys"]);
    sandbox.ok(&["edit", "retries", "--append", "More."]);
    sandbox.write("docs/design.md", "Somebody's draft.\n");
    let run = wrap(&sandbox)
        .exits(0)
        .says("added   .agent-memory/new.md")
        .says("removed .agent-memory/deploys.md");
    run.says("changed .agent-memory/api/retries.md").says("left as it is: docs/design.md");
    assert!(is_pushed(&sandbox));
    for operation in ["3", "2", "1"] {
        sandbox.ok(&["undo", operation]);
    }
    assert_eq!(sandbox.commit("Undone").git(&["diff", "--stat", "HEAD~2", "--", MEMORY]), "");
}

#[test]
fn three_clones_with_twenty_interleaved_wraps_each_end_identical() {
    let first = with_remote();
    let clones = [clone(&first, "second"), clone(&first, "third"), first];
    for round in 0..20 {
        std::thread::scope(|scope| {
            for (number, sandbox) in clones.iter().enumerate() {
                scope.spawn(move || {
                    add(sandbox, &format!("fact-{round}-{number}"));
                    sandbox.ok(&[
                        "now",
                        "set",
                        &format!("Clone {number}"),
                        &format!("Round {round}."),
                    ]);
                    wrap(sandbox).exits(0);
                });
            }
        });
    }
    for sandbox in &clones {
        wrap(sandbox).exits(0);
        assert_eq!(sandbox.snapshot("."), clones[0].snapshot("."));
        assert_eq!(sandbox.read("docs/statuses/NOW.md").matches("Round 19.").count(), 3);
        assert_eq!(sandbox.ok(&["lint", "--json"]).json()["notes"], 62);
    }
}

#[test]
fn a_true_conflict_keeps_the_commit_and_is_shown_by_git() {
    let sandbox = with_remote();
    let other = clone(&sandbox, "other");
    other.ok(&["now", "set", "Next", "Theirs."]);
    wrap(&other).exits(0);
    sandbox.ok(&["now", "set", "Next", "Ours."]);
    wrap(&sandbox)
        .exits(1)
        .says("another version of docs/statuses/NOW.md")
        .says("git pull --rebase");
    assert_at_rest(&sandbox);
    assert!(sandbox.git(&["show", "HEAD:docs/statuses/NOW.md"]).contains("Ours."));

    assert!(!sandbox.command("git", &["pull", "--rebase"]).output().unwrap().status.success());
    assert!(
        ["<<<<<<<", "Ours.", "Theirs."]
            .iter()
            .all(|part| sandbox.read("docs/statuses/NOW.md").contains(part))
    );
    wrap(&sandbox).exits(1).complains("in the middle of a rebase");
    sandbox.ok(&["start"]).says("merge conflict");
}

#[test]
fn other_work_is_neither_pushed_nor_pulled_unless_asked() {
    let sandbox = with_remote();
    sandbox.write("main.rs", "one\n").commit("Code");
    add(&sandbox, "a");
    wrap(&sandbox).exits(0).says("is not memory work");
    assert!(!is_pushed(&sandbox));
    sandbox.ok(&["wrap", "-m", "x", "--push"]);

    let other = clone(&sandbox, "other");
    add(&other, "b");
    wrap(&other).exits(0);
    sandbox.write("main.rs", "staged\n").git(&["add", "main.rs"]);
    add(sandbox.write("main.rs", "unstaged\n"), "c");
    wrap(&sandbox).exits(0).says("pulled 1 commit");

    other.write("lib.rs", "new\n").commit("More code").ok(&["wrap", "-m", "x", "--push"]);
    add(&sandbox, "d");
    wrap(&sandbox).exits(0).says("the remote has new code, and main.rs has uncommitted changes");
    assert!(!sandbox.has("lib.rs"));
    sandbox.ok(&["wrap", "-m", "x", "--push"]).says("pulled 1 commit");
    assert_eq!(sandbox.git(&["status", "--short"]), "MM main.rs");
    assert!(is_pushed(&sandbox));
    assert_at_rest(&sandbox);
}

#[test]
fn uncommitted_notes_survive_a_pull_that_conflicts_with_them() {
    let sandbox = with_remote();
    let other = clone(&sandbox, "other");
    other.ok(&["edit", "deploys", "--body", "Theirs."]);
    wrap(&other).exits(0);
    sandbox.ok(&["edit", "deploys", "--body", "Ours."]);
    sandbox.ok(&["now", "set", "Next", "Rest."]);
    let before = sandbox.snapshot(".");
    sandbox
        .run(&["commit", "-m", "x", "docs/statuses/NOW.md"])
        .exits(1)
        .says("uncommitted ones in .agent-memory/deploys.md");
    assert_eq!(sandbox.snapshot("."), before);
    assert_at_rest(&sandbox);
}

#[test]
fn an_unreachable_or_replaced_remote_costs_no_note() {
    let sandbox = with_remote();
    let other = clone(&sandbox, "other");
    other.git(&["checkout", "--quiet", "--orphan", "fresh"]);
    other.git(&["rm", "-rqf", "."]);
    other.commit("Unrelated").git(&["push", "--quiet", "--force", "origin", "fresh:main"]);
    add(&sandbox, "a");
    let notes = sandbox.snapshot(MEMORY);
    wrap(&sandbox).exits(1).says("unrelated history");
    wrap(&sandbox).exits(1).says("unrelated history");
    sandbox.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    sandbox.ok(&["now", "set", "Next", "Rest."]);
    wrap(&sandbox).exits(1).says("the commit is kept").says("nowhere.git");
    assert_eq!(
        (sandbox.snapshot(MEMORY), sandbox.git(&["status", "--short"])),
        (notes, String::new())
    );
    assert_at_rest(&sandbox);
}

#[cfg(unix)]
#[test]
fn hooks_run_on_both_ends_and_their_refusals_lose_nothing() {
    let sandbox = with_remote();
    add(&sandbox, "a");
    crate::script(&sandbox, ".git/hooks/pre-commit", "echo 'not today' >&2; exit 1");
    wrap(&sandbox).exits(1).says("not today");
    assert_eq!(
        sandbox.git(&["status", "--short"]),
        " M .agent-memory/MEMORY.md\n?? .agent-memory/a.md"
    );

    crate::script(&sandbox, ".git/hooks/pre-commit", "floppy lint");
    crate::script(
        &sandbox,
        "../remote.git/hooks/pre-receive",
        "echo 'GH013: Repository rule violations'; exit 1",
    );
    wrap(&sandbox).exits(1).says("the commit is kept").says("pull request");
    assert_at_rest(&sandbox);
}

#[test]
fn a_detached_head_and_a_topic_branch_never_reach_main() {
    let sandbox = with_remote();
    sandbox.git(&["checkout", "--quiet", "--detach"]);
    add(&sandbox, "a");
    wrap(&sandbox).exits(0).says("HEAD is detached");
    sandbox.git(&["checkout", "--quiet", "-b", "topic", "--track", "origin/main"]);
    add(&sandbox, "b");
    wrap(&sandbox).exits(0).says("to origin/topic");
    assert!(!is_pushed(&sandbox));
}

#[test]
fn the_lock_is_the_bash_floppys_folder() {
    let sandbox = with_remote();
    sandbox.write(
        ".git/wrap.lock/owner",
        "owner=bash\nsince=2026-01-01T00:00:00Z\npid=1\nhost=desk\n",
    );
    add(&sandbox, "a");
    wrap(&sandbox).exits(1).complains("`bash` on desk");
    sandbox.run(&["lock", "acquire"]).exits(1);
    sandbox.run(&["commit", "-m", "x", ".agent-memory/a.md"]).exits(1);
    sandbox.run(&["lock", "status"]).exits(1).says("`bash`");

    sandbox
        .with("WRAP_LOCK_MAX_AGE_MIN", "0")
        .ok(&["lock", "acquire", "me"])
        .complains("stale lock of `bash`");
    assert!(sandbox.read(".git/wrap.lock/owner").starts_with("owner=me\nsince=2"));
    sandbox.ok(&["commit", "--no-push", MEMORY, "-m", "x"]).says("did not push 1 commit");
    sandbox.ok(&["lock", "status"]);
}

#[test]
fn plain_git_merges_with_the_driver_that_init_installs() {
    let sandbox = with_remote();
    sandbox.ok(&["init"]);
    sandbox.commit("Init").git(&["checkout", "--quiet", "-b", "topic"]);
    add(&sandbox, "x");
    sandbox.commit("X").git(&["checkout", "--quiet", "main"]);
    add(&sandbox, "y");
    sandbox.commit("Y").git(&["merge", "--quiet", "--no-edit", "topic"]);
    assert_eq!(sandbox.ok(&["lint", "--json"]).json()["notes"], 4);
}

#[test]
fn a_note_that_was_made_private_before_any_push_is_not_pushed() {
    let sandbox = with_remote();
    add(&sandbox, "salary");
    sandbox.ok(&["wrap", "-m", "x", "--no-push"]);
    sandbox.ok(&["mv", "salary", "--scope", "private"]).complains("history still has its text");
    add(&sandbox, "other");
    wrap(&sandbox).exits(1).says("`salary`, which is private now");
    sandbox.git(&["reset", "--soft", "@{upstream}"]);
    wrap(&sandbox).exits(0);
    assert!(is_pushed(&sandbox) && !sandbox.git(&["log", "-p"]).contains("salary"));
}

#[test]
fn what_a_killed_sync_stashed_comes_back_or_is_named() {
    let sandbox = with_remote();
    sandbox.write(".gitignore", "mine\n").git(&[
        "stash",
        "push",
        "--quiet",
        "--message=floppy sync",
    ]);
    wrap(&sandbox).exits(0).complains("brought back");
    assert_eq!(sandbox.read(".gitignore"), "mine\n");
    sandbox.git(&["stash", "push", "--quiet", "--message=floppy sync"]);
    wrap(sandbox.commit("Later")).says("git stash pop 'stash@{0}'");
}

#[test]
fn a_fork_is_pushed_to_and_a_pull_that_breaks_a_link_is_said() {
    let sandbox = with_remote();
    let other = clone(&sandbox, "other");
    other.ok(&["add", "a", "-d", "A", "--body", "See [[deploys]]."]);
    wrap(&other).exits(0);
    sandbox.ok(&["mv", "deploys", "releases"]);
    wrap(&sandbox).exits(0).says("1 new error");
    sandbox.git(&["remote", "add", "fork", &sandbox.bare("fork.git")]);
    sandbox.git(&["config", "remote.pushDefault", "fork"]);
    sandbox.ok(&["lint", "--fix"]);
    wrap(&sandbox).exits(0).says("to fork/main");
}
