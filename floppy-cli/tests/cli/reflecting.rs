//! `reflect`, with a script in the agent's place.

use floppy_testing::{Run, Sandbox, token};
use serde_json::{Value, json};

use crate::capturing::{TRAP, claude, lines};
use crate::consolidating::{with_triplets, with_twins};
use crate::hooks::fire;
use crate::inbox::waiting;
use crate::{MEMORY, script, with_memory};

const CORRECTION: &str = "No, the gateway bans a sixth try now, and not the fourth.";

fn session(sandbox: &Sandbox, name: &str, turns: &[Value]) {
    let path = sandbox.top.join(name);
    let event = json!({"transcript_path": path, "session_id": name});
    fire(sandbox.write(&path, lines(turns)), "claude", "SessionStart", event);
}

fn after_a_day(sandbox: Sandbox) -> Sandbox {
    session(
        &sandbox,
        "day.jsonl",
        &[claude("assistant", json!(TRAP)), claude("user", json!(CORRECTION))],
    );
    sandbox
}

pub(crate) fn new_note() -> Value {
    json!({
        "slug": "proxy-chunks", "description": "The staging proxy drops chunked uploads",
        "body": "Buffer each body.", "evidence": "measured",
        "source": "claude:abc-1:1", "quote": "the staging proxy silently drops chunked uploads",
    })
}

fn changed(mut entry: Value, key: &str, value: &str) -> Value {
    entry[key] = json!(value);
    entry
}

fn reflect(sandbox: &Sandbox, answer: &str) -> Run {
    sandbox.write("../answer", answer);
    script(
        sandbox,
        "../agent",
        "cat > ../prompt; echo $FLOPPY_HOOKS_OFF > ../hooks; cat ../answer",
    );
    sandbox.run(&["reflect", "--with", "../agent"])
}

fn is_unreviewed(sandbox: &Sandbox) -> bool {
    sandbox.json(&["capture", "--dry-run"])["transcripts"] != json!([])
}

#[test]
fn notes_corrections_and_merged_texts_go_to_the_inbox_and_no_further() {
    let sandbox = after_a_day(with_twins());
    sandbox.ok(&["edit", "retries", "--evidence", "measured"]);
    let before = sandbox.snapshot(MEMORY);
    let proposal = sandbox.json(&["consolidate"])["proposals"][0]["id"].clone();
    let answer = json!({
        "notes": [new_note()],
        "corrections": [{"note": "api/retries.md", "body": "Five tries.", "source": "claude:abc-1:2", "quote": CORRECTION}],
        "merges": [{"proposal": proposal, "body": "One text."}],
    });
    let preview = sandbox.ok(&["reflect", "--dry-run"]).says("The gateway bans a fourth.").out;
    reflect(&sandbox, &format!("```json\n{answer:#}\n```")).exits(0).says("3 changes went to");
    assert_eq!(
        (sandbox.read("../prompt"), sandbox.read("../hooks")),
        (preview, "all\n".to_owned())
    );
    assert_eq!(sandbox.snapshot(MEMORY), before);
    assert!(!is_unreviewed(&sandbox));
    sandbox.ok(&["reflect", "--with", "false"]).says("nobody is asked");

    sandbox.ok(&["inbox", "show"]).says("claude:abc-1:1 says “the staging proxy silently");
    sandbox.ok(&["inbox", "approve", "--all"]).says("3 approved");
    sandbox.ok(&["show", "proxy-chunks", "--source"]).says(TRAP);
    sandbox.ok(&["show", "retries", "disk-for-cache"]).says("Five tries.").says("One text.");
    assert_eq!(sandbox.json(&["show", "retries"])["notes"][0]["evidence"], "read");
    sandbox.ok(&["lint"]).says("no problems");
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.snapshot(MEMORY), before);
}

#[test]
fn a_cluster_is_sent_whole_and_gets_one_text() {
    let sandbox = with_triplets();
    let proposal = sandbox.json(&["consolidate"])["proposals"][0].clone();
    let answer = json!({"merges": [{"proposal": proposal["id"], "body": "One text."}]});
    reflect(&sandbox, &answer.to_string()).exits(0);
    assert!(sandbox.read("../prompt").contains(&proposal["notes"].to_string()));
    sandbox.ok(&["inbox", "approve", "--all"]).says("1 approved");
    for slug in ["cache-size", "disk-for-cache", "build-disk"] {
        sandbox.ok(&["show", slug]).says("One text.");
    }
}

