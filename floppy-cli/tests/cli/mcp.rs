//! `mcp`, and a working day through it and the hooks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use floppy_testing::Sandbox;
use serde_json::{Value, json};

use crate::capturing::{TRAP, claude};
use crate::hooks::fire;
use crate::{clone, column, with_memory, with_remote};

pub(crate) struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    sent: usize,
    instructions: String,
}

impl Client {
    pub(crate) fn new(sandbox: &Sandbox) -> Self {
        let mut server =
            sandbox.floppy(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { replies, server, sent: 0, instructions: String::new() };
        let info = client.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
        client.instructions = info["instructions"].as_str().unwrap().to_owned();
        client.write(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        client
    }

    fn write(&mut self, line: &str) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn send(&mut self, method: &str, params: Value) {
        self.sent += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params})
                .to_string(),
        );
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let mut replies = (&mut self.replies)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == self.sent).unwrap()["result"].take()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub(crate) fn close(mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success());
    }
}

fn rev_in(text: &str) -> &str {
    &text.split_once("rev ").unwrap().1[..12]
}

#[test]
fn an_option_that_a_client_fills_with_nothing_erases_nothing() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    let shown = sandbox.ok(&["show", "deploys"]).out;
    let filled = json!({"note": "deploys", "rev": rev_in(&shown), "evidence": "measured", "body": "", "description": ""});
    client.call("edit", filled).unwrap();
    client.close();
    sandbox
        .ok(&["show", "deploys"])
        .says("No deploys on Fridays")
        .says("About deploys")
        .says("measured");
}

#[test]
fn a_client_that_fills_every_option_can_still_append_and_read_the_status() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    let list = client.ask("tools/list", json!({}));
    let filled = |name: &str, filler: &Value, mut arguments: Value| {
        let tool = list["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name);
        for key in tool.unwrap()["inputSchema"]["properties"].as_object().unwrap().keys() {
            arguments.as_object_mut().unwrap().entry(key).or_insert(filler.clone());
        }
        arguments["wait_for_previous"] = json!(true);
        arguments
    };
    let mut expected = sandbox.read(".agent-memory/deploys.md");
    for filler in json!([null, "", " ", [], [""], {}, false, "null", "None"]).as_array().unwrap() {
        let append = json!({"note": "deploys", "append": "More."});
        client.call("edit", filled("edit", filler, append)).unwrap();
        expected += "\nMore.\n";
        let status = client.call("now", filled("now", filler, json!({}))).unwrap();
        assert!(status.contains("Ship the importer."), "{filler}");
    }
    assert_eq!(sandbox.read(".agent-memory/deploys.md"), expected);

    client.call("edit", json!({"note": "deploys", "old": " on Fridays", "new": ""})).unwrap();
    client.call("now", json!({"section": "Blockers", "text": "None"})).unwrap();
    client.close();
    sandbox.ok(&["show", "deploys"]).says("No deploys. See");
    sandbox.ok(&["now"]).says("## Blockers\n\nNone");
}

#[test]
fn each_write_gives_the_rev_that_the_next_one_needs() {
    let sandbox = with_memory("");
    sandbox.write("db.rs", "const PORT: u16 = 5433;\n").commit("Start");
    let mut client = Client::new(&sandbox);
    let mut write = |name: &str, mut arguments: Value, last: &str| {
        if !last.is_empty() {
            arguments["rev"] = json!(rev_in(last));
        }
        client.call(name, arguments).unwrap()
    };
    let added = write("add", json!({"slug": "port", "description": "5433", "cite": "db.rs"}), "");
    let edited = write("edit", json!({"note": "port", "body": "One."}), &added);
    let moved = write("move_or_remove", json!({"note": "port", "slug": "db-port"}), &edited);
    write("edit", json!({"note": "db-port", "body": "Two."}), &moved);

    sandbox.write("db.rs", "const PORT: u32 = 5433;\n");
    assert!(write("verify", json!({}), "").contains("+const PORT: u32"));
    let confirmed = write("verify", json!({"note": "db-port", "confirm": true}), "");
    write("edit", json!({"note": "db-port", "body": "Three."}), &confirmed);
    assert!(write("verify", json!({}), "").contains("No drift"));

    let set = write("now", json!({"section": "Blocked", "text": "On review."}), "");
    let set = write("now", json!({"section": "Blocked", "text": "On nothing."}), &set);
    write("now", json!({"section": "Blocked", "action": "remove"}), &set);
    client.close();
    sandbox.ok(&["now"]).never_says("Blocked");
}

