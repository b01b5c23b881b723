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
