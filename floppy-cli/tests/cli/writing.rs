//! The commands that write, one call at a time.

use floppy_testing::token;

use crate::{MEMORY, column, repository, with_memory};

#[test]
fn a_description_alone_is_a_note_and_repeating_it_changes_nothing() {
    let sandbox = with_memory("");
    let added = sandbox.json(&["add", "Staging port", "-d", "The staging port is 5433"]);
    assert_eq!(
        (added["path"].as_str(), added["operation"].as_str()),
        (Some("staging-port.md"), Some("1"))
    );
    assert!(
        sandbox.json(&["add", "staging-port", "-d", "The staging port is 5433"])["operation"]
            .is_null()
    );
    sandbox.ok(&["show", "staging-port"]).says("[project; read, today");
    sandbox.ok(&["lint"]).says("no problems");
    sandbox.run(&["add", "x"]).exits(2).complains("--description");
    sandbox.run(&["add", "x", "-d", "y", "--as-of", "2999-01-01"]).exits(2).complains("today is");
}

#[test]
fn another_value_for_the_same_subject_is_named_and_nothing_is_retired() {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "port", "-d", "staging port is 5433"]);
    sandbox
        .ok(&["add", "new-port", "-d", "staging port is 6543", "--body", "See [[retries]]."])
        .says("5433 there, 6543 here")
        .says("floppy rm port --replaced-by new-port")
        .says("linked: retries");
    sandbox.ok(&["add", "billing", "-d", "billing runs on Postgres"]);
    sandbox
        .ok(&["add", "backups", "-d", "billing backs Postgres up nightly"])
        .never_says("another value");
    assert_eq!(sandbox.json(&["lint"])["notes"], 6);
}

#[test]
fn a_full_memory_takes_the_note_and_names_the_remedy() {
    let sandbox =
        with_memory("=== quota.lock\nchars_max=100\nnote_chars_max=10000\npointers_max=2\n");
    sandbox.ok(&["add", "a", "-d", "A fact"]).says("floppy consolidate").says("floppy index split");
    assert!(sandbox.has(".agent-memory/a.md"));
}

#[test]
fn private_notes_stay_out_of_git_even_without_an_ignore_rule() {
    let sandbox = with_memory("");
    sandbox.write(".gitignore", "");
    assert_eq!(
        sandbox.json(&["add", "gpu", "-d", "No GPU", "--scope", "machine"])["path"],
        "private/machines/laptop/gpu.md"
    );
    sandbox.ok(&["now", "--personal", "set", "Next", "Lunch."]);
    assert!(!sandbox.git(&["status", "--porcelain", "--untracked-files"]).contains("private"));
    sandbox
        .run(&["add", "vpn", "-d", "A fact", "--scope", "workplace"])
        .exits(2)
        .complains("workplace_key");
}

#[test]
fn a_secret_is_refused_on_every_path_and_reaches_no_file() {
    let (sandbox, token) = (with_memory(""), token());
    let calls: [&[&str]; 9] = [
        &["add", "a", "-d", &token],
        &["add", &token, "-d", "A"],
        &["add", "a", "-d", "A", "--body", &token],
        &["add", "a", "-d", "A", "--half", &token],
        &["edit", "deploys", "--append", &token],
        &["edit", "deploys", "--replace", "Fridays", &token],
        &["mv", "deploys", &token],
        &["merge", "retries", "--into", "deploys", "--body", &token],
        &["now", "set", "Next", &token],
    ];
    for call in calls {
        sandbox.run(call).exits(1).complains("secret").never_says(&token[4..]);
    }
    assert!(sandbox.snapshot(&sandbox.top).values().all(|bytes| {
        !String::from_utf8_lossy(bytes).to_lowercase().contains(&token[4..].to_lowercase())
    }));
    sandbox.ok(&[
        "add",
        "a",
        "-d",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8 with $API_TOKEN",
    ]);
}

#[test]
fn an_overwrite_needs_the_rev_that_was_shown() {
    let sandbox = with_memory("");
    let rev = sandbox.json(&["show", "deploys"])["notes"][0]["rev"].as_str().unwrap().to_owned();
    sandbox.pipe(&["edit", "deploys", "--body", "-", "--if-rev", &rev], "- First.\n").exits(0);
    sandbox
        .run(&["edit", "deploys", "--body", "Second.", "--if-rev", &rev])
        .exits(1)
        .complains("has changed since");
    sandbox.run(&["edit", "deploys"]).exits(2).complains("no change was given");
}

