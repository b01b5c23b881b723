//! Pinned notes, from `add` to every brief.

use serde_json::json;

use crate::hooks::fire;
use crate::{MEMORY, column, with_memory};

const LINE: &str = "- no-force — Never force a push";

fn with_pin() -> floppy_testing::Sandbox {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "no-force", "-d", "Never force a push", "--pin", "--half", "api"]);
    sandbox
}

#[test]
fn a_pin_outlasts_a_move_a_full_brief_and_a_compaction() {
    let sandbox = with_pin();
    sandbox.ok(&["mv", "no-force", "never-force"]).never_says("was pinned");
    sandbox.ok(&["mv", "never-force", "no-force"]);
    sandbox.write("docs/statuses/NOW.md", "A long line of status.\n".repeat(900));
    sandbox.ok(&["start", "--budget", "200"]).says(LINE);
    for source in ["startup", "compact"] {
        let brief = fire(&sandbox, "claude", "SessionStart", json!({"source": source}));
        assert!(brief.contains(LINE), "{brief}");
    }
    sandbox.ok(&["edit", "no-force", "--unpin"]);
    sandbox.ok(&["start"]).never_says("Pinned");
}

#[test]
fn a_subagent_gets_the_pins_and_no_more() {
    let sandbox = with_pin();
    let named = fire(&sandbox, "claude", "SubagentStart", json!({"agent_id": "a1"}));
    assert!(named.contains(LINE) && !named.contains("Ship the importer."), "{named}");
    assert_eq!(fire(&sandbox, "copilot", "", json!({"agentName": "task"})), named);
    assert_eq!(fire(&with_memory(""), "claude", "SubagentStart", json!({})), "");
}

#[test]
fn geminis_subagent_gets_them_once_in_its_prompt() {
    let sandbox = with_pin().with("FLOPPY_HOOK_SECONDS", "60");
    let send = |prompt: &str| {
        let input = json!({"agent_name": "generalist", "prompt": prompt});
        let event = json!({"hook_event_name": "BeforeTool", "tool_name": "invoke_agent", "tool_input": input});
        sandbox.pipe(&["hook", "--host", "gemini"], &event.to_string())
    };
    let answer = send("Count\tthem.").json();
    let prompt = answer["hookSpecificOutput"]["tool_input"]["prompt"].as_str().unwrap();
    assert!(prompt.starts_with("Count\tthem.\n\n[floppy]") && prompt.contains(LINE), "{prompt}");
    assert_eq!(answer["hookSpecificOutput"]["tool_input"]["agent_name"], "generalist");
    assert_eq!(send(prompt).out, "");
}

#[test]
fn pins_have_a_ceiling_and_personal_ones_count_apart() {
    let sandbox = with_pin();
    let lock = format!("{MEMORY}/quota.lock");
    sandbox.write(&lock, sandbox.read(&lock) + "pins_max=1\n");
    sandbox.run(&["edit", "deploys", "--pin"]).exits(1).complains("no-force");
    sandbox.ok(&["add", "terse", "-d", "Answer briefly", "--pin", "--scope", "private"]);
    sandbox.ok(&["start"]).says(LINE).says("- terse (private) — Answer briefly");
    assert_eq!(column(&sandbox.json(&["search", "--pinned"])["hits"], "slug").len(), 2);

    let deploys = format!("{MEMORY}/deploys.md");
    sandbox.write(&deploys, sandbox.read(&deploys).replacen("---\n", "---\npinned: yes\n", 1));
    sandbox.run(&["lint"]).says("pin-quota");
    sandbox.ok(&["start"]).says("- deploys — ").says(LINE);
}

#[test]
fn a_successor_takes_the_pin() {
    let sandbox = with_pin();
    sandbox.ok(&["add", "lease", "-d", "Force a push only with a lease"]);
    sandbox.ok(&["edit", "no-force", "--superseded-by", "lease"]).says("its line leaves the brief");
    assert_eq!(column(&sandbox.json(&["search", "--pinned"])["hits"], "slug"), ["lease"]);
}
