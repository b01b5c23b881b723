//! `hook`.

use floppy_testing::Sandbox;
use serde_json::{Value, json};

use crate::{MEMORY, auto_memory, repository, with_memory};

/// The context that a host gets for an event. The hook runs from elsewhere, as some hosts' do.
pub(crate) fn fire(sandbox: &Sandbox, host: &str, event: &str, mut fields: Value) -> String {
    (fields["hook_event_name"], fields["cwd"]) = (json!(event), json!(sandbox.dir));
    fields.as_object_mut().unwrap().entry("session_id").or_insert(json!("s1"));
    let run = sandbox
        .at(&sandbox.home)
        .with("FLOPPY_HOOK_SECONDS", "60")
        .pipe(&["hook", "--host", host], &fields.to_string())
        .exits(0);
    assert_eq!(run.err, "");
    let reply = if run.out.is_empty() { json!({"additional_context": ""}) } else { run.json() };
    reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .or(reply["additional_context"].as_str())
        .or(reply["additionalContext"].as_str())
        .unwrap()
        .to_owned()
}

fn prompt(sandbox: &Sandbox, text: &str) -> String {
    fire(sandbox, "claude", "UserPromptSubmit", json!({"prompt": text}))
}

fn start(sandbox: &Sandbox, source: &str) -> String {
    fire(sandbox, "claude", "SessionStart", json!({"source": source}))
}

fn tool(sandbox: &Sandbox, name: &str, input: Value) -> String {
    fire(
        sandbox,
        "claude",
        "PostToolUse",
        json!({"tool_name": name, "tool_use_id": input.to_string(), "tool_input": input}),
    )
}

#[test]
fn it_exits_0_whatever_it_is_given_and_is_silent_with_no_memory() {
    let sandbox = repository();
    for (arguments, input) in [
        (&["hook"][..], "{"),
        (&["hook", "--what"], ""),
        (&["-C", "nowhere", "hook"], "{}"),
        (&["hook", "--host", "x"], "[]"),
    ] {
        assert_eq!(sandbox.pipe(arguments, input).exits(0).out, "");
    }
    assert_eq!(start(&sandbox, "startup"), "");
    assert!(!sandbox.home.join(".local").exists());
    sandbox.run(&["show", "hook"]).exits(2);
}

