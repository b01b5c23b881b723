use crate::{column, with_memory};

#[test]
fn heat_logs_what_it_can_and_reports_hot_and_cold() {
    let sandbox = with_memory("");
    sandbox
        .write(".floppy/heat.log", "2020-01-01 deploys")
        .run(&["heat", "x/deploys.md", "two words"])
        .exits(1)
        .complains("two words");
    let report = sandbox.json(&["heat"]);
    assert_eq!(
        (&report["hot"][0]["reads"], &report["cold"][0]),
        (&2.into(), &"api/retries.md".into())
    );
    sandbox.write(".floppy/heat.log", "2020-01-01 a\n".repeat(5000)).ok(&["heat", "b"]);
    assert_eq!(sandbox.read(".floppy/heat.log").lines().count(), 4000);
}

#[test]
fn the_ratchet_moves_by_rule_and_keeps_comments() {
    let sandbox = with_memory("");
    sandbox.run(&["quota", "raise"]).exits(1).complains("over 96%");
    sandbox.ok(&["quota", "tighten"]).says("100,000 to 1,000");
    sandbox.write_tree(".agent-memory", &format!("=== deploys.md +\n{}", "x".repeat(700)));
    sandbox.ok(&["quota"]).says("███").says("nearly full");
    sandbox.ok(&["quota", "raise"]);
    sandbox.ok(&["quota", "tighten", "api"]);
    sandbox.ok(&["quota", "init"]).says("Nothing to change");
    assert_eq!(
        sandbox.read(".agent-memory/quota.lock"),
        "# Measured in June.\nchars_max=2000\nnote_chars_max=10000\npointers_max=200\nhalf_chars_max.api=1000\n"
    );
    let quota = sandbox.json(&["quota"]);
    assert_eq!(
        (&quota["chars_max"], &quota["halves"]["root"]["chars_max"]),
        (&2000.into(), &().into())
    );
}

#[test]
fn index_shows_the_tree_and_what_hangs_outside_it() {
    let sandbox = with_memory("=== old/INDEX.md\n=== lost.md +\n");
    assert_eq!(
        column(&sandbox.json(&["index"])["indexes"], "path"),
        ["MEMORY.md", "api/INDEX.md", "old/INDEX.md"]
    );
    sandbox
        .ok(&["index"])
        .says("  api/INDEX.md  pointers 1 of 200")
        .says("does not lead here")
        .says("No pointer to 1 note");
}
