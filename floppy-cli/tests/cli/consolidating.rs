//! `consolidate`, and what it tells `quota raise` and `heat`.

use crate::{MEMORY, with_memory};

pub(crate) fn with_twins() -> floppy_testing::Sandbox {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "cache-size", "-d", "The build cache needs forty gigabytes of disk"]);
    sandbox.ok(&[
        "add",
        "disk-for-cache",
        "-d",
        "Forty gigabytes of disk are needed for the build cache",
    ]);
    sandbox
}

pub(crate) fn with_triplets() -> floppy_testing::Sandbox {
    let sandbox = with_twins();
    let description = "For the build cache, forty gigabytes of disk are needed";
    sandbox.ok(&["add", "build-disk", "-d", description]);
    sandbox
}

#[test]
fn a_plan_is_answered_applied_and_undone() {
    let sandbox = with_twins();
    let before = sandbox.snapshot(MEMORY);
    sandbox
        .ok(&["consolidate", "--plan", "plan.toml"])
        .says("1. merge cache-size.md into disk-for-cache.md");
    sandbox
        .ok(&["consolidate", "--apply", "plan.toml"])
        .says("0 applied, 0 declined, 1 unanswered");
    let answered = sandbox
        .read("plan.toml")
        .replace("decision = \"\"", "decision = \"approve\"")
        .replace("body = '''", "body = '''One text.");
    sandbox
        .write("plan.toml", answered)
        .run(&["consolidate", "--plan", "plan.toml"])
        .exits(1)
        .complains("would be lost");
    sandbox.ok(&["consolidate", "--apply", "plan.toml"]).says("The corpus goes from");
    sandbox.ok(&["show", "cache-size"]).says("One text.");
    sandbox.ok(&["lint"]).says("no problems");
    sandbox.run(&["consolidate", "--apply", "plan.toml"]).exits(1).says("no longer there");
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.snapshot(MEMORY), before);
}

#[test]
fn a_raise_cites_the_last_pass() {
    let sandbox = with_twins();
    sandbox.write(
        ".agent-memory/quota.lock",
        "chars_max=100\nnote_chars_max=10000\npointers_max=40\n",
    );
    sandbox.ok(&["quota", "raise", "--dry-run"]).says("No consolidation pass is on record");
    sandbox.ok(&["consolidate", "api"]).says("Nothing to consolidate").says("recorded");
    sandbox.ok(&["consolidate", "api"]).never_says("recorded");
    sandbox.ok(&["quota", "raise", "--dry-run"]).says("over `api`, found nothing");
    let id = sandbox.json(&["consolidate"])["proposals"][0]["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["consolidate", "--decline", &id, "--reason", "Two audiences"]);
    sandbox.ok(&["consolidate"]).says("1 declined before");
    sandbox.run(&["consolidate", "--review"]).exits(2).complains("needs a terminal");
    sandbox.run(&["consolidate", "nowhere"]).exits(1).complains("no project note");
}

#[test]
fn heat_points_out_what_the_router_lacks_and_wastes() {
    let sandbox = with_memory("");
    sandbox.write(".floppy/heat.log", "2026-01-01 retries\n".repeat(4) + "2026-03-01 retries\n");
    let heat = sandbox.json(&["heat"]);
    assert_eq!(
        (heat["for_router"].to_string(), heat["unopened"].to_string()),
        (r#"["api/retries.md"]"#.into(), r#"["deploys.md"]"#.into())
    );
}

const RULE: &str = "Install packages with pnpm, never with yarn";

/// A note that `file` covers, and the id of the proposal to delete it.
fn with_covered_note(file: &str) -> (floppy_testing::Sandbox, String) {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "use-pnpm", "-d", RULE]);
    sandbox.write(file, format!("# Rules\n\n- {RULE}.\n"));
    let proposal = sandbox.json(&["consolidate"])["proposals"][0].clone();
    assert_eq!(proposal["replacement"], file);
    (sandbox, proposal["id"].as_str().unwrap().to_owned())
}

#[test]
fn a_note_that_a_rule_file_or_a_skill_covers_is_deleted_and_restored() {
    for file in ["CLAUDE.md", ".cursor/rules/js.mdc", ".claude/skills/deps/SKILL.md"] {
        let (sandbox, id) = with_covered_note(file);
        let before = sandbox.snapshot(MEMORY);
        sandbox.ok(&["consolidate"]).says(&format!("delete use-pnpm.md, covered by {file}"));
        sandbox.ok(&["consolidate", "--approve", &id]).says("1 applied");
        sandbox.run(&["show", "use-pnpm"]).exits(1);
        sandbox.ok(&["lint"]).says("no problems");
        sandbox.ok(&["undo"]);
        assert_eq!(sandbox.snapshot(MEMORY), before);
    }
}

