use std::fs;
use std::os::unix::fs::symlink;

use crate::{MEMORY, auto_memory, repository, with_memory};

#[test]
fn an_overflowed_auto_memory_is_found_with_no_set_up_and_left_unchanged() {
    let sandbox = repository();
    let folder = auto_memory(&sandbox);
    sandbox
        .write(folder.join("MEMORY.md"), "A line.\n".repeat(200) + "- [New](new.md)\n")
        .write(folder.join("new.md"), "Fact.");
    let before = sandbox.snapshot(&folder);
    sandbox
        .ok(&[])
        .says("Claude Code's auto-memory")
        .says("new.md")
        .says("Next    floppy index split");
    sandbox.run(&["lint"]).exits(1).says("error[index-truncated]");
    sandbox.ok(&["show", "new"]).says("Fact.");
    sandbox.ok(&["heat"]).says("1 read");
    assert_eq!(
        (sandbox.snapshot(&folder), sandbox.git(&["status", "--short"])),
        (before, String::new())
    );

    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "../linked"]);
    sandbox.at("../linked").ok(&["show", "new"]);
    fs::rename(sandbox.home.join(".claude"), sandbox.home.join("other")).unwrap();
    sandbox.with("CLAUDE_CONFIG_DIR", "~/other").ok(&["show", "new"]);
}

#[test]
fn a_project_that_moves_the_auto_memory_needs_trust() {
    let sandbox = repository();
    sandbox
        .write(sandbox.home.join("notes/a.md"), "Fact.")
        .write(".claude/settings.json", r#"{"autoMemoryDirectory": "~/notes"}"#);
    sandbox.run(&["show", "a"]).exits(2).complains("floppy trust");
    sandbox.ok(&["trust"]);
    sandbox.ok(&["show", "a"]).says("Fact.").never_says("ignored");
}

#[test]
fn what_leaves_the_repository_is_ignored_until_trusted_and_again_when_it_changes() {
    let sandbox = with_memory("");
    sandbox
        .write(sandbox.home.join("diary.md"), "Dear diary")
        .write(sandbox.home.join("other.md"), "Other");
    sandbox.write_tree(sandbox.home.join("mine"), "=== p.md +\nPrivate fact.\n");
    symlink(sandbox.home.join("mine"), sandbox.dir.join(".agent-memory/private")).unwrap();
    sandbox.write(".floppy/config", "statuses_now=~/diary.md\n");
    let before = sandbox.ok(&["start"]).never_says("Dear diary").never_says("About p");
    assert_eq!(before.err.matches("floppy trust").count(), 1);

    sandbox.ok(&["trust", "--dry-run"]).says("diary.md");
    sandbox.run(&["show", "p"]).exits(1);
    sandbox.ok(&["trust"]);
    sandbox.ok(&["start"]).says("Dear diary").says("About p").never_says("floppy trust");
    sandbox
        .write(".floppy/config", "statuses_now=$HOME/other.md\n")
        .ok(&["start"])
        .never_says("Other")
        .says("About p");
    sandbox.ok(&["trust", "--revoke"]);
    sandbox.run(&["show", "p"]).exits(1);
}

#[test]
fn a_planted_heat_log_link_is_not_written_through() {
    let sandbox = with_memory("");
    for target in [sandbox.home.join(".profile"), sandbox.dir.join(".git/hooks/pre-commit")] {
        fs::remove_file(sandbox.dir.join(".floppy/heat.log")).ok();
        symlink(&target, sandbox.dir.join(".floppy/heat.log")).unwrap();
        sandbox.ok(&["show", "deploys"]).complains("not logged");
        assert!(!target.exists());
    }
}

#[test]
fn an_absolute_or_linked_memory_is_found_from_a_linked_work_tree() {
    let sandbox = with_memory("");
    let outside = sandbox.top.join("notes");
    fs::rename(sandbox.dir.join(MEMORY), &outside).unwrap();
    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "../linked"]);
    symlink(&outside, sandbox.dir.join(MEMORY)).unwrap();
    sandbox.run(&["lint"]).exits(2).complains("not trusted");
    sandbox.ok(&["trust"]);
    sandbox.at("../linked").ok(&["lint"]).says("Checked 2 notes");

    fs::remove_file(sandbox.dir.join(MEMORY)).unwrap();
    sandbox.write(".floppy/config", format!("memory_dir={}\n", outside.display()));
    sandbox.ok(&["lint"]).says("Checked 2 notes");
    sandbox.ok(&["env"]).says("FLOPPY_MEMORY_EXTERNAL=1");
}

#[test]
fn a_linked_work_tree_has_its_own_notes_and_the_main_one_s_private_scope() {
    let sandbox = with_memory("=== private/p.md +\n");
    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "../linked"]);
    let linked = sandbox.at("../linked");
    linked.write_tree(MEMORY, "=== deploys.md +\nOn this branch.\n");
    linked.ok(&["show", "p", "deploys"]).says("private/p.md").says("On this branch.");
    assert!(!linked.has(".agent-memory/private"));
}

#[test]
fn a_store_is_found_through_its_view_and_only_once_trusted() {
    let sandbox = repository();
    let store = sandbox.bare("store.git");
    sandbox.ok(&["init", "--memory-repo", &store, "--memory-key", "app"]).says("cloned");
    assert!(
        sandbox.has(sandbox.home.join("agents_memory/.clones/store/public/projects/app/MEMORY.md"))
            && !sandbox.has(MEMORY)
    );
    assert_eq!(
        fs::read_link(sandbox.home.join("agents_memory/app/shared")).unwrap().to_str(),
        Some("../.clones/store/public/projects/app")
    );
    sandbox
        .write_tree(sandbox.home.join("agents_memory/.clones/store/public/common"), "=== c.md +\n");
    sandbox.ok(&["show", ".agent-memory/common/shared/c.md"]).never_says("trust");

    sandbox.commit("Start").git(&["clone", "--quiet", ".", "../clone"]);
    let clone = sandbox.at("../clone");
    clone.run(&["lint"]).exits(2).complains("floppy trust");
    clone.ok(&["trust"]).says(&store);
    clone.ok(&["lint"]).says("Checked 1 note");
}
