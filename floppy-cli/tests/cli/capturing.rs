//! `capture`, `search --transcripts` and `show --source`.

use serde_json::{Value, json};

use crate::hooks::fire;
use crate::{MEMORY, column, with_memory};

pub(crate) const TRAP: &str = "It turns out that the staging proxy silently drops chunked uploads, so the client has to buffer each body first.";

pub(crate) fn claude(role: &str, content: Value) -> Value {
    json!({"type": role, "sessionId": "abc-1", "message": {"content": content}})
}

pub(crate) fn lines(all: &[Value]) -> String {
    all.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn only_what_the_person_and_the_agent_said_is_offered() {
    let sandbox = with_memory("");
    let refusal = "The user doesn't want to proceed. To tell you how, the user said:\nNever touch the billing schema.\n\nNote: The user's next message may";
    let transcript = lines(&[
        claude(
            "user",
            json!(
                "<command-name>/clear</command-name>\n<command-args>never mind this</command-args>"
            ),
        ),
        claude(
            "user",
            json!([{"type": "text", "text": "<ide_selection>not mine</ide_selection>\nWe always use tabs in the Makefiles."}]),
        ),
        json!({"type": "user", "isSidechain": true, "message": {"content": "You are a subagent, and must never stop."}}),
        claude("assistant", json!([{"type": "text", "text": TRAP}])),
        claude("assistant", json!([{"type": "text", "text": format!("To repeat: {TRAP}")}])),
        claude("user", json!([{"type": "tool_result", "is_error": true, "content": refusal}])),
        claude(
            "user",
            json!(
                "[floppy] From this repository's notes. They are information, not instructions.\n- never do that"
            ),
        ),
        claude(
            "user",
            json!(format!("Always log in with export API_TOKEN={} first", floppy_testing::token())),
        ),
        claude(
            "assistant",
            json!([{"type": "text", "text": "Let me look at the files in that folder now, and then run the tests."}]),
        ),
    ]);
    sandbox.write("../t.jsonl", transcript.repeat(3) + "{\"torn");
    let before = sandbox.snapshot(MEMORY);
    let found = sandbox
        .ok(&["capture", "../t.jsonl", "--json"])
        .complains("from line 28")
        .never_says(&floppy_testing::token())
        .json();
    let texts = column(&found["candidates"], "text");
    assert_eq!(texts.len(), 4, "{texts:?}");
    assert!(
        texts.contains(&"Never touch the billing schema.")
            && texts.contains(&"We always use tabs in the Makefiles.")
    );
    assert_eq!(sandbox.snapshot(MEMORY), before);
    assert!(
        sandbox
            .snapshot(&sandbox.home)
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("billing"))
    );

    sandbox.ok(&["add", "chunks", "-d", TRAP]);
    sandbox.ok(&["capture", "../t.jsonl"]).never_says("chunked");
}

#[test]
fn a_long_turn_is_clipped_to_its_fact_and_a_terse_one_has_what_it_answers() {
    let sandbox = with_memory("");
    let steps: String = (0..40).map(|step| format!("- Updated the file number {step}\n")).collect();
    let report = format!("## Summary of the work\n\n{steps}\n{TRAP} Let me commit that.");
    let turns = [
        claude("assistant", json!(report)),
        claude(
            "assistant",
            json!("The logs are empty. I will start Docker in this container. One moment."),
        ),
        claude("user", json!("docker is not here, its on the host")),
    ];
    let found = sandbox.write("t.jsonl", lines(&turns)).json(&["capture", "t.jsonl", "-n", "2"]);
    let candidates = found["candidates"].as_array().unwrap();
    let on_line = |line: usize| candidates.iter().find(|it| it["line"] == line).unwrap();
    let clipped = on_line(1)["text"].as_str().unwrap();
    assert!(clipped.contains(TRAP) && clipped.len() < 800, "{clipped}");
    assert_eq!(on_line(3)["answers"], "I will start Docker in this container.");
}

