//! `inbox`, and the setting `writes`.

use floppy_testing::{Sandbox, token};
use serde_json::json;

use crate::consolidating::with_twins;
use crate::mcp::Client;
use crate::{MEMORY, add, column, with_memory, with_remote, wrap};

const SETTINGS: &str = ".floppy/config.local";

fn under_review() -> Sandbox {
    let sandbox = with_memory("");
    sandbox.write(SETTINGS, "writes=review\n");
    sandbox
}

/// Runs a write that must wait, and gives its id.
fn held(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let written = sandbox.json(arguments);
    assert_eq!((&written["operation"], &written["changes"]), (&json!(null), &json!([])));
    written["inbox"].as_str().unwrap().to_owned()
}

pub(crate) fn waiting(sandbox: &Sandbox) -> Vec<String> {
    column(&sandbox.json(&["inbox"])["items"], "id").into_iter().map(str::to_owned).collect()
}

#[test]
fn an_agents_writes_wait_outside_git_and_apply_in_any_order() {
    let sandbox = under_review();
    let before = sandbox.snapshot(".");
    let first = held(&sandbox, &["add", "port", "-d", "Staging listens on 5433"]);
    let second = held(&sandbox, &["add", "cache", "-d", "The cache needs 40 GB"]);
    let section = held(&sandbox, &["now", "set", "Blocked", "On the gateway."]);
    let other_section = held(&sandbox, &["now", "set", "Next", "Ship the exporter."]);
    sandbox
        .ok(&["add", "port", "-d", "Staging listens on 5433"])
        .says(&first)
        .never_says("is at rev");
    assert_eq!(sandbox.snapshot("."), before);
    assert_eq!(waiting(&sandbox), [&*first, &second, &section, &other_section]);
    sandbox.ok(&["start"]).says("4 changes in `floppy inbox`").says("writes=review");
    sandbox.ok(&["inbox", "show", &first[..6]]).says("+description: Staging listens on 5433");

    sandbox.ok(&["inbox", "approve", &second, "--dry-run"]).says("nothing was written");
    sandbox.ok(&["inbox", "approve", &second, &other_section]).says("2 approved");
    assert_eq!(held(&sandbox, &["add", "port", "-d", "Staging listens on 5433"]), first);
    sandbox.ok(&["inbox", "approve", "--all"]).says("created port.md");
    sandbox.ok(&["lint"]).says("no problems");
    sandbox.ok(&["now"]).says("On the gateway.").says("Ship the exporter.");
    sandbox.ok(&["start"]).says("(port.md)").says("(cache.md)").never_says("floppy inbox");
}

#[test]
fn an_item_whose_note_has_changed_is_refused_and_keeps_its_text() {
    let sandbox = under_review();
    let stale = held(&sandbox, &["edit", "deploys", "--append", "Nor on Mondays."]);
    let removal = held(&sandbox, &["rm", "deploys"]);
    let sound = held(&sandbox, &["add", "port", "-d", "Staging listens on 5433"]);
    let by_hand = sandbox.read(".agent-memory/deploys.md") + "Typed by hand.\n";
    sandbox.write(".agent-memory/deploys.md", &by_hand).ok(&["inbox"]).says("[stale]");

    sandbox
        .run(&["inbox", "approve", &stale, &removal, &sound])
        .exits(1)
        .says("`deploys.md` has changed since")
        .says("1 approved");
    assert_eq!(sandbox.read(".agent-memory/deploys.md"), by_hand);
    sandbox.ok(&["inbox", "show", &stale]).says("+Nor on Mondays.");
    sandbox.ok(&["inbox", "decline", &stale, &removal]).says("2 declined");
    sandbox.run(&["inbox", "approve", &stale]).exits(1).complains("nothing in the inbox has");
}

#[test]
fn two_texts_for_one_section_are_not_merged() {
    let sandbox = under_review();
    held(&sandbox, &["now", "set", "Next", "Ship the exporter."]);
    sandbox.ok(&["now", "set", "Next", "Ship nothing."]).complains("only one of");
    sandbox.run(&["inbox", "approve", "--all"]).exits(1).says("1 approved");
    sandbox.ok(&["now"]).says("Ship the exporter.").never_says("<<<").never_says("nothing");
}

#[test]
fn an_edited_item_goes_on_waiting_and_its_pointer_follows() {
    let sandbox = under_review();
    let id = held(&sandbox, &["add", "port", "-d", "Staging listens on 5433"]);
    sandbox.ok(&["inbox", "edit", &id, "-d", "Staging listens on 6543"]).says("[edited]");
    sandbox.ok(&["inbox"]).says("6543");
    let secret = format!("Log in with {}", token());
    sandbox.run(&["inbox", "edit", &id, "--body", &secret]).exits(1).complains("holds a secret");
    sandbox.run(&["inbox", "edit", &id]).exits(2).complains("needs a terminal");
    assert!(!sandbox.has(".agent-memory/port.md"));
    sandbox.ok(&["inbox", "approve", &id]);
    sandbox.ok(&["start"]).says("6543").never_says("5433");
}