#[test]
fn a_changed_rule_file_refuses_every_kind_of_approval() {
    let (sandbox, id) = with_covered_note("CLAUDE.md");
    sandbox.ok(&["consolidate", "--inbox"]);
    sandbox.ok(&["consolidate", "--plan", "plan.toml"]);
    let answered = sandbox.read("plan.toml").replace("decision = \"\"", "decision = \"approve\"");
    let rules = sandbox.read("CLAUDE.md");
    sandbox.write("plan.toml", answered).write("CLAUDE.md", format!("{rules}- Be brief.\n"));

    let stale = "`CLAUDE.md` has changed since";
    sandbox.run(&["consolidate", "--approve", &id]).exits(1).complains("no proposal has the id");
    sandbox.run(&["consolidate", "--apply", "plan.toml"]).exits(1).says(stale);
    sandbox.ok(&["inbox"]).says("[stale]");
    sandbox.run(&["inbox", "approve", &id]).exits(1).says(stale);
    sandbox.write("CLAUDE.md", rules).ok(&["inbox", "approve", &id]).says("1 approved");
}

#[test]
fn floppys_own_text_an_import_and_an_ignored_file_are_no_cover() {
    let (sandbox, _) = with_covered_note("CLAUDE.md");
    let own = "Before you work something out, try `floppy search WORDS`, and open a hit with `floppy show SLUG`";
    sandbox.ok(&["add", "search-first", "-d", own]);
    sandbox
        .write("AGENTS.md", format!("<!-- floppy:agents-section -->\n- {own}.\n"))
        .write("CLAUDE.md", "@.agent-memory/use-pnpm.md\n")
        .write("GEMINI.md", format!("<!-- floppy:setup -->\n{RULE}\n<!-- /floppy:setup -->\n"))
        .write(".claude/skills/floppy-wrap/SKILL.md", RULE)
        .write(".claude/rules/mine.md", RULE)
        .write(".claude/.gitignore", "mine.md\n");
    sandbox.ok(&["consolidate"]).says("Nothing to consolidate");
    sandbox.write("AGENTS.md", format!("{}\n{RULE}\n", sandbox.read("AGENTS.md")));
    sandbox.ok(&["consolidate"]).says("covered by AGENTS.md").says("1 proposal ");
}

#[cfg(unix)]
#[test]
fn a_rule_file_that_links_out_of_the_project_or_into_the_memory_is_no_cover() {
    let (sandbox, _) = with_covered_note("CLAUDE.md");
    sandbox.write("CLAUDE.md", "").write("../outside.md", RULE);
    for (link, target) in
        [("GEMINI.md", "../outside.md"), (".cursorrules", ".agent-memory/use-pnpm.md")]
    {
        std::os::unix::fs::symlink(target, sandbox.dir.join(link)).unwrap();
    }
    sandbox.ok(&["consolidate"]).says("Nothing to consolidate");
}

#[test]
fn a_cluster_waits_in_the_inbox_and_takes_a_text() {
    let sandbox = with_triplets();
    let before = sandbox.snapshot(MEMORY);
    sandbox.ok(&["consolidate", "--inbox"]).says("1. merge 2 notes into").says("1 proposal ");
    let id = sandbox.json(&["inbox"])["items"][0]["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["inbox", "edit", &id, "--body", "One text."]);
    sandbox.ok(&["inbox", "approve", &id]);
    for slug in ["cache-size", "disk-for-cache", "build-disk"] {
        sandbox.ok(&["show", slug]).says("One text.");
    }
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.snapshot(MEMORY), before);
}

#[test]
fn an_unknown_id_fails_and_applies_nothing() {
    let sandbox = with_twins();
    let id = sandbox.json(&["consolidate"])["proposals"][0]["id"].as_str().unwrap().to_owned();
    let before = sandbox.snapshot(MEMORY);
    for (unknown, why) in [("1", "eight hexadecimal digits"), ("00000000", "may have changed")] {
        sandbox
            .run(&["consolidate", "--approve", &id, "--decline", unknown])
            .exits(1)
            .complains(why);
    }
    assert_eq!(sandbox.snapshot(MEMORY), before);
}