#[test]
fn a_former_slug_is_read_through_but_never_written_through() {
    let sandbox = with_memory("");
    sandbox.ok(&["mv", "retries", "limits"]);
    sandbox.ok(&["show", "retries"]).says("api/limits.md").complains("was replaced by");
    sandbox.run(&["rm", "retries", "--force"]).exits(1).complains("was replaced by `limits`");
    sandbox.run(&["rm", "limits"]).exits(1).complains("--replaced-by");
    sandbox.ok(&["rm", "limits", "--replaced-by", "docs/statuses/NOW.md"]);
    sandbox.ok(&["lint"]).says("no problems");
}

#[cfg(unix)]
#[test]
fn the_editor_holds_no_lock_and_a_refused_draft_is_kept() {
    let sandbox = with_memory("");
    sandbox.with("EDITOR", "sh -c 'echo Mine. >> $0'").ok(&["edit", "deploys", "--editor"]);
    assert!(sandbox.read(".agent-memory/deploys.md").ends_with("Mine.\n"));
    let racing =
        sandbox.with("EDITOR", "sh -c 'floppy edit deploys --append Theirs. && echo Late. >> $0'");
    let run = racing.run(&["edit", "deploys", "--editor"]).exits(1).complains("has changed since");
    let draft = run.err.lines().find_map(|line| line.split("kept at ").nth(1)).unwrap();
    assert!(
        sandbox.read(draft).ends_with("Late.\n")
            && sandbox.read(".agent-memory/deploys.md").ends_with("Theirs.\n")
    );
}

#[test]
fn the_status_file_stays_within_its_cap() {
    let sandbox = with_memory("");
    sandbox.ok(&["now", "append", "next", "- Then rest."]);
    assert_eq!(
        sandbox.ok(&["now"]).out,
        "# Now\n\n## Next\n\nShip the importer.\n\n- Then rest.\n"
    );
    sandbox
        .run(&["now", "set", "Log", &"word ".repeat(3000)])
        .exits(1)
        .complains("nothing was written");
    sandbox.ok(&["now", "rm", "Next"]);
    assert_eq!(sandbox.read("docs/statuses/NOW.md"), "# Now\n");
}

#[test]
fn undo_takes_any_operation_back_unless_its_files_changed() {
    let sandbox = with_memory("");
    let before = sandbox.snapshot(MEMORY);
    sandbox.ok(&["add", "a", "-d", "A fact", "--dry-run"]).says("+description: A fact");
    sandbox.ok(&["add", "a", "-d", "A fact"]).says("floppy undo 1");
    sandbox.ok(&["edit", "retries", "--append", "More."]);
    sandbox.ok(&["edit", "a", "--append", "More."]);
    sandbox.run(&["undo", "1"]).exits(1).complains("`a.md` has changed");
    for id in ["2", "3", "1"] {
        sandbox.ok(&["undo", id]);
    }
    assert_eq!(sandbox.snapshot(MEMORY), before);
    assert_eq!(
        column(&sandbox.json(&["undo", "--list"])["operations"], "label")[..4],
        ["undo 1", "undo 3", "undo 2", "edit a"]
    );
    sandbox.run(&["undo"]).exits(1).complains("nothing to undo");
}

#[test]
fn an_overflowed_auto_memory_is_mended_in_one_command() {
    let sandbox = repository();
    let dir = crate::auto_memory(&sandbox);
    let pointers: String =
        (0..400).map(|number| format!("- [Fact](fact-{number}.md) — hook\n")).collect();
    (0..401).fold(sandbox.write(dir.join("MEMORY.md"), pointers), |_, number| {
        sandbox.write(dir.join(format!("fact-{number}.md")), "A fact.\n")
    });
    sandbox.ok(&[]).says("floppy index split");
    sandbox.run(&["lint", "--fix"]).exits(1).says("would cross a ceiling");
    sandbox.ok(&["index", "split"]);
    sandbox.ok(&["lint", "--fix"]).says("orphan-note: 1 repair").says("no problems");
}

#[test]
fn a_merge_keeps_a_step_that_the_absorbed_note_repeats() {
    let steps = "Stop the worker.\n\nWait 30 seconds.\n\nStop the database.\n\nWait 30 seconds.\n";
    let sandbox =
        with_memory(&format!("=== keep.md +\nAsk first.\n=== steps.md +\nAsk first.\n\n{steps}"));
    sandbox.ok(&["merge", "steps", "--into", "keep"]);
    let merged = sandbox.read(".agent-memory/keep.md");
    assert!(merged.ends_with(steps) && merged.matches("Ask first.").count() == 1, "{merged}");
}

#[test]
fn a_merge_warns_of_a_field_that_goes_with_the_absorbed_note() {
    let sandbox = with_memory("=== old.md\n---\ndescription: Old\nowner: Bob\n---\n");
    sandbox.ok(&["merge", "old", "--into", "deploys"]).says("leaves out `owner` of old.md");
    sandbox.ok(&["undo"]);
    assert!(sandbox.read(".agent-memory/old.md").contains("owner: Bob"));
}