#[test]
fn every_way_of_writing_waits() {
    let sandbox = with_memory("=== lost.md +\nNothing points here.\n");
    add(&sandbox, "first");
    let before = sandbox.write(SETTINGS, "\u{feff}Writes = \"Review\" # for now\r\n").snapshot(".");
    let commands: [&[&str]; 7] = [
        &["mv", "retries", "retry-limit"],
        &["merge", "first", "--into", "deploys"],
        &["verify", "deploys", "--confirm"],
        &["quota", "tighten"],
        &["lint", "--fix"],
        &["undo"],
        &["add", "mine", "-d", "I like tabs", "--scope", "private"],
    ];
    for command in commands {
        sandbox.run(command).says("Not written yet");
    }
    let create = json!({"command": "create", "path": "/memories/a.md", "file_text": "A.\n"});
    sandbox
        .pipe(&["memory-tool"], &create.to_string())
        .says("Not written yet")
        .never_says("created");
    let mut client = Client::new(&sandbox);
    let arguments = json!({"slug": "port", "description": "Staging listens on 5433"});
    let result = client.ask("tools/call", json!({"name": "add", "arguments": arguments}));
    assert!(result.to_string().contains("Not written yet"), "{result}");
    client.close();
    sandbox.ok(&["consolidate", "api"]);
    assert_eq!(sandbox.snapshot("."), before);

    let ids = waiting(&sandbox);
    assert_eq!(ids.len(), 9);
    sandbox.ok(&["inbox", "approve", &ids[0], &ids[6]]).says("moved   api/retries.md to");
    assert!(sandbox.has(".agent-memory/private/mine.md"));
}

#[test]
fn with_writes_off_the_memory_is_only_read() {
    let sandbox = with_remote();
    sandbox.write(SETTINGS, "writes=review\n");
    let id = held(&sandbox, &["rm", "deploys"]);
    let before = sandbox.write(SETTINGS, "writes=off\n").snapshot(MEMORY);
    let commands: [&[&str]; 4] =
        [&["add", "a", "-d", "A"], &["now", "rm", "Next"], &["inbox", "approve", &id], &["init"]];
    for command in commands {
        sandbox.run(command).exits(1).complains("read-only");
    }
    wrap(&sandbox).exits(1).complains("read-only");
    sandbox.ok(&["start"]).says("read-only");
    sandbox.ok(&["show", "deploys"]);
    sandbox.ok(&["consolidate"]);
    sandbox.ok(&["inbox", "decline", &id]);
    assert_eq!(sandbox.snapshot(MEMORY), before);
}

#[test]
fn the_setting_is_the_persons_and_holds_in_each_work_tree() {
    let sandbox = with_memory("");
    sandbox.write(".floppy/config", "writes=off\n").commit("Start");
    sandbox.run(&["lint"]).says("`writes` is a personal setting");
    add(&sandbox, "first");

    sandbox.write(SETTINGS, "writes=reveiw\n").git(&["worktree", "add", "--quiet", "../second"]);
    sandbox
        .at(sandbox.top.join("second"))
        .ok(&["add", "a", "-d", "A"])
        .says("Not written yet")
        .complains("`on`, `review` or `off`");

    sandbox.write(SETTINGS, "writes=off\n");
    let from_outside =
        ["add", "b", "-d", "B", "--dir", &format!("{}/{MEMORY}", sandbox.dir.display())];
    sandbox.at(&sandbox.home).run(&from_outside).exits(1).complains("read-only");
}

#[test]
fn a_setting_that_is_not_understood_lets_no_write_through() {
    let sandbox = with_memory("");
    let texts: [&[u8]; 4] =
        [b"writes: off", b"export writes=off", b"write=off", b"# caf\xe9\nwrites=off"];
    for text in texts {
        sandbox.write(SETTINGS, text);
        sandbox
            .ok(&["add", "a", "-d", "A"])
            .says("Not written yet")
            .complains("counts as `review`");
    }
}

#[test]
fn a_move_is_refused_once_another_note_links_to_its_note() {
    let sandbox = under_review();
    let moving = held(&sandbox, &["mv", "retries", "retry-limit"]);
    let linking = held(&sandbox, &["add", "later", "-d", "Later", "--body", "See [[retries]]."]);
    sandbox.run(&["inbox", "approve", &linking, &moving]).exits(1).says("`later.md` links to");
    sandbox.ok(&["lint"]).says("no problems");
}

#[test]
fn a_rewrite_that_has_no_text_gets_one_in_the_inbox() {
    let sandbox = with_memory("");
    sandbox.write("db.rs", "const PORT: u16 = 5433;\n");
    sandbox.ok(&["add", "port", "-d", "Staging listens on 5433", "--cite", "db.rs"]);
    sandbox.write("db.rs", "const PORT: u16 = 6543;\n").ok(&["consolidate", "--inbox"]);
    let id = waiting(&sandbox).remove(0);
    sandbox.ok(&["inbox", "show", &id]).says("needs a new text").never_says("stale");
    sandbox.ok(&["inbox", "edit", &id, "-d", "Staging listens on 6543"]);
    sandbox.ok(&["inbox", "approve", &id]);
    sandbox.ok(&["show", "port"]).says("6543");
}

