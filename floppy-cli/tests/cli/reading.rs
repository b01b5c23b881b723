use crate::{column, with_memory};

const SCOPES: &str = "
=== private/machines/laptop/NOW.md
Half-way through the rebase.
=== private/machines/laptop/gpu.md +
=== private/machines/tower/disk.md +
=== deploys.md +
[[gone]]
";

#[test]
fn the_brief_comes_in_order_and_leaves_other_machines_out() {
    let sandbox = with_memory(SCOPES);
    sandbox.commit("First commit");
    let brief = sandbox.json(&["start"]);
    assert_eq!(
        column(&brief["sections"], "name"),
        ["attention", "git", "personal-status", "project-status", "router", "halves"]
    );
    sandbox
        .ok(&["start"])
        .says("no note is named `gone`")
        .says("On main")
        .says("First commit")
        .says("gpu: About gpu")
        .says("left out: 1 note for other machines")
        .never_says("disk");
    sandbox.ok(&["show", "disk"]).says("not true here");
}

#[test]
fn a_budget_holds_in_bytes_and_says_what_was_cut() {
    for letter in ["x", "語"] {
        let sandbox = with_memory("");
        sandbox.write("docs/statuses/NOW.md", format!("{}\n", letter.repeat(59)).repeat(190));
        let brief = sandbox
            .ok(&["start", "--budget", "9000"])
            .says("the rest of project-status")
            .says("`floppy show MEMORY.md`");
        assert!((8000..=9000).contains(&brief.out.len()));
    }
}

#[test]
fn show_gives_fields_and_parts() {
    let sandbox = with_memory("");
    let note = &sandbox.json(&["show", "RETRIES"])["notes"][0];
    assert_eq!(
        [&note["path"], &note["evidence"], &note["as_of"]],
        ["api/retries.md", "read", "2026-06-15"]
    );
    assert_eq!(
        column(&sandbox.json(&["show", "retries", "--outline"])["notes"][0]["outline"], "title"),
        ["Limit", "Why"]
    );
    sandbox.ok(&["show", "retries#why"]).says("bans a fourth").never_says("Three tries");
    sandbox
        .ok(&["show", ".agent-memory/api/retries.md", "--lines", "12"])
        .says("Three tries")
        .never_says("## ");
    sandbox.ok(&["show", "api"]).says("- [Retries]");
    sandbox.run(&["show", "retrys"]).exits(1).complains("did you mean `retries`?");
    sandbox.run(&["show", "../docs/statuses/NOW.md"]).exits(1);
    sandbox.run(&["show", "retries", "--lines", "99"]).exits(1).complains("its last line is 16");
}

#[test]
fn showing_logs_heat_where_git_does_not_see_it() {
    let sandbox = with_memory("");
    sandbox.commit("Start").ok(&["show", "deploys", "--no-heat"]);
    assert!(!sandbox.has(".floppy/heat.log"));
    sandbox.ok(&["show", "deploys", "MEMORY.md"]);
    assert_eq!(&sandbox.read(".floppy/heat.log")[10..], " deploys\n");
    assert_eq!(sandbox.git(&["status", "--short"]), "");
}
