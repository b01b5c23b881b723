//! Notes that a hook shows for a file, a command or an error.

use floppy_testing::Sandbox;
use serde_json::{Value, json};

use crate::hooks::fire;
use crate::with_memory;

const ERROR: &str = "write tcp: use of closed network connection";

fn with_rules() -> Sandbox {
    let sandbox = with_memory("");
    sandbox.write("db/migrations/001.sql", "");
    sandbox.ok(&["add", "frozen", "-d", "Never edit a migration", "--on-path", "db/**/*.sql"]);
    let push =
        ["add", "lease", "-d", "Push with a lease", "--body", "Or a teammate's work is lost."];
    sandbox.ok(&[&push[..], &["--on-command", "git push"]].concat());
    sandbox.ok(&["add", "disk", "-d", "Prune the images", "--on-error", "no space left"]);
    let body = "Or a push ends in \"use of closed network connection\".";
    sandbox.ok(&["add", "keep-alive", "-d", "Keep-alives stay off", "--body", body]);
    sandbox
}

/// Each call is a session of its own, unless the fields name one.
fn after(sandbox: &Sandbox, host: &str, event: &str, command: &str, mut fields: Value) -> String {
    let session = json!(format!("{event} {command} {fields}"));
    fields.as_object_mut().unwrap().entry("session_id").or_insert(session);
    (fields["tool_name"], fields["tool_input"]) = (json!("Bash"), json!({"command": command}));
    fire(sandbox, host, event, fields)
}

fn ran(sandbox: &Sandbox, command: &str, stdout: &str) -> String {
    after(sandbox, "claude", "PostToolUse", command, json!({"tool_response": {"stdout": stdout}}))
}

#[test]
fn a_path_rule_comes_for_a_file_that_is_read_edited_or_created() {
    let sandbox = with_rules();
    for tool in ["Read", "Edit", "Write"] {
        let input = json!({"file_path": sandbox.dir.join("db/migrations/001.sql")});
        let fields = json!({"session_id": tool, "tool_name": tool, "tool_input": input});
        let context = fire(&sandbox, "claude", "PostToolUse", fields);
        assert!(context.contains("\n- On db/migrations/001.sql: frozen — Never edit"), "{context}");
    }
    assert!(
        ran(&sandbox.at(sandbox.dir.join("db")), "cat migrations/001.sql", "").contains("frozen")
    );
    assert_eq!(ran(&sandbox, "cat docs/statuses/NOW.md", ""), "");
}

#[test]
fn a_rule_comes_once_between_compactions() {
    let sandbox = with_rules();
    let push = |host| {
        after(&sandbox, host, "PostToolUse", "make && git push", json!({"session_id": "s1"}))
    };
    assert!(push("claude").contains("- On `git push`: lease — Push with a lease"));
    assert_eq!(push("claude"), "");
    fire(&sandbox, "claude", "SessionStart", json!({"source": "compact"}));
    assert!(push("claude").contains("teammate's work is lost"));

    // This host gets its brief with the next event, and must not lose that event's note for it.
    fire(&sandbox, "cursor", "preCompact", json!({}));
    let context = push("cursor");
    assert!(context.contains("Ship the importer.") && context.contains("- On `git push`"));
}

#[test]
fn an_error_rule_is_met_in_the_output_as_each_host_sends_it() {
    let sandbox = with_rules();
    let text = "cp: \u{1b}[31mNo space\u{1b}[0m  left on device";
    for (host, event, fields) in [
        ("claude", "PostToolUse", json!({"tool_response": {"stdout": "", "stderr": text}})),
        ("claude", "PostToolUseFailure", json!({"error": text})),
        ("codex", "PostToolUse", json!({"tool_response": text})),
        ("gemini", "AfterTool", json!({"tool_response": {"llmContent": text}})),
        ("copilot", "PostToolUse", json!({"tool_result": {"text_result_for_llm": text}})),
        (
            "cursor",
            "postToolUse",
            json!({"tool_output": json!({"exitCode": 0, "stdout": text}).to_string()}),
        ),
    ] {
        assert!(after(&sandbox, host, event, "make", fields).contains("disk — "), "{host}");
    }
}

#[test]
fn floppys_own_commands_meet_no_trigger() {
    let sandbox = with_rules();
    assert_eq!(ran(&sandbox, "floppy search 'git push'", "errors: [no space left]"), "");
    assert!(ran(&sandbox, "floppy check && git push", "").contains("lease"));
}

