//! Branches that each add a note and a status, merged by plain git.

use floppy_testing::Sandbox;

use super::{start_branch, switch, with_setting};
use crate::{MEMORY, add, clone, column, wrap};

const BRANCHES: usize = 10;
const WAYS: [&str; 3] = ["merge", "squash", "rebase"];

/// Pushes each branch. Its note is at the top, in a half, or in a half that others start too.
fn with_branches(setting: &str, number_of: usize) -> Sandbox {
    let sandbox = with_setting(setting);
    for number in 0..number_of {
        start_branch(&sandbox, &format!("topic/{number}"));
        let (slug, half) = (format!("fact-{number}"), ["root", "api", "db"][number % 3]);
        sandbox.ok(&["add", &slug, "-d", &format!("Fact number {number}"), "--half", half]);
        sandbox.ok(&["now", "--branch", "set", "In progress", &format!("Work {number}")]);
        sandbox.ok(&["start"]).says(&format!("Work {number}"));
        wrap(&sandbox).exits(0);
    }
    switch(&sandbox, "main");
    sandbox
}

/// Lands a branch as a hosting service would. Whether git managed.
fn land(host: &Sandbox, number: usize, way: &str) -> bool {
    let theirs = format!("origin/topic/{number}");
    let steps: &[&[&str]] = match way {
        "merge" => &[&["merge", "--no-ff", "--no-edit", &theirs]],
        "squash" => &[&["merge", "--squash", &theirs], &["commit", "-m", "Squashed"]],
        _ => &[&["rebase", "main", &theirs], &["switch", "--force-create", "main"]],
    };
    steps.iter().all(|step| host.command("git", step).output().unwrap().status.success())
}

#[test]
fn ten_branches_land_in_any_order_and_any_way_with_no_driver() {
    let sandbox = with_branches("branch_notes=unfiled", BRANCHES);
    let mut random = fastrand::Rng::with_seed(18);
    for round in 0..6 {
        let host = clone(&sandbox, &format!("host-{round}"));
        let mut order: Vec<usize> = (0..BRANCHES).collect();
        random.shuffle(&mut order);
        for (landed, number) in order.iter().enumerate() {
            let way = WAYS.get(round).unwrap_or(&WAYS[random.usize(..WAYS.len())]);
            assert!(land(&host, *number, way), "{way} of {number} in {order:?}");
            // Halfway, somebody tends the default branch while the others are still open.
            if round % 2 == 1 && landed == BRANCHES / 2 {
                host.ok(&["now", "clear"]).says("removed .floppy/branches/topic/");
                host.ok(&["lint", "--fix"]).says("orphan-note: 6 repairs");
                host.commit("Tend");
            }
        }
        assert!(!host.read(".git/config").contains("floppy"), "the clone has a driver");
        let linted = host.json(&["lint"]);
        assert_eq!(linted["notes"], BRANCHES + 2);
        assert_eq!(column(&linted["diagnostics"], "message"), [""; 0]);
        let last = order[BRANCHES - 1];
        host.ok(&["start"]).says(&format!("- fact-{last}: Fact number {last}"));

        host.ok(&["wrap", "--no-push", "-m", "File"]).complains("that no index listed");
        assert_eq!(host.git(&["status", "--short"]), "");
        host.ok(&["start"]).never_says("no index lists");
        host.write(".floppy/config.local", "branch_notes=filed\n")
            .ok(&["lint"])
            .says("no problems");
    }
}

#[test]
fn without_the_setting_each_note_gets_its_pointer_and_two_can_conflict() {
    let sandbox = with_branches("", 4);
    let host = clone(&sandbox, "host");
    assert!(land(&host, 0, "merge"));
    assert!(host.read(format!("{MEMORY}/MEMORY.md")).contains("fact-0.md"));
    assert!(!land(&host, 3, "merge"));
}

