use crate::{column, repository, with_memory};

#[test]
fn a_finding_has_its_source_line_and_a_next_step() {
    with_memory("").ok(&["lint"]).says("Checked 2 notes: no problems.");
    let sandbox = with_memory("=== deploys.md +\nSee [[retrys]].\n");
    assert_eq!(
        sandbox.run(&["lint"]).exits(1).out,
        "\
error[broken-link]: no note is named `retrys`
  --> .agent-memory/deploys.md:10:5
   |
10 | See [[retrys]].
   |     ^^^^^^^^^^
   |
   = help: did you mean `[[retries]]`?

Checked 2 notes: 1 error.
"
    );
    sandbox
        .at("docs")
        .run(&["lint", "--format", "github"])
        .exits(1)
        .says("::error file=.agent-memory/deploys.md,line=10,");
    assert_eq!(
        sandbox.run(&["lint", "--format", "sarif"]).json()["runs"][0]["results"][0]["ruleId"],
        "broken-link"
    );
    sandbox.run(&["lint", "--color", "always"]).says("\x1b[");
}

#[test]
#[cfg(unix)]
fn sarif_names_the_real_file_from_the_top_of_the_repository() {
    let sandbox = with_memory("");
    sandbox.write("docs/my notes/a.md", "[[gone]]\n");
    std::os::unix::fs::symlink("my notes", sandbox.dir.join("docs/link")).unwrap();
    let log = sandbox.at("docs").run(&["lint", "--dir", "link", "--format", "sarif"]).json();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "docs/my%20notes/a.md");
}

#[test]
fn index_and_lint_agree_on_where_the_host_cuts_and_a_split_mends_it() {
    let sandbox = with_memory("");
    let mut router = String::new();
    for number in 0..150 {
        sandbox.write(format!("v/n{number:03}.md"), format!("Fact {number}.\n"));
        router += &format!("- [N](n{number:03}.md) {}\n", "😀".repeat(92));
    }
    sandbox.write("v/MEMORY.md", router);
    let index = &sandbox.json(&["index", "--dir", "v"])["indexes"][0];
    assert_eq!((&index["units"], &index["cut_line"]), (&29_999.into(), &126.into()));
    sandbox.run(&["lint", "--dir", "v"]).exits(1).says("MEMORY.md:126").says("UTF-16 units");
    sandbox.ok(&["index", "split", "--dir", "v"]);
    sandbox.ok(&["lint", "--dir", "v"]).never_says("index-truncated");
}

#[test]
fn json_says_which_root_a_path_is_from() {
    let sandbox = with_memory("=== lost.md +\n");
    sandbox.write("docs/statuses/NOW.md", "x".repeat(12_000));
    let found = &sandbox.json(&["lint"])["diagnostics"];
    assert_eq!(column(found, "path"), ["lost.md", "docs/statuses/NOW.md"]);
    assert_eq!(column(found, "root"), ["memory", "project"]);
    assert!(found[0].get("line").unwrap().is_null());
}

#[test]
fn levels_come_from_the_project() {
    let sandbox = with_memory("=== lost.md +\n");
    sandbox
        .write(".floppy/lint.toml", "[rules]\norphan-note = \"warning\"\n")
        .ok(&["lint"])
        .says("1 warning");
    sandbox
        .write(".floppy/lint.toml", "[rules]\norphan = \"off\"\n")
        .run(&["lint"])
        .exits(2)
        .complains("lint.toml:2");
    sandbox.ok(&["start"]).complains("the default levels apply");
}

#[test]
fn misuse_and_no_memory_exit_2_with_a_hint() {
    let sandbox = repository();
    sandbox.run(&["lint"]).exits(2).complains("floppy init");
    assert_eq!(sandbox.json(&["lint"])["error"]["kind"], "no-memory");
    assert_eq!(sandbox.json(&["lint", "--loud"])["error"]["kind"], "usage");
    sandbox.run(&["lint", "--dir", "nowhere"]).exits(2).complains("nowhere is not a folder");
    sandbox.write(".agent-memory/a.md", "").run(&["lint"]).exits(2).complains("has no MEMORY.md");
    sandbox
        .write(".floppy/config", "memory_private_dir=../x")
        .run(&["lint"])
        .exits(2)
        .complains("memory_private_dir");
}

#[test]
fn explain_and_completions_need_no_memory() {
    let sandbox = repository();
    sandbox.ok(&["explain", "broken-link"]).says("### How to fix");
    sandbox.run(&["explain", "brokn-link"]).exits(2).complains("did you mean `broken-link`?");
    sandbox.ok(&["completions", "bash"]).says("_floppy()");
    sandbox.ok(&["--help"]).says("Plumbing:");
}