#[test]
fn a_failed_commands_error_brings_the_note_that_quotes_it() {
    let sandbox = with_rules();
    for (host, event, fields) in [
        ("claude", "PostToolUseFailure", json!({"error": format!("Exit code 1\n{ERROR}")})),
        ("codex", "PostToolUse", json!({"tool_response": ERROR})),
        (
            "gemini",
            "AfterTool",
            json!({"tool_response": {"llmContent": format!("{ERROR}\nExit Code: 1")}}),
        ),
    ] {
        let context = after(&sandbox, host, event, "make sync", fields);
        assert!(context.contains("- On this error: keep-alive — "), "{host}: {context}");
    }
    assert!(ran(&sandbox, "make sync 2>&1 | tail", ERROR).contains("keep-alive"));
    assert_eq!(ran(&sandbox, "make sync", ERROR), "");
    assert_eq!(ran(&sandbox, "grep -h tcp sync.log | tail", ERROR), "");
    let unrelated = json!({"error": "the network connection was closed"});
    assert_eq!(after(&sandbox, "claude", "PostToolUseFailure", "make", unrelated), "");
    let off = sandbox.with("FLOPPY_HOOKS_OFF", "error");
    assert_eq!(after(&off, "claude", "PostToolUseFailure", "make", json!({"error": ERROR})), "");
}

#[test]
fn rules_without_room_are_named_and_come_next_time() {
    let sandbox = with_memory("");
    for slug in "abcdefgh".chars().map(|letter| format!("rule-{letter}")) {
        sandbox.ok(&["add", &slug, "-d", &slug, "--on-command", "make"]);
    }
    assert!(ran(&sandbox, "make", "").ends_with("Notes that apply too (2): rule-g, rule-h."));
    assert_eq!(ran(&sandbox, "make", "").matches("- On `make`").count(), 2);
}

fn before_push(sandbox: &Sandbox, host: &str) -> String {
    let event = json!({"hook_event_name": "PreToolUse", "tool_input": {"command": "git push"}});
    let patient = sandbox.with("FLOPPY_HOOK_SECONDS", "60");
    patient.pipe(&["hook", "--host", host], &event.to_string()).exits(0).out
}

#[test]
fn a_command_is_held_once_for_a_person_who_asks() {
    let sandbox = with_rules();
    assert_eq!(before_push(&sandbox, "claude"), "");
    sandbox.write(
        sandbox.home.join(".config/floppy/config"),
        "Hold_Commands = \"on\" # since the outage\r\n",
    );
    for (host, decision) in [
        ("claude", "/hookSpecificOutput/permissionDecision"),
        ("copilot", "/permissionDecision"),
        ("gemini", "/decision"),
    ] {
        let answer = before_push(&sandbox, host);
        let parsed: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(parsed.pointer(decision).unwrap(), "deny");
        assert!(answer.contains("teammate's work is lost"));
        assert_eq!(before_push(&sandbox, host), "");
    }
    sandbox.write(sandbox.home.join("file"), "");
    let stateless = sandbox.with("XDG_STATE_HOME", sandbox.home.join("file/a").to_str().unwrap());
    assert_eq!(before_push(&stateless, "codex"), "");
}

#[test]
fn a_shell_command_reaches_a_file_by_a_wildcard_or_from_another_folder() {
    let sandbox = with_rules();
    let said = |command| after(&sandbox, "claude", "PostToolUse", command, json!({}));
    for command in ["cat db/migrations/*.sql", "head db/**/*", "cd db && cat migrations/001.sql"] {
        assert!(said(command).contains("Never edit a migration"), "{command}");
    }
    assert_eq!(said("cat db/*.sql"), "");
}

#[test]
fn a_repository_cannot_ask_for_that() {
    let sandbox = with_rules();
    sandbox.write(".floppy/config", "hold_commands=on\n");
    sandbox.write(".floppy/config.local", "hold_commands=on\n");
    assert!(before_push(&sandbox, "codex").contains("deny"));
    sandbox.git(&["add", "--force", ".floppy/config.local"]);
    assert_eq!(before_push(&sandbox, "claude"), "");
    sandbox.run(&["doctor"]).says("comes with the repository").says("is a personal setting");
}

#[test]
fn personal_settings_stay_out_of_git() {
    let sandbox = with_rules();
    sandbox.commit("Start").write(".floppy/config.local", "hold_commands=on\n");
    sandbox.ok(&["edit", "disk", "--append", "Old ones first."]);
    sandbox.ok(&["wrap", "-m", "Remember"]);
    assert_eq!(sandbox.git(&["ls-files", ".floppy"]), ".floppy/config");
    assert_eq!(sandbox.git(&["status", "--short"]), "");
    sandbox.write(".git/info/exclude", "");
    fire(&sandbox, "claude", "SessionStart", json!({}));
    assert_eq!(sandbox.git(&["status", "--short"]), "");
}

#[test]
fn a_trigger_that_cannot_work_is_refused_or_named() {
    let sandbox = with_rules();
    sandbox.run(&["edit", "frozen", "--on-path", "db/[a"]).exits(2).complains("not a glob");
    sandbox.ok(&["edit", "frozen", "--on-path", "*.psql"]).complains("matches no file yet");
    sandbox.run(&["verify"]).says("its glob `*.psql` matches no file").never_says("db/**");
    sandbox.ok(&["edit", "frozen", "--drop-trigger", "*.psql"]);
    sandbox.ok(&["verify"]).never_says("frozen");
}