#[test]
fn no_way_of_adding_a_note_on_a_branch_changes_an_index() {
    let sandbox = with_setting("branch_notes=unfiled");
    start_branch(&sandbox, "topic");
    sandbox.ok(&["add", "two", "-d", "Two things", "--body", "## One\n\nA.\n\n## Other\n\nB."]);
    sandbox.ok(&["edit", "two", "--split"]);
    add(&sandbox, "walrus");
    add(&sandbox, "seal");
    sandbox.ok(&["mv", "walrus", "zoo/tusks"]);
    sandbox.ok(&["merge", "seal", "--into", "tusks"]);
    sandbox.write_tree(MEMORY, "=== by-hand.md +\nWritten in an editor.\n");
    let create = r#"{"command": "create", "path": "/memories/tool.md", "file_text": "A fact."}"#;
    sandbox.pipe(&["memory-tool"], create).exits(0);
    sandbox.ok(&["lint", "--fix"]).never_says("orphan");
    sandbox.ok(&["search", "walrus"]).says("tusks");
    sandbox.ok(&["index"]).says("zoo/tusks.md");
    sandbox.ok(&["now", "set", "Next", "Mine"]).says("floppy now --branch");
    wrap(&sandbox).exits(0);
    let changed = sandbox.git(&["diff", "--name-only", "main"]);
    assert!(!changed.contains("MEMORY.md") && !changed.contains("INDEX.md"), "{changed}");

    sandbox.git(&["switch", "--quiet", "--detach"]);
    sandbox.ok(&["add", "loose", "-d", "On no branch"]).never_says("MEMORY.md");
    switch(&sandbox, "main");
    sandbox.ok(&["add", "direct", "-d", "On the default branch"]).says("changed MEMORY.md");
}

#[test]
fn a_wrap_files_what_has_room_and_one_that_names_its_files_does_too() {
    let sandbox = with_setting("branch_notes=unfiled");
    sandbox.write(".floppy/lint.toml", "[paths.\"archive/**\"]\norphan-note = \"off\"\n");
    let lock = "=== quota.lock\nchars_max=100000\nnote_chars_max=10000\npointers_max=3\n";
    sandbox.write_tree(MEMORY, &format!("{lock}=== a.md +\n=== b.md +\n=== archive/old.md +\n"));
    sandbox.commit("Merged").ok(&["start"]).says("- b: ").never_says("- old: ");
    sandbox.ok(&["wrap", "--dry-run", "-m", "Try"]).complains("would file 1 note");

    sandbox.ok(&["add", "own", "-d", "This session's", "--half", "api"]);
    sandbox.ok(&["wrap", "-m", "Mine", "own"]).complains("no index has room for 1 unfiled note");
    assert_eq!(sandbox.git(&["status", "--short"]), "");
    assert!(sandbox.read(format!("{MEMORY}/MEMORY.md")).contains("(a.md)"));

    sandbox.write_tree(MEMORY, "=== api/theirs.md +\n").ok(&["now", "set", "Next", "Rest"]);
    sandbox.ok(&["wrap", "-m", "Status", "docs/statuses/NOW.md"]);
    assert_eq!(sandbox.git(&["status", "--short"]), format!("?? {MEMORY}/api/theirs.md"));
}

#[test]
fn the_default_branch_is_the_configs_or_else_the_remotes() {
    let sandbox = with_setting("branch_notes=unfiled");
    start_branch(&sandbox, "develop");
    sandbox.git(&["push", "--quiet", "origin", "develop"]);
    sandbox.git(&["remote", "set-head", "origin", "develop"]);
    sandbox.ok(&["add", "a", "-d", "One", "--dry-run"]).says("+++ MEMORY.md");
    sandbox.write(".floppy/config.local", "default_branch=main\n");
    sandbox.ok(&["add", "a", "-d", "One", "--dry-run"]).never_says("MEMORY.md");

    sandbox.write(".floppy/config.local", "").git(&["remote", "remove", "origin"]);
    sandbox.git(&["branch", "--move", "main", "stable"]);
    wrap(&sandbox).exits(0).complains("`default_branch`");
}
