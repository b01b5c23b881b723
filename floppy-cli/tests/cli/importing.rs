//! `import` and `report`.

use crate::{MEMORY, auto_memory, repository, with_memory, wrap};

const OWN: &str = "=== MEMORY.md\n- [Port](port.md) — staging\n=== port.md\nStaging listens on 5433.\n=== me.md\n---\ntype: user\n---\nTabs.\n";

#[test]
fn the_auto_memory_comes_in_as_one_operation_and_is_never_written() {
    let sandbox = repository();
    let source = sandbox.write_tree(auto_memory(&sandbox), OWN).snapshot(auto_memory(&sandbox));
    sandbox.run(&["import"]).exits(2).complains("floppy init");
    sandbox.ok(&["init"]);
    let before = sandbox.snapshot(".");
    sandbox.ok(&["import", "--dry-run"]).says("+Staging listens on 5433.");
    sandbox
        .ok(&["import"])
        .says("1 of type user went to the private scope. The other 1 will be committed");
    sandbox.ok(&["undo"]);
    assert_eq!((sandbox.snapshot("."), sandbox.snapshot(auto_memory(&sandbox))), (before, source));
    sandbox.ok(&["import"]);
    wrap(&sandbox).exits(0).never_says("me.md");
    for (source, code) in [(MEMORY, 2), ("nowhere", 1), (".floppy", 1), (".gitignore", 2)] {
        sandbox.run(&["import", source]).exits(code);
    }
}

#[cfg(unix)]
#[test]
fn link_keeps_the_hosts_folder_and_leaves_no_newer_note_behind() {
    let sandbox = with_memory("");
    let own = auto_memory(&sandbox);
    sandbox.write_tree(&own, OWN).ok(&["import"]);
    sandbox
        .write(own.join("port.md"), "Now 6543.\n")
        .run(&["import", "--link"])
        .exits(1)
        .complains("--update");
    let source = sandbox.snapshot(&own);
    sandbox.ok(&["import", "--link", "--update"]);
    assert_eq!(sandbox.snapshot(own.with_extension("before-floppy-1")), source);
    assert!(
        own.is_symlink()
            && sandbox.read(own.join("port.md")).contains("6543")
            && sandbox.has(own.join("deploys.md"))
    );
    sandbox.ok(&["import", "--link"]);
}

#[test]
fn loose_facts_wait_for_a_review() {
    let sandbox = with_memory("");
    let before = sandbox
        .write(
            "mem0.json",
            r#"[{"id":"1","memory":"Billing runs on Postgres"},{"id":"2","memory":"Said hello"}]"#,
        )
        .snapshot(MEMORY);
    sandbox.ok(&["import", "mem0.json", "--plan", "review.toml"]).says("2 loose facts");
    assert_eq!(sandbox.snapshot(MEMORY), before);
    sandbox.write(
        "review.toml",
        sandbox
            .read("review.toml")
            .replacen("decision = \"\"", "decision = \"approve\"", 1)
            .replace("on Postgres", "on Postgres 16"),
    );
    sandbox
        .run(&["import", "mem0.json", "--plan", "review.toml"])
        .exits(1)
        .complains("would be lost");
    sandbox.ok(&["import", "--apply", "review.toml"]).says("1 note imported");
    sandbox
        .ok(&["import", "mem0.json", "--all"])
        .says("1 note imported, 0 updated, 1 already here");
    sandbox.ok(&["search", "billing"]).says("Postgres 16");
}

#[test]
fn the_report_holds_no_secret_no_markup_and_no_private_note_unless_asked() {
    let sandbox = with_memory(&format!(
        "=== private/salary.md\nConfidential. [[nowhere]]\n=== x.md +\n</script><b>{} [[salery]]\n",
        floppy_testing::token()
    ));
    sandbox.ok(&["report", "-o", "page.html"]).says("leaves out 1 private note");
    let page = sandbox.read("page.html");
    assert!(page.contains("gateway bans") && page.matches("</script>").count() == 2);
    assert!(
        ["salary", "Confidential", "nowhere", "<b>", &floppy_testing::token()]
            .iter()
            .all(|text| !page.contains(text))
    );
    sandbox
        .ok(&["report", "-o", "new/page.html", "--dir", MEMORY])
        .says("leaves out 1 private note");
    sandbox.ok(&["report", "-o", "page.html", "--private"]).says("do not share");
    assert!(sandbox.read("page.html").contains("Confidential"));
    sandbox
        .run(&["report", "-o", ".agent-memory/deploys.md"])
        .exits(1)
        .complains("not an HTML page");
}
