//! What a workspace keeps, and when it looks again.

use std::fs;

use floppy_model::{Plan, RelPath};
use floppy_repo::{Snapshot, Workspace};
use floppy_testing::{path, text};

use crate::{folder, notes, repository, settle};

fn is_same_parse(before: &Snapshot, after: &Snapshot, file: &str) -> bool {
    std::ptr::eq(text(before.memory(), file), text(after.memory(), file))
}

#[test]
fn a_refresh_reads_only_what_has_changed() {
    let sandbox = repository("=== v/kept.md\nOne.\n=== v/edited.md\nTwo.\n=== v/gone.md\nSix.\n");
    let workspace = folder(&sandbox, "v");
    settle(&workspace);
    let before = workspace.snapshot();

    sandbox.write("v/edited.md", "Ten.\n").write("v/new.md", "New.\n");
    fs::remove_file(sandbox.dir.join("v/gone.md")).unwrap();
    workspace.refresh();
    let after = workspace.snapshot();

    assert_eq!(notes(after.memory()), ["edited.md", "kept.md", "new.md"]);
    assert_eq!(text(after.memory(), "edited.md"), "Ten.\n");
    assert!(is_same_parse(&before, &after, "kept.md"));
    assert_eq!(text(before.memory(), "edited.md"), "Two.\n");
}

#[test]
fn the_lock_gives_what_was_written_before_it_and_then_its_own_writes() {
    let sandbox = repository("=== v/a.md\nOne.\n=== v/b.md\nTwo.\n");
    let workspace = folder(&sandbox, "v");
    workspace.snapshot();
    sandbox.write("v/a.md", "Six.\n");

    let guard = workspace.lock().unwrap();
    let locked = guard.snapshot();
    assert_eq!(text(locked.memory(), "a.md"), "Six.\n");

    let old = |file| locked.memory().document(file).unwrap().text();
    let mut plan = Plan::new();
    plan.write(&path("a.md"), Some(old("a.md")), "Ten.\n");
    plan.rename((&path("b.md")).into(), (&path("h/c.md")).into(), old("b.md"), "Moved.\n");
    guard.apply(&plan, "test").unwrap();
    let after = guard.snapshot();
    assert_eq!(notes(after.memory()), ["a.md", "h/c.md"]);
    assert_eq!(
        [text(after.memory(), "a.md"), text(after.memory(), "h/c.md")],
        ["Ten.\n", "Moved.\n"]
    );
}

const CITING: &str = "
=== v/both.md
---
cites: [src/a.rs:1-2, src/a.rs:9, src/b.rs]
---
=== v/none.md
It only mentions src/a.rs.
=== v/one.md
---
cites: src/b.rs
---
";

fn citing(workspace: &Workspace, file: &str) -> Vec<String> {
    workspace.refresh();
    let found = workspace.notes_citing(&[&path(file)]);
    let paths: Vec<&RelPath> = found.iter().map(|note| note.path()).collect();
    let snapshot = workspace.snapshot();
    let in_table = snapshot.cited_by().get(file).into_iter().flatten();
    assert_eq!(paths, in_table.collect::<Vec<_>>());
    found.iter().map(|note| note.slug().to_owned()).collect()
}

#[test]
fn the_notes_that_cite_a_file_follow_every_edit() {
    let sandbox = repository(CITING);
    let workspace = folder(&sandbox, "v");
    settle(&workspace);
    assert_eq!(citing(&workspace, "src/a.rs"), ["both"]);
    assert_eq!(citing(&workspace, "src/b.rs"), ["both", "one"]);

    // The file keeps its length, so only its times tell.
    sandbox.write("v/one.md", "---\ncites: src/a.rs\n---\n");
    assert_eq!(citing(&workspace, "src/a.rs"), ["both", "one"]);
    settle(&workspace);
    assert_eq!(citing(&workspace, "src/b.rs"), ["both"]);
    fs::rename(sandbox.dir.join("v/one.md"), sandbox.dir.join("v/two.md")).unwrap();
    assert_eq!(citing(&workspace, "src/a.rs"), ["both", "two"]);
}

#[test]
fn a_damaged_table_of_cited_files_is_built_again_and_names_no_path() {
    let sandbox = repository(CITING);
    let workspace = folder(&sandbox, "v");
    settle(&workspace);
    citing(&workspace, "src/a.rs");
    let cache = workspace.site().cache_dir().unwrap().join("cited-by-2");
    let whole = fs::read(&cache).unwrap();
    assert!(!String::from_utf8_lossy(&whole).contains("src/"));

    // Each flipped byte turns one record into that of another note or another path.
    for position in (0..whole.len()).step_by(8) {
        let mut damaged = whole.clone();
        damaged[position] ^= 1;
        fs::write(&cache, damaged).unwrap();
        assert_eq!(citing(&workspace, "src/b.rs"), ["both", "one"]);
        assert_eq!(fs::read(&cache).unwrap(), whole);
    }
}
