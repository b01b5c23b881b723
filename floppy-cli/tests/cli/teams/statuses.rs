//! `now --branch`.

use floppy_testing::Sandbox;

use super::{start_branch, switch};
use crate::{with_remote, wrap};

fn with_status_on(sandbox: &Sandbox, branch: &str) {
    start_branch(sandbox, branch);
    sandbox.ok(&["now", "--branch", "set", "In progress", "Teaching the walrus"]);
    sandbox.commit("Status");
}

#[test]
fn a_branchs_status_stands_beside_the_projects_and_only_on_that_branch() {
    let sandbox = with_remote();
    start_branch(&sandbox, "topic");
    sandbox.ok(&["now", "--branch"]).says("`floppy now --branch set");
    sandbox.ok(&["now", "--branch", "set", "In progress", "Teaching the walrus [[retries]]"]);
    sandbox.ok(&["start"]).says("Teaching the walrus").says("Ship the importer");
    sandbox.ok(&["search", "walrus"]).says(".floppy/branches/topic.md");
    sandbox.ok(&["mv", "retries", "tries"]).says(".floppy/branches/topic.md");
    wrap(&sandbox).exits(0).says("added   .floppy/branches/topic.md");

    sandbox.git(&["branch", "--move", "better-name"]);
    sandbox.ok(&["start"]).says("Teaching the walrus").never_says("now clear");
    sandbox.git(&["switch", "--quiet", "--create", "stacked"]);
    sandbox.ok(&["start"]).never_says("walrus");
    sandbox.git(&["switch", "--quiet", "--detach"]);
    sandbox.run(&["now", "--branch"]).exits(2).complains("detached");
    switch(&sandbox, "main");
    sandbox.ok(&["now", "--branch"]).says("Ship the importer").complains("default branch");
    sandbox.run(&["now", "--branch", "--personal"]).exits(2);
}

#[test]
fn a_status_is_offered_for_clearing_once_its_branch_is_merged_or_gone() {
    let sandbox = with_remote();
    for branch in ["squashed", "went-on"] {
        with_status_on(&sandbox, branch);
        switch(&sandbox, "main");
        sandbox.git(&["merge", "--quiet", "--squash", branch]);
        sandbox.commit("Land");
    }
    switch(&sandbox, "went-on");
    sandbox.ok(&["start"]).says("already merged");
    sandbox.ok(&["now", "--branch", "append", "In progress", "More"]);
    sandbox.commit("More").ok(&["start"]).never_says("already merged");
    start_branch(&sandbox, "dropped");
    sandbox.ok(&["start"]).never_says("now clear");
    sandbox.ok(&["now", "clear"]).says("Nothing to change").complains("on the default branch");
    sandbox.ok(&["now", "--branch", "set", "Next", "Never committed"]);
    switch(&sandbox, "main");
    sandbox.git(&["branch", "--delete", "dropped"]);

    sandbox.ok(&["start"]).says("dropped (gone), squashed (merged);").says("floppy now clear");
    sandbox.ok(&["now", "clear"]);
    sandbox.ok(&["start"]).never_says("now clear");
    assert_eq!(sandbox.snapshot(".floppy/branches").len(), 1);
    sandbox.ok(&["undo"]);
    assert!(sandbox.read(".floppy/branches/dropped.md").contains("Never committed"));
}

#[cfg(unix)]
#[test]
fn any_name_of_a_branch_gives_a_file_that_every_system_can_check_out() {
    let sandbox = with_remote();
    let name = "fix/\"größe\"<100%3C|$(x)";
    with_status_on(&sandbox, name);
    assert!(sandbox.has(".floppy/branches/fix/%22größe%22%3C100%253C%7C$(x).md"));
    switch(&sandbox, "main");
    sandbox.git(&["merge", "--quiet", name]);
    sandbox.ok(&["start"]).says(&format!("{name} (merged)"));
}

#[cfg(unix)]
#[test]
fn a_cloned_link_in_the_place_of_the_statuses_is_not_followed() {
    let sandbox = with_remote();
    sandbox.write_tree(sandbox.home.join("diary"), "=== topic.md\nDear diary\n=== old.md\nOld\n");
    let link = sandbox.dir.join(".floppy/branches");
    std::os::unix::fs::symlink(sandbox.home.join("diary"), &link).unwrap();
    start_branch(&sandbox, "topic");
    sandbox.ok(&["start"]).never_says("Dear diary");
    sandbox.run(&["now", "--branch", "set", "Next", "Text"]).exits(2).complains("floppy trust");
    sandbox.ok(&["now", "clear"]);
    assert_eq!(sandbox.snapshot(sandbox.home.join("diary")).len(), 2);

    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../docs/statuses", link).unwrap();
    switch(&sandbox, "main");
    sandbox
        .write("docs/statuses/mine.md", "Mine\n")
        .ok(&["now", "clear"])
        .says("Nothing to change");
}