#[test]
fn a_proposal_is_answered_in_the_inbox_or_in_consolidate() {
    let sandbox = with_twins();
    sandbox.ok(&["consolidate", "--inbox"]).says("They wait in");
    let id = waiting(&sandbox).remove(0);
    sandbox.ok(&["consolidate", "--approve", &id]);
    sandbox.ok(&["inbox"]).says("empty");

    sandbox.ok(&["undo"]);
    sandbox.ok(&["consolidate", "--inbox"]);
    sandbox.ok(&["inbox", "decline", &id, "--reason", "Two audiences"]);
    sandbox.ok(&["consolidate"]).says("1 declined before");
    assert!(sandbox.read(".agent-memory/consolidate.toml").contains("Two audiences"));

    sandbox.ok(&["undo"]);
    sandbox.ok(&["consolidate", "--inbox"]);
    sandbox.ok(&["inbox", "edit", &id, "--body", "One text."]);
    sandbox.ok(&["consolidate", "--inbox"]);
    sandbox.ok(&["inbox", "approve", &id]).says("removed cache-size.md");
    sandbox.ok(&["show", "disk-for-cache"]).says("One text.");
}

#[test]
fn a_loose_fact_is_answered_in_the_inbox_or_in_its_review_file() {
    let sandbox = with_memory("");
    let texts =
        ["Billing runs on Postgres", "Said hello", "CI needs Docker", &format!("Use {}", token())];
    let facts: Vec<_> =
        (0..).zip(texts).map(|(id, text)| json!({"id": id.to_string(), "memory": text})).collect();
    sandbox.write("../mem0.json", json!(facts).to_string());
    sandbox.ok(&["import", "../mem0.json", "--plan", "../review.toml"]);
    let is_kept = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(&token());
    assert!(!sandbox.snapshot(&sandbox.home).values().any(is_kept));
    let ids = waiting(&sandbox);
    sandbox.ok(&["inbox", "edit", &ids[0], "-d", "Billing runs on MySQL"]).never_says("Postgres");
    sandbox.ok(&["inbox", "approve", &ids[0]]).says("created billing-runs-on-mysql.md");

    let answered =
        sandbox.read("../review.toml").replacen("decision = \"\"", "decision = \"decline\"", 2);
    sandbox.write("../review.toml", answered).ok(&["import", "--apply", "../review.toml"]);
    assert_eq!(waiting(&sandbox), ids[2..]);
    sandbox.ok(&["import", "../mem0.json", "--all"]).says("1 already here");
    sandbox.ok(&["inbox"]).says("empty");
}

#[test]
fn a_damaged_item_is_named_stops_no_other_and_can_be_declined() {
    let sandbox = under_review();
    let damaged = held(&sandbox, &["add", "a", "-d", "The first fact"]);
    held(&sandbox, &["add", "b", "-d", "The second fact"]);
    let mut files = sandbox.snapshot(&sandbox.home).into_keys();
    let file = files.find(|path| path.ends_with(format!("{damaged}.json"))).unwrap();
    sandbox.write(sandbox.home.join(file), "{\"format\": 1, \"id");
    sandbox.ok(&["inbox", "approve", "--all"]).says("1 approved").complains("inbox decline");
    sandbox.ok(&["inbox", "decline", &damaged]);
    sandbox.run(&["inbox", "decline", "../journal/00000001"]).exits(1);
    sandbox.ok(&["start"]).never_says("floppy inbox");
}

/// Runs a command line at a terminal of util-linux's `script`, where a person types `keys`.
#[cfg(target_os = "linux")]
fn at_terminal(sandbox: &Sandbox, line: &str, keys: &str) -> floppy_testing::Run {
    let line = format!("{} {line}", floppy_ops::shell_word(env!("CARGO_BIN_EXE_floppy")));
    let typed = std::fs::File::open(sandbox.write("../keys", keys).top.join("keys")).unwrap();
    let mut command =
        sandbox.command("script", &["--quiet", "--return", "--command", &line, "/dev/null"]);
    command.stdin(typed).output().unwrap().into()
}

#[test]
#[cfg(target_os = "linux")]
fn a_person_at_a_terminal_reviews_and_writes_at_once() {
    let sandbox = under_review();
    for slug in ["edited", "declined", "skipped"] {
        add(&sandbox, slug);
    }
    crate::script(&sandbox, "../editor", "sed -i 's/fact called/truth named/' \"$1\"");
    let sandbox = sandbox.with("EDITOR", sandbox.top.join("editor").to_str().unwrap());
    at_terminal(&sandbox, "inbox review", "e\ny\nn\n\n").exits(0).says("1 approved, 1 declined");
    sandbox.ok(&["start"]).says("The truth named edited").says("1 change in");
    sandbox.run(&["inbox", "review"]).exits(2).complains("needs a terminal");

    at_terminal(&sandbox.with("GEMINI_CLI", "1"), "add theirs -d Theirs", "")
        .says("Not written yet");
    at_terminal(&sandbox, "add mine -d Mine", "").says("created mine.md");
}
