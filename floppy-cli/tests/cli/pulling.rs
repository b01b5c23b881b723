//! A sync loses nobody's work, whatever the remote holds and wherever it is stopped.

use floppy_testing::Sandbox;

use crate::{MEMORY, add, clone, remote_history, script, with_remote, wrap};

/// A clone that is one commit behind its remote, which has changed `deploys` and added `theirs`.
fn behind() -> (Sandbox, Sandbox) {
    let sandbox = with_remote();
    sandbox.write("main.c", "code\n").commit("Code").git(&["push", "--quiet"]);
    let other = clone(&sandbox, "other");
    add(&other, "theirs");
    other.ok(&["edit", "deploys", "--append", "Nor on Sundays."]);
    wrap(&other).exits(0);
    (sandbox, other)
}

#[test]
fn a_file_that_is_saved_during_a_sync_keeps_that_save() {
    let (sandbox, _) = behind();
    add(sandbox.write("main.c", "code\nwip\n"), "ours");
    // The first of these hooks to run stands in for an editor.
    let save = r"test -e ../saved || printf 'code\nwip\nnewer\n' > main.c; touch ../saved";
    for hook in ["post-rewrite", "pre-push"] {
        script(&sandbox, format!(".git/hooks/{hook}"), save);
    }
    sandbox.ok(&["wrap", "-m", "x", "--push"]).says("pulled 1 commit");
    assert_eq!(sandbox.read("main.c"), "code\nwip\nnewer\n");
    assert_eq!(sandbox.git(&["status", "--short"]), " M main.c");
}

#[test]
fn a_save_that_meets_the_pull_stays_and_is_not_pushed_twice() {
    let (sandbox, _) = behind();
    add(&sandbox, "ours");
    script(&sandbox, ".git/hooks/pre-push", "echo Mine. >> .agent-memory/deploys.md; rm \"$0\"");
    wrap(&sandbox).says("conflict with uncommitted ones in .agent-memory/deploys.md");
    assert!(sandbox.read(".agent-memory/deploys.md").ends_with("Mine.\n"));
    sandbox.git(&["checkout", "--", MEMORY]);
    wrap(&sandbox).exits(0).never_says("pushed");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), sandbox.git(&["rev-parse", "origin/main"]));
}

#[test]
fn a_kill_or_a_full_disk_at_any_point_costs_nothing_and_the_next_wrap_ends_the_job() {
    let (template, _) = behind();
    template.write("main.c", "staged\n").git(&["add", "main.c"]);
    add(template.write("main.c", "unstaged\n"), "ours");
    // The trees are put back at the same place, as floppy's own state is kept by path.
    let (top, kept) = (template.at(&template.top), tempfile::tempdir().unwrap());
    let copy = |from: &std::path::Path, to: &std::path::Path| {
        let line = "rm -rf \"$2\"/* && cp -a \"$1\"/. \"$2\"";
        let arguments = ["-c", line, "sh", from.to_str().unwrap(), to.to_str().unwrap()];
        assert!(top.command("sh", &arguments).status().unwrap().success());
    };
    copy(&template.top, kept.path());
    for point in 0.. {
        // Each kind takes every second point, which halves the time. The model test mixes them.
        let fault = format!("{}:{point}", ["kill", "full"][point % 2]);
        copy(kept.path(), &template.top);
        let run = template.with("FLOPPY_FAULT", &fault).run(&["wrap", "-m", "x"]);
        assert_eq!(template.read("main.c"), "unstaged\n", "{fault}");
        assert!(template.read(".agent-memory/deploys.md").contains("Fridays"), "{fault}");
        assert!(template.read(".agent-memory/MEMORY.md").contains("ours.md"), "{fault}");

        wrap(&template).exits(0);
        assert_eq!(template.git(&["status", "--short"]), "MM main.c", "{fault}");
        assert_eq!(template.git(&["show", ":main.c"]), "staged", "{fault}");
        assert_eq!(template.git(&["rev-list", "--count", "HEAD...origin/main"]), "0", "{fault}");
        assert_eq!(template.git(&["rev-list", "--count", "HEAD"]), "4", "{fault}");
        template.ok(&["lint"]).says("Checked 4 notes");
        if run.code == 0 && run.out.contains("pushed 1 commit") {
            assert!(point > 50, "a sync has more points than {point}");
            break;
        }
    }
}

#[test]
fn an_untracked_or_ignored_file_is_never_overwritten_by_a_pull() {
    let (sandbox, other) = behind();
    other.write("local.env", "theirs\n").commit("Add").git(&["push", "--quiet"]);
    sandbox.write("local.env", "mine\n");
    for exclude in ["", "local.env\n"] {
        sandbox.write(".git/info/exclude", exclude);
        sandbox.run(&["wrap", "-m", "x", "--push"]).exits(1).says("uncommitted ones in local.env");
        assert_eq!(sandbox.read("local.env"), "mine\n");
    }
}