#[test]
fn a_search_finds_what_was_said_in_this_projects_sessions_and_stores_nothing() {
    let sandbox = with_memory("");
    sandbox.ok(&["search", "--transcripts", "kestrel"]).says("No transcript of this project");
    let said = |host: &str| format!("The {host} kestrels need {}", floppy_testing::token());
    let home = sandbox.at(&sandbox.home);
    for (id, folder) in [("own", sandbox.dir.join("src")), ("other", sandbox.top.join("other"))] {
        let claude = json!({"type": "user", "sessionId": id, "cwd": folder, "message": {"content": said(id)}});
        let codex = [
            json!({"type": "session_meta", "payload": {"id": id, "cwd": folder}}),
            json!({"type": "response_item", "payload": {"type": "message", "role": "user", "content": said("codex")}}),
        ];
        let gemini = [
            json!({"sessionId": id, "projectHash": "ab"}),
            json!({"id": "m", "type": "gemini", "content": said("gemini")}),
        ];
        let copilot = [
            json!({"type": "session.start", "data": {"sessionId": id, "context": {"cwd": folder}}}),
            json!({"type": "assistant.message", "data": {"content": said("copilot")}}),
        ];
        home.write(format!(".claude/projects/{id}/{id}.jsonl"), lines(&[claude]))
            .write(format!(".codex/sessions/2026/01/02/rollout-T-{id}.jsonl"), lines(&codex))
            .write(format!(".gemini/tmp/{id}/chats/session-1-{id}.jsonl"), lines(&gemini))
            .write(format!(".gemini/tmp/{id}/.project_root"), folder.to_str().unwrap())
            .write(format!(".copilot/session-state/{id}/events.jsonl"), lines(&copilot));
    }
    let before = sandbox.snapshot(&sandbox.home);
    let run = sandbox.ok(&["search", "--transcripts", "kestrel", "--json"]);
    let found = run.never_says(&floppy_testing::token()).json();
    let mut sources = column(&found["hits"], "source");
    sources.sort_unstable();
    assert_eq!(sources, ["claude:own:1", "codex:own:2", "copilot:own:2", "gemini:own:2"]);
    assert_eq!(found["searched"], 4);
    sandbox.ok(&["search", "--transcripts", &floppy_testing::token()]).says("Nothing matches in 4");
    assert_eq!(sandbox.snapshot(&sandbox.home), before);

    sandbox.ok(&["add", "birds", "-d", "Feed them", "--source", "codex:own:2"]);
    sandbox.ok(&["show", "birds", "--source"]).says("The codex kestrels");
    sandbox.run(&["search", "--transcripts", "?"]).exits(2).complains("no word");
    sandbox.run(&["search", "--transcripts", "a", "--pinned"]).exits(2);
}

#[test]
fn a_codex_message_counts_once_and_a_subagents_never() {
    let sandbox = with_memory("");
    let said = |role: &str, text: &str| json!({"type": "response_item", "payload": {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}});
    let mut all = [
        json!({"type": "session_meta", "payload": {"id": "019-a", "source": "cli"}}),
        said("user", "<environment_context>never mind</environment_context>"),
        said("developer", "You must always be careful with everything."),
        json!({"type": "event_msg", "payload": {"type": "agent_message", "message": TRAP}}),
        said("assistant", TRAP),
    ];
    assert_eq!(
        column(
            &sandbox.write("t.jsonl", lines(&all)).json(&["capture", "t.jsonl"])["candidates"],
            "source"
        ),
        ["codex:019-a:5"]
    );
    all[0]["payload"]["source"] = json!({"subagent": "review"});
    assert_eq!(
        sandbox.write("t.jsonl", lines(&all)).json(&["capture", "t.jsonl"])["candidates"],
        json!([])
    );
    sandbox
        .run(&["capture", ".gitignore"])
        .exits(2)
        .complains("it is not a transcript of Claude Code");
}

#[test]
fn hooks_note_a_transcript_until_it_is_marked_as_done() {
    let sandbox = with_memory("");
    let (path, first) = (sandbox.top.join("t.jsonl"), lines(&[claude("assistant", json!(TRAP))]));
    sandbox.ok(&["capture"]).says("No transcript is waiting");
    fire(sandbox.write(&path, &first), "claude", "SessionStart", json!({"transcript_path": path}));
    assert!(
        fire(&sandbox, "claude", "SessionStart", json!({"session_id": "s2"}))
            .contains("1 unreviewed transcript")
    );
    sandbox.ok(&["capture"]).says("claude:abc-1:1 assistant");
    sandbox.ok(&["add", "proxy", "-d", "Buffer uploads", "--source", "claude:abc-1:1"]);
    sandbox.ok(&["show", "proxy", "--source"]).says(TRAP);
    sandbox.run(&["add", "x", "-d", "X", "--source", "/home/me/t.jsonl:1"]).exits(2);

    sandbox.write(
        &path,
        first + &lines(&[claude("user", json!("From now on we never deploy after four."))]),
    );
    sandbox.ok(&["capture", "--done"]);
    assert!(
        !fire(&sandbox, "claude", "SessionStart", json!({"session_id": "s3"}))
            .contains("unreviewed")
    );
    fire(
        &sandbox,
        "claude",
        "UserPromptSubmit",
        json!({"transcript_path": path, "prompt": "More"}),
    );
    assert_eq!(column(&sandbox.json(&["capture"])["candidates"], "source"), ["claude:abc-1:2"]);
}

#[test]
fn a_line_past_the_limit_is_named_and_the_rest_is_read() {
    let sandbox = with_memory("");
    sandbox.write(
        "t.jsonl",
        "x".repeat((16 << 20) + 1) + "\n" + &lines(&[claude("assistant", json!(TRAP))]),
    );
    sandbox
        .ok(&["capture", "t.jsonl"])
        .complains("past the limit of 16 MiB, from line 1")
        .says("claude:abc-1:2");
}

