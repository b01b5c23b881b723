//! Drift and the ratchet in a change that is under review.

use floppy_testing::Sandbox;
use serde_json::json;

use super::{start_branch, switch};
use crate::hooks::fire;
use crate::{MEMORY, column, with_memory};

const CONFIG: &str = "[net]\nretries=3\nkeepalive=false\ntimeout=5\n";

fn with_cited_line() -> Sandbox {
    let sandbox = with_memory("");
    sandbox.write("net.cfg", CONFIG);
    let fact = "Keep-alive must stay off";
    sandbox.ok(&["add", "idle", "-d", fact, "--cite", "net.cfg:3", "--as-of", "2026-01-05"]);
    start_branch(sandbox.commit("Start"), "pr");
    sandbox
}

fn flipped() -> String {
    format!("# Network\n{}", CONFIG.replace("false", "true"))
}

#[test]
fn a_change_to_a_cited_line_is_annotated_where_it_is() {
    let sandbox = with_cited_line();
    sandbox.write("net.cfg", flipped()).git(&["add", "net.cfg"]);
    let annotation = "::warning file=net.cfg,line=4,col=1,title=drifted-note::this changes code that the note `idle` cites: Keep-alive must stay off";
    sandbox.ok(&["lint", "--staged", "--format", "github"]).says(annotation);
    sandbox.commit("Flip").ok(&["lint", "--since", "main", "--format", "github"]).says(annotation);
    sandbox.ok(&["lint", "--since", "main"]).never_says("had too");

    sandbox.write(".floppy/lint.toml", "[paths.\"idle.md\"]\ndrifted-note = \"error\"\n");
    sandbox.run(&["lint", "--since", "main"]).exits(1);
    sandbox.ok(&["lint", "--since", "HEAD"]).complains("1 finding that HEAD had too");
    sandbox.ok(&["verify", "idle", "--confirm"]);
    sandbox.ok(&["lint", "--since", "main"]).says("no problems");
}

#[test]
fn so_is_one_in_a_file_that_was_renamed_before_the_fork() {
    let sandbox = with_cited_line();
    sandbox.git(&["mv", "net.cfg", "network.cfg"]);
    sandbox.commit("Rename").git(&["branch", "base"]);
    sandbox.write("network.cfg", flipped()).commit("Flip");
    sandbox.ok(&["lint", "--since", "base"]).says("--> network.cfg:4:1");
}

#[test]
fn what_the_default_branch_did_after_the_fork_is_not_the_branchs() {
    let sandbox = with_cited_line();
    sandbox.write("other.txt", "Work\n").commit("Work");
    switch(&sandbox, "main");
    sandbox.write("net.cfg", flipped()).ok(&["quota", "tighten"]);
    switch(sandbox.commit("Flip and tighten"), "pr");
    sandbox.ok(&["lint", "--since", "main"]).says("no problems");
}

#[test]
fn the_ratchet_holds_for_a_branch_and_a_raise_by_the_rule_passes() {
    let sandbox = with_cited_line();
    let lock = format!("{MEMORY}/quota.lock");
    let original = sandbox.read(&lock);
    sandbox.write(&lock, original.replace("chars_max=100000", "chars_max=900000"));
    sandbox.run(&["lint", "--since", "main"]).exits(1).says("error[ratchet]");
    let found = sandbox.commit("Lift").json(&["lint", "--since", "main"]);
    assert_eq!((&found["diagnostics"][0]["line"], &found["earlier"]), (&json!(2), &json!(0)));
    sandbox.write(&lock, &original).ok(&["lint", "--since", "main"]);

    sandbox.ok(&["quota", "tighten"]);
    sandbox.commit("Tighten").git(&["branch", "base"]);
    sandbox.ok(&["add", "long", "-d", "Long", "--body", &"word ".repeat(600)]);
    sandbox.ok(&["quota", "raise"]);
    sandbox.commit("Raise").ok(&["rm", "long"]);
    sandbox.commit("Shrink").ok(&["lint", "--since", "base"]).never_says("ratchet");
}

#[test]
fn a_file_that_git_ignores_now_is_not_quoted() {
    let sandbox = with_cited_line();
    sandbox.git(&["rm", "--quiet", "--cached", "net.cfg"]);
    sandbox.write(".git/info/exclude", "net.cfg\n").write("net.cfg", "a\nb\nmy own words\n");
    sandbox.ok(&["lint", "--since", "main"]).says("drifted-note").never_says("my own words");
}