#[test]
fn it_ends_though_its_input_never_does() {
    let mut child = with_memory("")
        .floppy(&["hook"])
        .current_dir("/")
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_brief_fits_in_any_script_and_says_what_was_cut() {
    for letter in ["a", "語"] {
        let sandbox = with_memory("");
        sandbox.write("docs/statuses/NOW.md", format!("{}\n", letter.repeat(59)).repeat(200));
        let brief = start(&sandbox, "startup");
        assert!(
            (8000..=9000).contains(&brief.len())
                && brief.starts_with("[floppy]")
                && brief.ends_with("`floppy quota`"),
            "{brief}"
        );
        assert!(brief.contains("the rest of project-status"));
    }
}

#[test]
fn the_router_is_left_to_a_host_that_loads_it() {
    let sandbox = repository();
    sandbox
        .write_tree(auto_memory(&sandbox), "=== MEMORY.md\n- [A](a.md) — the hook\n=== a.md +\n");
    assert!(!start(&sandbox, "startup").contains("the hook"));
    assert!(fire(&sandbox, "codex", "SessionStart", json!({})).contains("the hook"));
}

#[test]
fn a_hit_is_confident_and_shown_once_between_compactions() {
    let sandbox = with_memory("");
    assert_eq!(prompt(&sandbox, "Rename the gateway module and tidy its imports"), "");
    sandbox.ok(&["edit", "retries", "-d", "The gateway allows three tries"]);
    assert!(prompt(&sandbox, "Does the gateway ban a fourth try?").contains("\n- retries — "));
    assert_eq!(prompt(&sandbox, "Does the gateway ban a fourth try?"), "");
    assert!(start(&sandbox, "compact").contains("Ship the importer."));
    assert!(prompt(&sandbox, "Does the gateway ban a fourth try?").contains("retries"));
}

#[test]
fn a_host_that_does_not_start_again_gets_the_brief_with_the_next_event() {
    let sandbox = with_memory("");
    for (host, compact, next) in
        [("gemini", "PreCompress", "BeforeAgent"), ("cursor", "preCompact", "postToolUse")]
    {
        assert_eq!(fire(&sandbox, host, compact, json!({"trigger": "manual"})), "");
        assert!(fire(&sandbox, host, next, json!({})).contains("Ship the importer."), "{host}");
        assert_eq!(fire(&sandbox, host, next, json!({})), "");
    }
}

#[test]
fn gemini_gets_the_brief_again_only_after_a_compaction_that_happened() {
    let sandbox = with_memory("");
    let transcript = sandbox.home.join("chat.jsonl");
    let summary = json!({"content": [{"text": "Got it. Thanks for the additional context!"}]});
    let send = |event: &str| {
        let fields = json!({"transcript_path": transcript, "trigger": "auto", "source": "resume"});
        fire(&sandbox, "gemini", event, fields)
    };
    let record = |line: Value| {
        sandbox.write(&transcript, format!("{}{line}\n", sandbox.read(&transcript)));
        assert_eq!(send("PreCompress"), "");
    };
    sandbox.write(&transcript, format!("{summary}\n"));
    assert!(send("SessionStart").contains("Ship the importer."));
    record(json!({"content": format!("The host writes {summary}")}));
    assert_eq!(send("AfterTool"), "");
    record(summary);
    assert!(send("AfterTool").contains("Ship the importer."));
    assert_eq!(send("AfterTool"), "");
}

#[test]
fn copilot_gets_the_brief_again_once_its_compaction_has_ended() {
    let sandbox = with_memory("");
    let transcript = sandbox.home.join(".copilot/session-state/c-1/events.jsonl");
    let send = |event: &str| fire(&sandbox, "copilot", event, json!({"session_id": "c-1"}));
    let after = |kind: &str, success: bool| {
        let line = json!({"type": kind, "data": {"success": success}});
        sandbox.write(&transcript, format!("{}{line}\n", sandbox.read(&transcript)));
        send("PostToolUse")
    };
    assert!(send("SessionStart").contains("Ship the importer."));
    sandbox.write(&transcript, "");
    assert_eq!(after("session.compaction_start", true), "");
    assert_eq!(after("session.compaction_complete", false), "");
    assert!(after("session.compaction_complete", true).contains("Ship the importer."));
    assert_eq!(send("PostToolUse"), "");
}

#[test]
fn a_prompt_is_searched_for_without_the_hook_output_before_it() {
    let sandbox = with_memory("");
    sandbox.ok(&["edit", "retries", "-d", "The gateway allows three tries"]);
    let prompt =
        "<hook_context>[floppy] Deploys</hook_context>\n\nDoes the gateway ban a fourth try?";
    assert!(fire(&sandbox, "gemini", "BeforeAgent", json!({"prompt": prompt})).contains("retries"));
}

#[test]
fn it_answers_though_its_state_cannot_be_kept() {
    let sandbox = with_memory("");
    sandbox.ok(&["edit", "retries", "-d", "The gateway allows three tries"]);
    sandbox.write(sandbox.home.join("file"), "");
    let stateless =
        sandbox.with("XDG_STATE_HOME", sandbox.home.join("file/state").to_str().unwrap());
    assert!(start(&stateless, "startup").contains("Ship the importer."));
    assert!(prompt(&stateless, "Does the gateway ban a fourth try?").contains("retries"));
}

#[test]
fn an_event_that_floppy_has_no_use_for_gets_no_answer() {
    let sandbox = with_memory("");
    assert_eq!(fire(&sandbox, "claude", "Stop", json!({})), "");
}

#[test]
fn tools_log_heat_lint_a_written_note_and_surface_a_citation_once() {
    let sandbox = with_memory("");
    sandbox.write("src/db.rs", "port\n").ok(&[
        "add",
        "port",
        "-d",
        "Staging listens on 5433",
        "--cite",
        "src/db.rs",
    ]);
    for _ in 0..2 {
        tool(&sandbox, "Read", json!({"file_path": sandbox.dir.join(MEMORY).join("deploys.md")}));
    }
    tool(
        &sandbox,
        "Bash",
        json!({"command": "cd . && sed -n '1,80p' .agent-memory/api/retries.md | head"}),
    );
    assert_eq!(
        sandbox.read(".floppy/heat.log").lines().map(|line| &line[11..]).collect::<Vec<_>>(),
        ["deploys", "retries"]
    );

    sandbox.write(".agent-memory/bare.md", "No frontmatter.\n");
    assert!(
        tool(
            &sandbox,
            "apply_patch",
            json!({"command": "*** Begin Patch\n*** Add File: .agent-memory/bare.md\n"})
        )
        .contains("missing-frontmatter")
    );
    assert!(
        tool(&sandbox, "Read", json!({"file_path": "src/db.rs"}))
            .contains("Staging listens on 5433")
    );
    assert_eq!(tool(&sandbox, "Edit", json!({"file_path": "./src/db.rs"})), "");
}

#[test]
fn each_hook_has_an_off_switch() {
    let sandbox = with_memory("");
    assert_eq!(start(&sandbox.with("FLOPPY_HOOKS_OFF", "all"), "startup"), "");
    sandbox.ok(&["edit", "retries", "-d", "The gateway allows three tries"]);
    sandbox.write(".floppy/config", "hooks_off=prompt, tool\n");
    assert_eq!(prompt(&sandbox, "Does the gateway ban a fourth try?"), "");
    tool(&sandbox, "Read", json!({"file_path": ".agent-memory/deploys.md"}));
    assert!(!sandbox.has(".floppy/heat.log") && !start(&sandbox, "startup").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_hundred_hooks_and_a_closed_server_leave_no_process() {
    let sandbox = with_memory("");
    for number in 0..50 {
        fire(&sandbox, "claude", "SessionStart", json!({"session_id": number.to_string()}));
        prompt(&sandbox, "gateway");
    }
    sandbox.pipe(&["mcp"], "").exits(0);
    let folders = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| process.path().join("cwd").read_link().ok());
    assert_eq!(folders.filter(|cwd| cwd.starts_with(&sandbox.top)).count(), 0);
}

#[test]
fn a_prompt_with_half_an_emoji_is_answered() {
    let sandbox = with_memory("").with("FLOPPY_HOOK_SECONDS", "60");
    sandbox.ok(&["edit", "retries", "-d", "The gateway allows three tries"]);
    let event = r#"{"hook_event_name": "UserPromptSubmit", "prompt": "Does the gateway ban a fourth try? \ud83d"}"#;
    sandbox.pipe(&["hook"], event).says("retries");
}
