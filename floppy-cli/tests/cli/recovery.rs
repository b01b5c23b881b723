//! Shared locks, interrupted writes and `undo`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::unprivileged::Unprivileged;
use crate::{MEMORY, with_memory};

#[test]
fn two_work_trees_that_share_the_private_scope_lose_no_line() {
    let sandbox = with_memory("=== private/mine.md +\nStart.\n");
    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "../linked"]);
    std::thread::scope(|scope| {
        for (name, tree) in [("main", sandbox.clone()), ("linked", sandbox.at("../linked"))] {
            scope.spawn(move || {
                for number in 0..20 {
                    tree.ok(&["edit", "mine", "--append", &format!("- {name} {number}")]);
                }
            });
        }
    });
    assert_eq!(sandbox.read(".agent-memory/private/mine.md").matches("\n- ").count(), 40);
}

#[test]
fn confirm_reads_the_note_only_once_it_has_the_lock() {
    let sandbox = with_memory("");
    sandbox.write("a.rs", "one\n").write("b.rs", "two\n");
    sandbox.ok(&["edit", "deploys", "--cite", "a.rs"]);
    let one_citation = sandbox.read(".agent-memory/deploys.md");
    std::thread::scope(|scope| {
        for _ in 0..10 {
            sandbox.write(".agent-memory/deploys.md", &one_citation);
            let confirm = scope.spawn(|| sandbox.ok(&["verify", "deploys", "--confirm"]));
            sandbox.ok(&["edit", "deploys", "--cite", "b.rs"]);
            confirm.join().unwrap();
            assert!(sandbox.read(".agent-memory/deploys.md").contains("b.rs"));
        }
    });
}

#[test]
fn a_folder_that_cannot_be_written_stops_a_move_before_it_begins() {
    let sandbox = with_memory("");
    let user = Unprivileged::new(&sandbox);
    let folder = sandbox.dir.join(".agent-memory/api");
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    let before = sandbox.snapshot(MEMORY);
    user.run(&["mv", "retries", "--half", "root"]).exits(1).complains("api");
    assert_eq!(sandbox.snapshot(MEMORY), before);
    user.run(&["add", "unrelated", "-d", "Something else"]).exits(0);
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn recovery_keeps_the_only_copy_when_the_staged_files_were_cleaned_away() {
    for point in 0.. {
        let sandbox = with_memory("=== private/mine.md +\nThe only copy.\n");
        sandbox.commit("Start");
        let killed = sandbox.with("FLOPPY_FAULT", &format!("kill:{point}"));
        if killed.run(&["mv", "mine", "--scope", "project"]).code == 0 {
            assert!(point > 3);
            break;
        }
        for path in sandbox
            .snapshot(".")
            .keys()
            .filter(|path| path.extension().is_some_and(|ending| ending == "tmp"))
        {
            fs::remove_file(sandbox.dir.join(path)).unwrap();
        }
        sandbox.ok(&["now", "set", "Next", "Recover."]);
        sandbox.ok(&["show", "mine"]).says("The only copy.");
    }
}

#[test]
fn undo_restores_a_files_mode_and_a_link() {
    let sandbox = with_memory("=== a.md +\n");
    sandbox.write("docs/linked.md", floppy_testing::note("linked", "Kept elsewhere."));
    let (file, link) =
        (sandbox.dir.join(".agent-memory/a.md"), sandbox.dir.join(".agent-memory/linked.md"));
    fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
    symlink("../docs/linked.md", &link).unwrap();
    for slug in ["a", "linked"] {
        sandbox.ok(&["rm", slug]);
        sandbox.ok(&["undo"]);
    }
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
    assert_eq!(link.read_link().unwrap().to_str(), Some("../docs/linked.md"));
}

#[test]
fn two_hundred_writes_can_be_undone() {
    let sandbox = with_memory("");
    let before = sandbox.snapshot(".");
    for number in 0..200 {
        sandbox.ok(&["now", "set", "Next", &format!("Step {number}.")]);
    }
    for _ in 0..200 {
        sandbox.ok(&["undo"]);
    }
    assert_eq!(sandbox.snapshot("."), before);
}

#[test]
fn a_rename_of_only_the_case_survives_a_crash_at_each_point_and_is_undone() {
    let sandbox = with_memory("");
    sandbox.write_tree("vault", "=== Redis.md\nFact.\n=== a.md\n[r](Redis.md)\n");
    let before = sandbox.snapshot("vault");
    let rename = ["--dir", "vault", "mv", "Redis", "redis"];
    sandbox.ok(&rename);
    let after = sandbox.snapshot("vault");
    assert_eq!(after.len(), 2);
    assert!(sandbox.read("vault/redis.md").ends_with("Fact.\n"));
    assert_eq!(sandbox.read("vault/a.md"), "[r](redis.md)\n");
    for point in 0.. {
        // Taken for a deletion and a creation, the undo would fail on a disk that ignores case.
        sandbox.ok(&["--dir", "vault", "undo"]).says("redis.md to Redis.md");
        assert_eq!(sandbox.snapshot("vault"), before);
        let mut crashing = sandbox.with("FLOPPY_FAULT", &format!("kill:{point}")).floppy(&rename);
        let is_past_the_last_point = crashing.output().unwrap().status.success();
        sandbox.ok(&rename);
        assert_eq!(sandbox.snapshot("vault"), after, "after a crash at point {point}");
        if is_past_the_last_point {
            assert!(point > 4);
            break;
        }
    }
}
