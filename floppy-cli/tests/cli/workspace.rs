//! How much of the memory each command reads, as `FLOPPY_LOG` tells it.

use floppy_lint::Linter;
use floppy_repo::{Environment, Workspace};
use floppy_testing::{Sandbox, token};
use serde_json::json;

use crate::{add, repository, with_memory};

/// How often a run walked the memory, and how often it loaded it.
fn walks_and_loads(log: &str) -> [usize; 2] {
    ["walked the memory", "loaded the memory"].map(|event| log.matches(event).count())
}

fn hook(sandbox: &Sandbox, event: &str) -> floppy_testing::Run {
    sandbox.with("FLOPPY_HOOK_SECONDS", "60").pipe(&["hook"], event).exits(0)
}

#[test]
fn each_command_walks_once_and_loads_only_if_it_must() {
    let sandbox = with_memory("");
    sandbox.commit("Start");
    let logged = sandbox.with("FLOPPY_LOG", "debug");
    for (command, loads) in [
        (&["show", "deploys", "api/retries.md"][..], 0),
        (&["search", "gateway"], 0),
        (&["search", "gateway", "--expand"], 1),
        (&["add", "vpn", "-d", "The gateway drops idle tunnels"], 1),
        (&["add", "mine", "-d", "The key is in the drawer", "--scope", "private"], 1),
        (&["check", "vpn", "MEMORY.md"], 1),
        (&["lint"], 1),
        (&["start"], 1),
    ] {
        assert_eq!(walks_and_loads(&logged.ok(command).err), [1, loads], "{command:?}");
    }
}

#[test]
fn the_tool_hook_finds_the_citing_note_without_loading_the_memory() {
    let sandbox = with_memory("");
    sandbox.write("src/pay.rs", "const TRIES: u8 = 3;\n");
    sandbox.ok(&["edit", "retries", "--cite", "src/pay.rs"]);
    let event = json!({
        "hook_event_name": "PostToolUse",
        "session_id": "s",
        "tool_name": "Read",
        "tool_input": {"file_path": "src/pay.rs"},
    });
    let run = hook(&sandbox.with("FLOPPY_LOG", "debug"), &event.to_string());
    assert!(run.out.contains("On src/pay.rs: retries"), "{}", run.out);
    assert_eq!(walks_and_loads(&run.err), [1, 0]);
}

#[test]
fn the_log_says_why_a_hook_is_silent() {
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "prompt": "Why the gateway?"});
    let prompt = prompt.to_string();
    let sandbox = with_memory("");
    for (sandbox, event, reason) in [
        (&repository(), prompt.as_str(), "there is no memory for"),
        (&sandbox, "{\"cwd\": ", "the event cannot be read"),
        (&sandbox.with("FLOPPY_HOOKS_OFF", "prompt"), &prompt, "switched off"),
        (&sandbox, &prompt, "too weak to show best=api/retries.md"),
    ] {
        let quiet = hook(sandbox, event);
        assert_eq!((quiet.out.as_str(), quiet.err.as_str()), ("", ""));
        let logged = hook(&sandbox.with("FLOPPY_LOG", "1"), event);
        assert!(logged.out.is_empty() && logged.err.contains(reason), "{}", logged.err);
    }
}

#[test]
fn the_log_has_the_cause_of_a_failure_and_no_secret() {
    let sandbox = with_memory("");
    let log = sandbox.with("FLOPPY_LOG", "debug").run(&["show", &token()]).exits(1).err;
    assert!(log.contains("caused by error=Unknown"), "{log}");
    assert!(!log.contains(&token()), "{log}");
    let unknown = sandbox.with("FLOPPY_LOG", "loud").ok(&["env"]).err;
    assert!(unknown.contains("FLOPPY_LOG is not understood"), "{unknown}");
}

#[test]
fn the_library_finds_exactly_what_the_command_does() {
    let sandbox = with_memory("=== lost.md +\nSee [[Deploy]].\n");
    sandbox
        .write("src/pay.rs", "three\n")
        .write(".floppy/lint.toml", "[rules]\norphan-note = 'warn'");
    add(&sandbox, "tries");
    sandbox.ok(&["edit", "tries", "--cite", "src/pay.rs"]);
    sandbox.write("src/pay.rs", "four\n");

    let printed = sandbox.run(&["lint", "--json"]).exits(1).json();
    let workspace = Workspace::open(&Environment::new(&sandbox.home, &sandbox.home), &sandbox.dir);
    let findings = workspace.unwrap().lint(Linter::new()).unwrap();
    assert_eq!(findings.tally(), "1 error, 2 warnings");
    for (field, value) in json!(findings).as_object().unwrap() {
        assert_eq!(printed[field], *value, "{field}");
    }
}

#[test]
fn a_plain_folder_names_what_it_passes_over() {
    let sandbox = repository();
    sandbox.write_tree(
        "v",
        "=== .gitignore\nvendor/\n=== a.md\nA fact.\n=== vendor/b.md\nA walrus.\n=== c.mdc\nTabs.\n",
    );
    let hidden = "note: passed over, as a .gitignore hides them: vendor/\n";
    let both = format!("{hidden}note: passed over, as only .md files are notes: c.mdc\n");
    let searched = sandbox.ok(&["--dir", "v", "search", "walrus"]);
    assert_eq!((searched.out.as_str(), &searched.err), ("No note matches.\n", &both));
    let linted = sandbox.ok(&["--dir", "v", "lint", "--json"]);
    assert_eq!(linted.json()["passed_over"]["ignored_folders"], json!(["vendor"]));
    assert_eq!(sandbox.ok(&["--dir", "v", "show", "a"]).err, "");
    let added = sandbox.ok(&["--dir", "v", "add", "d", "-d", "Lost", "--half", "vendor"]).out;
    assert!(added.contains("warning: a .gitignore hides vendor/d.md"), "{added}");

    sandbox.ok(&["init"]);
    let imported = sandbox.ok(&["import", "v"]);
    assert!(imported.err.contains(hidden), "{}", imported.err);
    assert!(!sandbox.has(".agent-memory/b.md") && sandbox.has(".agent-memory/a.md"));
}
