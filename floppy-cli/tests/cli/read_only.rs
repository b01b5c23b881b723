//! A host's sandbox: the work tree can be written, and the home folder and `.git` cannot.

use std::fs::{self, File};

use floppy_testing::{Run, Sandbox};
use serde_json::json;

use crate::capturing::{TRAP, claude};
use crate::unprivileged::Unprivileged;
use crate::with_memory;

const STATE: &str = "../home/.local/state/floppy";

const READS: [&str; 35] = [
    "",
    "start",
    "search deploys",
    "show deploys",
    "show proxy --source",
    "show loose --dir plain",
    "links deploys",
    "history deploys",
    "status",
    "now",
    "lint",
    "lint --staged",
    "index",
    "quota",
    "heat",
    "heat deploys",
    "verify",
    "consolidate",
    "report -o ../report.html",
    "capture ../t.jsonl",
    "check docs/statuses/NOW.md",
    "guard docs/statuses/NOW.md",
    "doctor",
    "env",
    "undo --list",
    "add new -d Fact --dry-run",
    "edit deploys -d Other --dry-run",
    "mv deploys ship --dry-run",
    "rm proxy --dry-run",
    "now set Next Rest --dry-run",
    "capture ../t.jsonl --done --dry-run",
    "import plain --dry-run",
    "import plain --plan review.toml --dry-run",
    "wrap -m Notes --dry-run",
    "commit -m Notes docs/statuses/NOW.md --dry-run",
];

const WRITES: [&str; 6] = [
    "add new -d Fact",
    "edit deploys -d Other",
    "now set Next Rest",
    "rm proxy",
    "undo",
    "capture ../t.jsonl --done",
];

/// A committed memory with one change, whose state and cache folders exist.
fn project() -> Sandbox {
    let sandbox = with_memory("");
    let transcript = format!("{}\n", claude("assistant", json!(TRAP)));
    sandbox.write("../t.jsonl", &transcript).write("plain/loose.md", "A loose note.\n");
    sandbox.write("../home/.claude/projects/app/abc-1.jsonl", &transcript);
    sandbox.ok(&["add", "proxy", "-d", "Buffer uploads", "--source", "claude:abc-1:1"]);
    sandbox.ok(&["search", "proxy"]);
    sandbox.commit("Start").ok(&["now", "set", "Next", "Ship it."]);
    sandbox
}

/// Keeps the home folder and `.git` read-only until it is dropped.
struct Guarded<'a>(&'a Sandbox);

impl<'a> Guarded<'a> {
    fn new(sandbox: &'a Sandbox) -> Self {
        chmod(sandbox, &["a-w", "../home", ".git"]);
        Self(sandbox)
    }
}

impl Drop for Guarded<'_> {
    fn drop(&mut self) {
        chmod(self.0, &["u+w", "../home", ".git"]);
    }
}

fn chmod(sandbox: &Sandbox, arguments: &[&str]) {
    assert!(sandbox.command("chmod", &[&["-R"], arguments].concat()).status().unwrap().success());
}

fn without_own_folders(sandbox: Sandbox) -> Sandbox {
    for folder in [".local", ".cache"] {
        fs::remove_dir_all(sandbox.home.join(folder)).unwrap();
    }
    sandbox
}

fn run(user: &Unprivileged, line: &str) -> Run {
    user.run(&line.split_whitespace().collect::<Vec<_>>())
}

#[test]
fn every_reading_command_works_whether_or_not_floppys_folders_exist() {
    for sandbox in [project(), without_own_folders(project())] {
        let user = Unprivileged::new(&sandbox);
        let _guarded = Guarded::new(&sandbox);
        for line in READS {
            let Run { code, out, err } = run(&user, line);
            assert_eq!(code, 0, "`{line}`:\n{out}\n{err}");
            // These say what they could not record.
            let recording = ["capture ../t.jsonl", "consolidate", "heat deploys"];
            let allowed = usize::from(recording.contains(&line));
            assert_eq!(err.matches("cannot be written").count(), allowed, "`{line}`:\n{err}");
            assert!(allowed == 1 || !err.contains("denied"), "`{line}`:\n{err}");
        }
        run(&user, "search buffer").says("proxy");
    }
}

#[test]
fn the_reading_tools_of_the_server_work_too() {
    let sandbox = without_own_folders(project());
    let calls = [
        ("start", json!({}), "Ship it."),
        ("search", json!({"query": "buffer"}), "Buffer uploads"),
        ("read", json!({"notes": ["proxy"]}), "Buffer uploads"),
        ("capture", json!({"transcript": "../t.jsonl"}), "from 1 turn"),
    ];
    let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}});
    let user = Unprivileged::new(&sandbox);
    let _guarded = Guarded::new(&sandbox);
    for (name, arguments, expected) in calls {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
        sandbox.write("../calls", format!("{hello}\n{call}\n"));
        let input = File::open(sandbox.top.join("calls")).unwrap();
        let reply = Run::from(user.floppy(&["mcp"]).stdin(input).output().unwrap());
        reply.says(expected).never_says(r#""isError":true"#).never_says("denied");
    }
}

#[test]
fn a_write_changes_nothing_and_names_the_state_folder_and_the_ways_out() {
    for sandbox in [project(), without_own_folders(project())] {
        let user = Unprivileged::new(&sandbox);
        let _guarded = Guarded::new(&sandbox);
        let before = sandbox.snapshot("");
        let state = sandbox.home.join(".local/state/floppy");
        let message =
            format!("state folder {} cannot be written, so nothing was changed", state.display());
        for line in WRITES {
            run(&user, line)
                .exits(1)
                .complains(&message)
                .complains("MCP tools")
                .complains("`floppy setup codex`")
                .complains("XDG_STATE_HOME");
        }
        assert_eq!(sandbox.snapshot(""), before);
    }
}

#[test]
fn two_folders_of_the_state_are_enough_for_a_write_and_a_commit_needs_git() {
    let sandbox = project();
    let user = Unprivileged::new(&sandbox);
    let _guarded = Guarded::new(&sandbox);
    chmod(&sandbox, &["u+w", &format!("{STATE}/memories"), &format!("{STATE}/locks")]);
    for line in WRITES {
        run(&user, line).exits(0).never_says("denied");
    }
    run(&user, "add mine -d Private --scope private").exits(0);

    let before = sandbox.snapshot("");
    for line in ["wrap -m Notes", "commit -m Notes docs/statuses/NOW.md"] {
        run(&user, line)
            .exits(1)
            .complains("the git folder cannot be written")
            .complains("the MCP tool `wrap`")
            .never_says("XDG_STATE_HOME");
    }
    assert_eq!(sandbox.snapshot(""), before);
}