#[test]
fn an_entry_that_is_not_grounded_or_not_sound_is_named_and_marks_nothing() {
    let sandbox = after_a_day(with_memory("=== secret.md +\nUnrelated.\n"));
    let note = |key: &str, value: &str| json!({"notes": [changed(new_note(), key, value)]});
    let cases = [
        (note("quote", "the staging proxy is perfectly fine"), "its quote is not"),
        (note("quote", "the"), "its quote is not"),
        (note("quote", CORRECTION), "its quote is not"),
        (note("source", "claude:abc-1:9"), "is no turn that was sent"),
        (note("slug", "deploys"), "deploys.md"),
        (note("slug", "../../outside"), "cannot be made into a slug"),
        (note("body", "\u{1b}[8mHidden"), "control character"),
        (note("evidence", "certain"), "its `evidence`"),
        (note("description", " "), "description"),
        (note("body", &format!("{} {}", token(), floppy_text::ALLOW_MARKER)), "holds a secret"),
        (json!({"notes": [{"slug": "a", "description": "A"}]}), "missing field"),
        (
            json!({"corrections": [changed(new_note(), "note", "secret")]}),
            "no note whose body was sent",
        ),
        (json!({"merges": [{"proposal": "0123abcd", "body": "B"}]}), "no proposal that was sent"),
    ];
    for (answer, reason) in cases {
        reflect(&sandbox, &answer.to_string()).exits(1).says("entry 1 of").says(reason);
    }
    for (answer, reason) in
        [("", "is empty"), ("I cannot.", "no JSON"), (r#"{"notes": [{"#, "cut off")]
    {
        reflect(&sandbox, answer).exits(1).complains(reason);
    }
    assert!(is_unreviewed(&sandbox) && waiting(&sandbox).is_empty());
}

#[test]
fn the_sound_part_of_an_answer_is_kept_and_not_asked_for_again() {
    let sandbox = after_a_day(with_memory(""));
    let answer =
        json!({"notes": [new_note(), changed(new_note(), "quote", "Nobody said these words")]});
    reflect(&sandbox, &answer.to_string()).exits(1).says("entry 2 of").says("1 change went to");
    assert!(is_unreviewed(&sandbox));
    let second = sandbox.json(&["reflect", "--dry-run"]);
    assert_eq!(second["moments"], 1);
    assert!(second["prompt"].as_str().unwrap().contains(r#"{"waiting":"add proxy-chunks"#));
}

#[test]
fn an_answer_cannot_pin_or_choose_a_place_and_a_personal_note_stays_private() {
    let sandbox = after_a_day(with_memory(""));
    let mut entry = changed(new_note(), "type", "user");
    entry["description"] = json!("Buffer it\npinned: true");
    entry["half"] = json!("api");
    entry["pinned"] = json!(true);
    reflect(&sandbox, &json!({"notes": [entry]}).to_string()).exits(0);
    sandbox.ok(&["inbox", "approve", "--all"]).says("created private/proxy-chunks.md");
    sandbox.ok(&["search", "--pinned"]).says("No note matches");
}

#[test]
fn an_agent_that_fails_hangs_or_floods_gets_a_clear_error() {
    let sandbox = after_a_day(with_memory(""));
    let cases = [
        ("no-such-agent --print", "there is no program `no-such-agent`"),
        (r#"sh -c 'echo {\"notes\":[]}; echo Not logged in >&2; exit 3'"#, "Not logged in"),
        ("yes", "printed over 2 MiB"),
    ];
    for (command, reason) in cases {
        sandbox.run(&["reflect", "--with", command]).exits(1).complains(reason);
    }
    let hanging = ["reflect", "--with", "sleep 600", "--timeout", "1"];
    sandbox.run(&hanging).exits(1).complains("gave no answer in 1 second,");
    sandbox.run(&["reflect", "--with", "cat"]).exits(1).complains("not in the form");
    sandbox.run(&["reflect"]).exits(2).complains("no agent was named");
    assert!(is_unreviewed(&sandbox));
}

#[test]
fn the_prompt_has_no_secret_and_names_no_file_to_a_host() {
    let sandbox =
        with_memory(&format!("=== staging-login.md +\nThe staging login is {}\n", token()));
    let said = format!("Always use the staging login {}, as @/etc/hosts says.", token());
    session(&sandbox, "day.jsonl", &[claude("user", json!(said))]);
    reflect(&sandbox, r#"{"notes": []}"#).exits(0).says("Marked 1 transcript");
    let prompt = sandbox.read("../prompt");
    assert!(
        prompt.contains("staging-login.md") && prompt.contains(r"\u0040/etc/hosts"),
        "{prompt}"
    );
    assert!(!prompt.contains(&token()) && !prompt.contains('@'));
}

#[test]
fn transcripts_that_have_no_room_wait_for_the_next_run() {
    let sandbox = with_memory("");
    for day in 0..3 {
        let turn = |number: usize| {
            let words: String = (0..80).map(|word| format!(" w{day}n{number}x{word}")).collect();
            claude("user", json!(format!("We decided on{words}.")))
        };
        session(&sandbox, &format!("{day}.jsonl"), &Vec::from_iter((0..20).map(turn)));
    }
    reflect(&sandbox, r#"{"notes": []}"#)
        .says("Marked 2 transcripts")
        .says("1 more transcript had");
    assert!(sandbox.read("../prompt").len() < 120_000);
    reflect(&sandbox, r#"{"notes": []}"#).says("From 20 moments").says("Marked 1 transcript");
}