#[test]
fn another_sessions_uncommitted_pointer_is_merged_with_the_pull() {
    let (sandbox, _) = behind();
    add(&sandbox, "mine");
    add(&sandbox, "waiting");
    sandbox.ok(&["wrap", "-m", "x", "mine"]).says("pulled 1 commit");
    sandbox.ok(&["lint"]).says("Checked 5 notes: no problems");
    assert!(!remote_history(&sandbox).contains("waiting"));
}

#[test]
fn a_commit_that_is_only_on_another_remote_is_not_pushed() {
    let sandbox = with_remote();
    sandbox.git(&["remote", "add", "other", &sandbox.bare("other.git")]);
    sandbox.git(&["switch", "--quiet", "--create", "embargo"]);
    sandbox
        .write("fix.c", "embargoed\n")
        .commit("Fix")
        .git(&["push", "--quiet", "other", "embargo"]);
    add(&sandbox, "a");
    wrap(&sandbox).exits(0).says("is not memory work");
    assert!(!remote_history(&sandbox).contains("embargoed"));
}

#[test]
fn code_is_not_pushed_to_a_push_address_that_lacks_it() {
    let (sandbox, _) = behind();
    let mirror = sandbox.bare("mirror.git");
    sandbox.git(&["push", "--quiet", &mirror, "main^:refs/heads/main"]);
    sandbox.git(&["remote", "set-url", "--push", "origin", &mirror]);
    add(&sandbox, "a");
    wrap(&sandbox).exits(0).says("is not memory work");
    assert!(!sandbox.at(&mirror).git(&["ls-tree", "main"]).contains("main.c"));
}

#[test]
fn a_commit_that_a_force_push_removed_stays_removed() {
    for fetches_first in [false, true] {
        let sandbox = with_remote();
        add(&sandbox, "leak");
        wrap(&sandbox).exits(0);
        let other = clone(&sandbox, "other");
        sandbox.git(&["reset", "--quiet", "--hard", "HEAD^"]);
        sandbox.git(&["push", "--quiet", "--force"]);
        if fetches_first {
            other.git(&["fetch", "--quiet"]);
        }
        add(&other, "mine");
        wrap(&other).exits(0).says("left out 1 commit that a force-push removed");
        let history = remote_history(&sandbox);
        assert!(history.contains("mine.md") && !history.contains("leak"));
    }
}

#[test]
fn an_edit_never_lands_on_an_unrelated_note_not_even_by_the_hint() {
    let sandbox = with_remote();
    add(&sandbox, "staging-port");
    wrap(&sandbox).exits(0);
    let other = clone(&sandbox, "other");
    sandbox.ok(&["rm", "staging-port"]);
    add(&sandbox, "backups");
    wrap(&sandbox).exits(0);
    other.ok(&["edit", "staging-port", "--append", "Seen in psql."]);
    let run = wrap(&other).exits(1).says("another version of .agent-memory/staging-port.md");
    assert!(!remote_history(&sandbox).contains("psql"));

    let hinted = run.out.split_once("run `").unwrap().1.split('`').next().unwrap();
    assert!(!other.command("sh", &["-c", hinted]).output().unwrap().status.success());
    assert!(!other.read(".agent-memory/backups.md").contains("psql"));
    assert!(other.read(".agent-memory/staging-port.md").contains("psql"));
}

#[test]
fn an_edit_follows_a_rename_whichever_comes_first() {
    for renames_first in [true, false] {
        let renamer = with_remote();
        let editor = clone(&renamer, "other");
        renamer.ok(&["mv", "deploys", "releases"]);
        editor.ok(&["edit", "deploys", "--append", "Nor on Sundays."]);
        let [first, second] = if renames_first { [&renamer, &editor] } else { [&editor, &renamer] };
        wrap(first).exits(0);
        wrap(second).exits(0);
        assert!(second.read(".agent-memory/releases.md").contains("Sundays"));
        assert!(!second.has(".agent-memory/deploys.md"));
    }
}

#[test]
fn a_formatter_that_stages_its_files_leaves_the_tree_clean() {
    let sandbox = with_remote();
    let formatter = "for f in $(git diff --cached --name-only); do echo >> $f; git add $f; done";
    script(&sandbox, ".git/hooks/pre-commit", formatter);
    for slug in ["one", "two"] {
        add(&sandbox, slug);
        wrap(&sandbox).exits(0).says("pushed 1 commit");
        assert_eq!(sandbox.git(&["status", "--short"]), "");
    }
}

#[test]
fn a_pre_push_hook_runs_in_the_work_tree_and_may_run_floppy_or_refuse() {
    let (sandbox, _) = behind();
    add(&sandbox, "ours");
    script(
        &sandbox,
        ".git/hooks/pre-push",
        "floppy now set --personal Next Test. && cat main.c && exit 1",
    );
    let head = sandbox.git(&["rev-parse", "origin/main"]);
    wrap(&sandbox).exits(1).says("code").says("the commit is kept");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD^"]), head);
    assert!(!remote_history(&sandbox).contains("ours.md"));
}