#[test]
fn the_hook_names_a_note_once_after_an_edit_to_its_lines() {
    let sandbox = with_cited_line();
    let after = |tool: &str| {
        let input = json!({"file_path": sandbox.dir.join("net.cfg")});
        fire(&sandbox, "claude", "PostToolUse", json!({"tool_name": tool, "tool_input": input}))
    };
    sandbox.write("net.cfg", format!("# Network\n{CONFIG}"));
    assert!(after("Read").contains("- On net.cfg:4-4: idle"));
    assert_eq!(after("Edit"), "");
    sandbox.write("net.cfg", flipped());
    let context = after("Edit");
    assert!(context.contains("May now be wrong") && context.contains("verify idle"), "{context}");
    assert_eq!(after("Edit"), "");

    sandbox.ok(&["verify", "idle", "--confirm"]);
    sandbox.write("net.cfg", CONFIG);
    assert!(after("Write").contains("May now be wrong"));
}

#[test]
fn a_renamed_file_is_no_drift_however_it_was_moved() {
    let sandbox = with_cited_line();
    let is_followed = |path: &str| {
        assert_eq!(column(&sandbox.json(&["lint"])["diagnostics"], "rule"), ["renamed-citation"]);
        sandbox.ok(&["show", "idle"]).says(&format!("Cites {path}.")).never_says("drifted");
        sandbox.ok(&["search", "keep-alive"]).never_says("drifted");
        sandbox.ok(&["verify"]).says("No drift");
    };
    std::fs::rename(sandbox.dir.join("net.cfg"), sandbox.dir.join("a.cfg")).unwrap();
    is_followed("a.cfg:3-3");
    sandbox.commit("Move").git(&["mv", "a.cfg", "b ü.cfg"]);
    is_followed("b ü.cfg:3-3");
    sandbox.write("b ü.cfg", format!("#\n{CONFIG}")).commit("Move again");
    is_followed("b ü.cfg:4-4");

    sandbox.ok(&["lint", "--fix"]).says("no problems");
    let note = sandbox.read(format!("{MEMORY}/idle.md"));
    assert!(note.contains("b ü.cfg:4-4@") && note.contains("as_of: 2026-01-05"), "{note}");
}

#[test]
fn the_lines_that_are_shown_are_the_ones_that_can_be_uncited() {
    let sandbox = with_cited_line();
    sandbox.ok(&["edit", "idle", "--cite", "net.cfg:1"]);
    sandbox.write("net.cfg", format!("# One\n# Two\n{}", CONFIG.replace("false", "true")));
    let cites = || sandbox.json(&["show", "idle"])["notes"][0]["cites"].clone();
    assert_eq!(cites(), json!(["net.cfg:5-5", "net.cfg:3-3"]));
    sandbox.ok(&["edit", "idle", "--uncite", "net.cfg:3"]);
    assert_eq!(cites(), json!(["net.cfg:5-5"]));
    sandbox.ok(&["edit", "idle", "--cite", "net.cfg:5"]);
    sandbox.ok(&["lint"]).says("no problems");
}

#[test]
fn verify_names_the_commits_that_changed_the_cited_lines() {
    let sandbox = with_cited_line();
    let subjects = || {
        let verified = sandbox.json(&["verify", "idle"]);
        column(&verified["notes"][0]["citations"][0]["commits"], "subject").join("; ")
    };
    let mut config = CONFIG.replace("timeout=5", "timeout=6");
    sandbox.write("net.cfg", &config).commit("Wait longer");
    config = format!("# Network\n{}", config.replace("false", "true"));
    sandbox.write("net.cfg", &config);
    assert_eq!(subjects(), "");
    sandbox.commit("The proxy is fixed, so keep alive");
    config += "proxy=none\n";
    sandbox.write("net.cfg", &config).commit("Name the proxy");
    sandbox.git(&["mv", "net.cfg", "network.cfg"]);
    sandbox.commit("Rename").write("network.cfg", config.replace("true", "60s")).commit("A minute");
    assert_eq!(subjects(), "A minute; The proxy is fixed, so keep alive");
    sandbox.ok(&["verify"]).says("changed, now at network.cfg:4-4").says(" A minute\n");

    sandbox.ok(&["verify", "idle", "--confirm"]);
    sandbox.git(&["rm", "--quiet", "network.cfg"]);
    sandbox.commit("Use the defaults");
    assert_eq!(subjects(), "Use the defaults");
}