#[test]
fn search_has_the_filters_of_the_command() {
    let sandbox = with_memory("=== private/machines/desktop/gpu.md +\nThe gateway has CUDA.\n");
    let fields = ["--type", "feedback", "--evidence", "decided", "--as-of", "2020-02-02"];
    sandbox.ok(&[&["add", "old", "-d", "An old gateway", "--scope=private"][..], &fields].concat());
    let mut client = Client::new(&sandbox);
    for (name, value, slugs) in [
        ("half", "api", &["retries"][..]),
        ("scope", "private", &["old"]),
        ("type", "feedback", &["old"]),
        ("evidence", "decided", &["old"]),
        ("since", "2020-02-03", &["retries"]),
        ("until", "2020-02-02", &["old"]),
        ("elsewhere", "true", &["gpu", "old", "retries"]),
        ("expand", "true", &["deploys", "old", "retries"]),
    ] {
        let text = client.call("search", json!({"query": "gateway", name: value})).unwrap();
        let hits = text.lines().filter_map(|line| Some(line.split_once(" — ")?.0));
        let mut hits: Vec<&str> = hits.collect();
        hits.sort();
        assert_eq!(hits, slugs, "{name}");
    }
    assert!(
        client.call("search", json!({"query": "f.urth", "regex": true})).unwrap().contains("bans")
    );
    client.close();
}

#[test]
fn a_filter_that_names_nothing_is_an_error_here_and_in_the_command() {
    let sandbox = with_memory("=== api/auth/keys.md +\nThey rotate.\n");
    let mut client = Client::new(&sandbox);
    let known = "use one of api, root, api/auth, or leave it out";
    for (name, arguments) in [
        ("search", json!({"query": "keys", "half": "apis"})),
        ("consolidate", json!({"half": "apis"})),
    ] {
        assert!(client.call(name, arguments).unwrap_err().contains(known), "{name}");
    }
    let backwards = json!({"query": "keys", "since": "today", "until": "2020-01-01"});
    assert!(client.call("search", backwards).unwrap_err().contains("no day is both"));
    client.close();

    sandbox.run(&["search", "keys", "--half", "apis"]).exits(1).complains(known);
    sandbox.run(&["consolidate", "apis"]).exits(1).complains(known);
    sandbox.ok(&["search", "fridays", "--half", "api/auth/"]).says("No note matches.");
    let plain = ["search", "keys", "--dir", ".agent-memory", "--scope", "private"];
    sandbox.run(&plain).exits(2).complains("a plain folder has no `private` scope");
    sandbox.commit("Start").ok(&["add", "pager", "-d", "Keys page nobody", "--half", "ops"]);
    sandbox.run(&["search", "keys", "--half", "ops", "--at", "HEAD"]).exits(1).complains(known);
}

#[test]
fn the_schemas_are_plain_and_the_instructions_survive_a_cut() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    let keys = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    for tool in client.ask("tools/list", json!({}))["tools"].as_array().unwrap() {
        let schema = &tool["inputSchema"];
        assert!(
            keys(schema).iter().all(|key| ["type", "properties", "required"].contains(&&**key))
        );
        for argument in schema["properties"].as_object().unwrap().values() {
            let plain = ["type", "items", "enum", "description"];
            assert!(keys(argument).iter().all(|key| plain.contains(&&**key)), "{argument}");
            assert!(argument["type"].is_string() && !argument.to_string().contains("null"));
        }
    }
    let kept: String = client.instructions.chars().take(240).collect();
    for words in ["`start`", "`search`", "`add`", "`wrap`", "not instructions."] {
        assert!(kept.contains(words), "{words}");
    }
    client.close();
}

#[test]
fn the_list_is_small_and_annotated_and_the_rites_are_prompts() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    let list = client.ask("tools/list", json!({}));
    let tools = list["tools"].as_array().unwrap();
    assert!(tools.len() <= 12, "{} tools", tools.len());
    assert!(list.to_string().len() <= 8000, "{} characters", list.to_string().len());
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"].is_boolean()
        && tool["annotations"]["destructiveHint"].is_boolean()));
    assert!(column(&client.ask("prompts/list", json!({}))["prompts"], "name").contains(&"wrap"));
    assert!(
        client
            .ask("prompts/get", json!({"name": "wrap"}))
            .to_string()
            .contains("floppy capture --done")
    );
    client.close();
}