#[test]
fn a_merge_that_was_made_here_is_kept() {
    let (sandbox, _) = behind();
    sandbox.git(&["switch", "--quiet", "--create", "topic"]);
    sandbox.write("topic.c", "").commit("Topic").git(&["switch", "--quiet", "main"]);
    sandbox.git(&["merge", "--quiet", "--no-ff", "-m", "Take topic", "topic"]);
    let merge = sandbox.git(&["rev-parse", "HEAD"]);
    sandbox.ok(&["wrap", "-m", "x", "--push"]);
    assert!(sandbox.git(&["rev-list", "origin/main"]).contains(&merge));
    assert!(sandbox.has(".agent-memory/theirs.md"));
}

#[test]
fn a_squashed_commit_does_not_bring_back_a_note_that_was_removed_since() {
    let sandbox = with_remote();
    let other = clone(&sandbox, "other");
    add(&sandbox, "gone");
    sandbox.ok(&["wrap", "-m", "x", "--no-push"]);
    other.git(&["pull", "--quiet", "--squash", "../my_app", "main"]);
    other.commit("Squashed").ok(&["rm", "gone"]);
    wrap(&other).exits(0);
    wrap(&sandbox).exits(0).never_says("pushed");
    assert!(!sandbox.has(".agent-memory/gone.md"));
}

#[test]
fn a_deleted_topic_branch_is_blamed_on_its_own_commit() {
    let sandbox = with_remote();
    let other = clone(&sandbox, "other");
    sandbox.git(&["switch", "--quiet", "--create", "topic"]);
    add(&sandbox, "one");
    wrap(&sandbox).exits(0).says("pushed 1 commit to origin/topic");
    let own = sandbox.git(&["rev-parse", "--short=8", "HEAD"]);
    other.commit("Moved on").git(&["push", "--quiet", "origin", "main", ":topic"]);
    add(&sandbox, "two");
    wrap(&sandbox).exits(0).says(&format!("the commit {own} was removed from origin"));
}

#[test]
fn an_amend_of_a_pushed_commit_is_not_undone() {
    let sandbox = with_remote();
    add(sandbox.write("debug.log", "Oops.\n"), "a");
    sandbox.commit("Too much").git(&["push", "--quiet"]);
    sandbox.git(&["rm", "--quiet", "debug.log"]);
    sandbox.git(&["commit", "--quiet", "--amend", "--no-edit"]);
    sandbox
        .ok(&["wrap", "-m", "x", "--push"])
        .says("was rewritten here")
        .says("--force-with-lease");
    assert!(!sandbox.has("debug.log"));
    sandbox.git(&["push", "--quiet", "--force-with-lease"]);
    wrap(&sandbox).exits(0).says("level with");
}

#[test]
fn code_that_the_remote_has_dropped_goes_only_when_asked() {
    let sandbox = with_remote();
    sandbox.write("feature.c", "").commit("Feature").git(&["push", "--quiet"]);
    sandbox.at("../remote.git").git(&["update-ref", "refs/heads/main", "main^"]);
    wrap(&sandbox).exits(0).says("following it would change code");
    assert!(sandbox.has("feature.c"));
    sandbox.ok(&["wrap", "-m", "x", "--push"]).says("left out 1 commit");
    assert!(!sandbox.has("feature.c"));
}

#[test]
fn a_clone_of_one_branch_knows_what_was_pushed_to_another_and_offline_code_is_no_failure() {
    let sandbox = with_remote();
    sandbox.git(&["remote", "set-branches", "origin", "main"]);
    sandbox.git(&["switch", "--quiet", "--create", "topic"]);
    sandbox.write("topic.c", "").commit("Code").git(&["push", "--quiet", "origin", "topic"]);
    add(&sandbox, "a");
    wrap(&sandbox).exits(0).says("pushed 1 commit");
    sandbox.write("more.c", "").commit("More").git(&["remote", "set-url", "origin", "../nowhere"]);
    wrap(&sandbox).exits(0).says("is not memory work");
}

#[test]
fn a_pulled_file_follows_the_attributes_that_come_with_it() {
    let (sandbox, other) = behind();
    other.write(".gitattributes", "*.bat text eol=crlf\n").write("run.bat", "a\r\n");
    other.commit("Batch").git(&["push", "--quiet"]);
    wrap(&sandbox).exits(0);
    let can_choose_attributes = sandbox
        .command("git", &["--attr-source=HEAD", "status"])
        .output()
        .unwrap()
        .status
        .success();
    assert_eq!(sandbox.read("run.bat"), if can_choose_attributes { "a\r\n" } else { "a\n" });
}
