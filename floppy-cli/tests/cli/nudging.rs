//! What the hooks say of things that are worth saving: the nudge, the hand-back and the best line.

use floppy_testing::{Sandbox, token};
use serde_json::{Value, json};

use crate::capturing::{TRAP, claude, lines};
use crate::hooks::fire;
use crate::with_memory;

const NUDGE: &str = "corrected you";
const WISH: &str = "From now on we never deploy after four, because nobody is on call then.";

fn prompt(sandbox: &Sandbox, text: &str) -> String {
    fire(sandbox, "claude", "UserPromptSubmit", json!({"prompt": text}))
}

fn start(sandbox: &Sandbox, fields: Value) -> String {
    fire(sandbox, "claude", "SessionStart", fields)
}

#[test]
fn a_correction_gets_one_line_and_quiet_turns_get_none() {
    let sandbox = with_memory("");
    assert!((0..8).all(|_| prompt(&sandbox, "Go on").is_empty()));
    let nudged = prompt(&sandbox, "No, the gateway bans the sixth try.");
    assert!(nudged.contains(NUDGE) && nudged.contains("the note retries covers it"), "{nudged}");
    assert_eq!(prompt(&sandbox, "And don't use the blue theme."), "");
    prompt(&sandbox, "Go on");
    assert!(!prompt(&sandbox, "No, the gateway bans the sixth try.").contains(NUDGE));
    let nudged = prompt(&sandbox, "I prefer small commits.");
    assert!(nudged.contains(NUDGE) && !nudged.contains("the note"), "{nudged}");
}

#[test]
fn no_nudge_comes_for_the_hosts_words_or_where_it_is_switched_off() {
    let sandbox = with_memory("");
    let notice = "<task-notification>Done</task-notification>\nNever read this file twice.";
    assert_eq!(prompt(&sandbox, notice), "");
    assert_eq!(prompt(&sandbox.with("FLOPPY_HOOKS_OFF", "reminder"), "I prefer tabs here."), "");
    sandbox.write(".floppy/config.local", "writes=off\n");
    assert_eq!(prompt(&sandbox, "I prefer tabs here."), "");
}

#[test]
fn a_command_that_kept_failing_and_now_works_gets_one_line() {
    let sandbox = with_memory("");
    sandbox.ok(&["add", "bundling", "-d", "npm build needs the legacy OpenSSL provider"]);
    let run = |command: &str, works: bool| {
        let event = if works { "PostToolUse" } else { "PostToolUseFailure" };
        fire(
            &sandbox,
            "claude",
            event,
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
    };
    let tries = |command: &str, failures: usize, last: &str| {
        assert!((0..failures).all(|_| run(command, false).is_empty()));
        run(last, true)
    };
    assert_eq!(tries("npm build", 1, "npm build"), "");
    assert_eq!(tries("grep a b", 3, "grep a b"), "");
    assert_eq!(tries("npm build", 2, "npm install"), "");
    assert_eq!(run("npm build | tail", true), "");
    let nudged = run("NODE_OPTIONS=--legacy npm build", true);
    assert!(
        nudged.contains("`npm build` works after 2 failures") && nudged.contains("bundling"),
        "{nudged}"
    );
    assert_eq!(tries("npm build", 2, "npm build"), "");
}

#[test]
fn a_compaction_hands_back_each_unsaved_moment_once_within_the_budget() {
    let status: String =
        (0..400).map(|number| format!("- Step {number} is still open.\n")).collect();
    let sandbox = with_memory("");
    sandbox.write("docs/statuses/NOW.md", format!("# Now\n\n## Next\n\n{status}"));
    let path = sandbox.top.join("t.jsonl");
    let compact = || start(&sandbox, json!({"source": "compact", "transcript_path": path}));
    let login = format!("Always log in with {} instead of the password.", token());
    let mut turns = vec![claude("assistant", json!(TRAP)), claude("user", json!(login))];
    sandbox.write(&path, lines(&turns));
    let brief = compact();
    assert!(brief.contains(&format!("claude:abc-1:1 assistant: “{TRAP}”")), "{brief}");
    assert!(brief.contains("instead of the password") && !brief.contains(&token()));
    assert!(brief.contains("Step 1 is still open") && brief.len() <= 9000);

    let saved = "We decided to keep the queue in Postgres rather than in Redis.";
    turns.extend([claude("user", json!(WISH)), claude("user", json!(saved))]);
    sandbox.write(&path, lines(&turns)).ok(&[
        "add",
        "queue",
        "-d",
        "Queue",
        "--source",
        "claude:abc-1:4",
    ]);
    let brief = compact();
    assert!(brief.contains(WISH) && !brief.contains(TRAP) && !brief.contains(saved), "{brief}");
}

#[test]
fn a_new_session_hears_the_best_line_of_those_before_it() {
    let sandbox = with_memory("");
    let path = sandbox.top.join("t.jsonl");
    // Only the end of a long transcript is parsed, and its lines must still be counted.
    let output = claude("user", json!([{"type": "tool_result", "content": "x".repeat(1 << 20)}]));
    let mut turns = vec![output; 4];
    turns.extend([
        claude("assistant", json!("The tests have all been run again.")),
        claude("user", json!(WISH)),
    ]);
    let own = start(sandbox.write(&path, lines(&turns)), json!({"transcript_path": path}));
    assert!(!own.contains("unreviewed") && !own.contains(WISH));

    let brief = start(&sandbox, json!({"session_id": "s2"}));
    assert!(brief.contains("1 unreviewed transcript") && brief.contains(WISH), "{brief}");
    assert!(brief.contains("claude:abc-1:6 user") && !brief.contains("assistant:"));
    sandbox.ok(&["add", "deploy-hours", "-d", WISH]);
    assert!(!start(&sandbox, json!({"session_id": "s3"})).contains("claude:abc-1:6"));
}