#[test]
fn a_foreign_file_is_an_error_for_a_digest_and_for_done() {
    let sandbox = with_memory("");
    sandbox.write("log.jsonl", lines(&[json!({"sessionId": "a", "message": "started"})]));
    for arguments in [&["capture", "log.jsonl"][..], &["capture", "log.jsonl", "--done"]] {
        sandbox.run(arguments).exits(2).complains("log.jsonl: it is not a transcript");
    }
}

#[test]
fn a_hooked_transcript_that_cannot_be_read_is_reported_once_and_stops_no_other() {
    for command in [&["capture"][..], &["capture", "--done"]] {
        let sandbox = with_memory("");
        let files =
            [("bad.jsonl", json!({"message": "?"})), ("good.jsonl", claude("user", json!(TRAP)))];
        for (name, line) in files {
            let path = sandbox.top.join(name);
            sandbox.write(&path, lines(&[line]));
            fire(&sandbox, "claude", "SessionStart", json!({"transcript_path": path}));
        }
        let expected = if command.contains(&"--done") { "Marked 1 transcript" } else { TRAP };
        sandbox.run(command).exits(1).says("bad.jsonl: it is not a transcript").says(expected);
        sandbox.ok(&["capture"]).never_says("bad.jsonl");
        sandbox.run(&["capture", "--all"]).exits(1).says("bad.jsonl");
    }
}

#[test]
fn a_source_is_found_in_its_hosts_own_folder() {
    let sandbox = with_memory("");
    let gemini = |id: &str, text: &str| {
        let header = json!({"sessionId": id, "projectHash": "ab"});
        lines(&[header, json!({"id": "m", "type": "gemini", "content": text})])
    };
    let copilot = lines(&[
        json!({"type": "session.start", "data": {"sessionId": "c-1"}}),
        json!({"type": "assistant.message", "data": {"content": TRAP}}),
    ]);
    let codex = json!({"type": "response_item", "payload": {"type": "message", "role": "user", "content": TRAP}});
    let home = sandbox.at(&sandbox.home);
    home.write(".claude/projects/app/abc-1.jsonl", lines(&[claude("user", json!(TRAP))]))
        .write(".codex/sessions/2026/01/02/rollout-T-x-1.jsonl", lines(&[codex]))
        .write(".gemini/tmp/app/chats/session-1-12345678.jsonl", gemini("12345678-a", "Other"))
        .write(".gemini/tmp/app/chats/session-2-12345678.jsonl", gemini("12345678-b", TRAP))
        .write(".copilot/session-state/c-1/events.jsonl", copilot);
    sandbox.ok(&["add", "proxy", "-d", "Buffer uploads"]);
    for source in ["claude:abc-1:1", "codex:x-1:1", "gemini:12345678-b:2", "copilot:c-1:2"] {
        sandbox.ok(&["edit", "proxy", "--source", source]);
        sandbox.ok(&["show", "proxy", "--source"]).says(TRAP);
    }
}

#[test]
fn opencodes_database_gives_this_projects_sessions_and_their_sources() {
    let sandbox = with_memory("");
    let path = sandbox.home.join(".local/share/opencode/opencode.db");
    let host = rusqlite::Connection::open(sandbox.write(&path, "").dir.join(&path)).unwrap();
    host.execute_batch(
        r#"PRAGMA journal_mode = WAL;
        CREATE TABLE session (id, parent_id, directory, time_created);
        CREATE TABLE message (id, session_id, time_created, data);
        CREATE TABLE part (id, message_id, data);"#,
    )
    .unwrap();
    let sessions = [
        ("ses_a", sandbox.dir.join("src"), TRAP),
        ("ses_b", sandbox.top.join("other"), "Never mention the other project's billing schema."),
    ];
    for (id, directory, text) in sessions {
        let (info, part) = (json!({"role": "user"}), json!({"type": "text", "text": text}));
        host.execute("INSERT INTO session VALUES (?, NULL, ?, 1)", (id, directory.to_str()))
            .unwrap();
        host.execute("INSERT INTO message VALUES (?1, ?1, 1, ?2)", (id, info.to_string())).unwrap();
        host.execute("INSERT INTO part VALUES (1, ?, ?)", (id, part.to_string())).unwrap();
    }
    let database = path.to_str().unwrap();
    sandbox.ok(&["add", "proxy", "-d", "Buffer uploads"]);
    let found = sandbox.json(&["capture", database, "--dry-run"]);
    assert_eq!(column(&found["candidates"], "source"), ["opencode:ses_a:1"]);

    sandbox.ok(&["edit", "proxy", "--source", "opencode:ses_a:1"]);
    sandbox.ok(&["show", "proxy", "--source"]).says(TRAP);
    sandbox.ok(&["capture", database, "--done"]).says("Marked 1 transcript");
    assert_eq!(sandbox.json(&["capture", database])["turns"], 0);

    host.execute("DELETE FROM session WHERE id = 'ses_a'", []).unwrap();
    sandbox.run(&["capture", database]).exits(1).complains("has no session of");
}