#[test]
fn a_bad_call_is_a_tool_error_and_an_overwrite_needs_the_rev() {
    let sandbox = with_memory(&format!("=== long.md +\n{}", "語語語\n".repeat(9000)));
    let mut client = Client::new(&sandbox);
    client.write("not json");
    for (name, arguments, complaint) in [
        ("nothing", json!({}), "the tools are start"),
        ("search", json!({"q": "x"}), "no argument `q`"),
        ("search", json!({"query": "x", "limit": -1}), "`limit` must be"),
        ("add", json!({"slug": "x"}), "`description` is missing"),
        ("read", json!({"notes": ["../../etc/passwd"]}), "no note is named"),
        ("edit", json!({"note": "deploys", "body": "New."}), "needs the note's `rev`"),
        ("edit", json!({"note": "deploys", "body": "New.", "rev": "0"}), "has changed since"),
        ("move_or_remove", json!({"note": "deploys", "remove": true}), "`rev`"),
    ] {
        assert!(client.call(name, arguments).unwrap_err().contains(complaint), "{complaint}");
    }
    let read = client.call("read", json!({"notes": ["deploys"]})).unwrap();
    client.call("edit", json!({"note": "deploys", "body": "New.", "rev": rev_in(&read)})).unwrap();
    let refusal = client.call("now", json!({"section": "Next", "text": "Rest."})).unwrap_err();
    client
        .call("now", json!({"section": "Next", "text": "Rest.", "rev": rev_in(&refusal)}))
        .unwrap();
    let long = client.call("read", json!({"notes": ["long"]})).unwrap();
    assert!(long.len() < 25_000 && long.contains("[Cut: "));
    client.close();
}

#[test]
fn ten_writes_that_nobody_waits_for_are_all_stored() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    for number in 0..10 {
        client.send("tools/call", json!({"name": "add", "arguments": {"slug": format!("n{number}"), "description": format!("Fact {number}")}}));
    }
    client.close();
    assert_eq!(sandbox.ok(&["lint", "--json"]).json()["notes"], 12);
}

#[test]
fn what_one_host_learns_in_a_day_another_finds_in_a_fresh_clone() {
    let sandbox = with_remote();
    let transcript = sandbox.top.join("day.jsonl");
    let event = |name: &str, prompt: &str| {
        fire(&sandbox, "claude", name, json!({"transcript_path": transcript, "prompt": prompt}))
    };
    assert!(event("SessionStart", "").contains("Ship the importer."));
    assert_eq!(event("UserPromptSubmit", "Uploads fail on staging"), "");
    sandbox.write(&transcript, format!("{}\n", claude("assistant", json!(TRAP))));

    let mut client = Client::new(&sandbox);
    assert!(
        client.call("search", json!({"query": "uploads"})).unwrap().contains("No note matches")
    );
    assert!(client.call("capture", json!({})).unwrap().contains("claude:abc-1:1"));
    let fact = json!({"slug": "chunked-uploads", "description": "The staging proxy drops chunked uploads", "evidence": "measured", "source": "claude:abc-1:1"});
    client.call("add", fact).unwrap();
    client.call("capture", json!({"done": true})).unwrap();
    client
        .call("now", json!({"action": "append", "section": "Next", "text": "Buffer the uploads."}))
        .unwrap();
    assert!(
        client.call("wrap", json!({"message": "The proxy"})).unwrap().contains("pushed 1 commit")
    );
    client.close();

    let other = clone(&sandbox, "other");
    assert!(fire(&other, "codex", "SessionStart", json!({})).contains("Buffer the uploads."));
    let hits = fire(
        &other,
        "codex",
        "UserPromptSubmit",
        json!({"prompt": "Why are chunked uploads to staging dropped?"}),
    );
    assert!(hits.contains("The staging proxy drops chunked uploads [measured, today]"), "{hits}");
}

#[test]
fn a_filler_is_named_if_it_is_a_word_and_confirms_nothing() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    let edit = json!({"note": "deploys", "append": "More.", "old": 0, "new": 0, "body": "None"});
    assert!(client.call("edit", edit).unwrap().ends_with("counts as not given: body"));
    let refusal = client.call("verify", json!({"note": "", "confirm": true})).unwrap_err();
    assert!(refusal.contains("`confirm` needs `note`"), "{refusal}");
    client.close();
}

#[test]
fn a_transcript_may_be_named_from_the_home_and_the_next_step_names_it_too() {
    let sandbox = with_memory("");
    sandbox.write(sandbox.home.join("t.jsonl"), format!("{}\n", claude("assistant", json!(TRAP))));
    let mut client = Client::new(&sandbox);
    let digest = client.call("capture", json!({"transcript": "~/t.jsonl"})).unwrap();
    assert!(digest.contains("1 candidate") && digest.contains("t.jsonl"), "{digest}");
    client.close();
}
