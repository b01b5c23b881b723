//! The JSON of each command, one test for each heading of the help.
//!
//! Each command runs where it has something to list, so that the fields of the items show.

use floppy_testing::Sandbox;
use serde_json::json;

use super::Recorder;
use crate::capturing::{TRAP, claude};
use crate::reflecting::new_note;
use crate::{MEMORY, add, auto_memory, repository, script, with_memory, with_remote};

#[test]
fn each_heading_of_the_help_has_a_test_here() {
    let headings: Vec<&str> = floppy_cli::groups().iter().map(|(heading, _)| *heading).collect();
    assert_eq!(headings, ["Read", "Write", "Tend", "Set up", "Plumbing"]);
}

fn run(sandbox: &Sandbox, line: &str) {
    let words = shlex::split(line).unwrap();
    sandbox.ok(&words.iter().map(String::as_str).collect::<Vec<_>>());
}

/// Commits the note `port`, and then changes the code that it cites.
fn add_drifted_note(sandbox: &Sandbox) {
    sandbox.write("src/db.rs", "// Database\nconst PORT: u16 = 5433;\n").write("src/old.rs", "");
    run(
        sandbox,
        "add port -d 'Staging listens on 5433' --body 'Once in `src/old.rs`. See [[retries]].' \
         --cite src/db.rs:2 --as-of 2026-01-05 --source claude:abc-1:1",
    );
    sandbox.commit("Note the port");
    sandbox.git(&["rm", "--quiet", "src/old.rs"]);
    sandbox.write("src/db.rs", "// Database\nconst PORT: u16 = 6543;\n").commit("Change the port");
}

fn write_transcript(sandbox: &Sandbox) {
    let turn = claude("assistant", json!(TRAP));
    let repeat = claude("assistant", json!(format!("To repeat: {TRAP}")));
    sandbox.write("../day.jsonl", format!("{turn}\n{repeat}\n"));
}

#[test]
fn reading() {
    let mut recorder = Recorder::default();
    let sandbox = with_remote();
    write_transcript(&sandbox);
    run(&sandbox, "capture ../day.jsonl");
    add_drifted_note(&sandbox);
    run(&sandbox, "mv retries retry-limit");
    sandbox.commit("Rename");
    run(&sandbox, "edit retry-limit -d 'Three tries at most' --evidence measured");
    sandbox.write_tree(MEMORY, "=== deploys.md +\nNot on Fridays. [[retry-limit]] [[gone]]\n");

    recorder.record(&sandbox, "overview", "");
    recorder.record(&sandbox, "start", "start");
    recorder.record(&sandbox, "start-budget", "start --budget 500");
    recorder.record(&sandbox, "search", "search staging --expand");
    recorder.record(&sandbox, "search-transcripts", "search chunked --transcripts");
    recorder.record(&sandbox, "show", "show port");
    recorder.record(&sandbox, "show-outline", "show retry-limit --outline");
    recorder.record(&sandbox, "show-source", "show port --source");
    recorder.record(&sandbox, "links", "links deploys --depth 2");
    recorder.record(&sandbox, "links-to", "links deploys port");
    recorder.record(&sandbox, "history", "history retry-limit");

    // `status` lists this machine's build tools, so it gets a `ps` that always lists the same.
    script(&sandbox, sandbox.top.join("bin/ps"), "echo 41 02:10 cargo");
    let path = format!("{}/bin:{}", sandbox.top.display(), std::env::var("PATH").unwrap());
    recorder.record(&sandbox.with("PATH", &path), "status", "status --flow");
    recorder.assert_covers("Read");
}

#[test]
fn writing() {
    let mut recorder = Recorder::default();
    let sandbox = with_remote();
    run(&sandbox, "add cache-size -d 'The build cache needs 40 gigabytes of disk'");

    recorder.record(&sandbox, "add", "add disk -d 'The build cache needs 60 gigabytes of disk'");
    recorder.record(&sandbox, "edit", "edit disk --append 'See [[nowhere]].' --dry-run");
    recorder.record(&sandbox, "mv-half", "mv api service --dry-run");
    recorder.record(&sandbox, "edit-split", "edit retries --split --dry-run");
    recorder.record(&sandbox, "mv", "mv retries retry-limit");
    recorder.record(&sandbox, "merge", "merge disk --into cache-size");
    recorder.record(&sandbox, "rm", "rm retry-limit --force");
    recorder.record(&sandbox, "undo", "undo");
    recorder.record(&sandbox, "undo-list", "undo --list");
    recorder.record(&sandbox, "now", "now");
    recorder.record(&sandbox, "now-set", "now set Blocked 'On the gateway.'");
    recorder.record(&sandbox, "now-append", "now append Blocked 'And on review.'");
    recorder.record(&sandbox, "now-rm", "now rm Blocked");
    sandbox.write(".floppy/branches/gone.md", "# Now\n");
    recorder.record(&sandbox, "now-clear", "now clear");
    write_transcript(&sandbox);
    recorder.record(&sandbox, "capture", "capture ../day.jsonl");
    recorder.record(&sandbox, "capture-done", "capture ../day.jsonl --done");
    recorder.record(&sandbox, "wrap", "wrap -m Remember");
    sandbox.write_tree(MEMORY, "=== deploys.md +\n[[gone]]\n");
    recorder.record(&sandbox, "wrap-refused", "wrap -m Remember");
    recorder.assert_covers("Write");
}

#[test]
fn tending() {
    let mut recorder = Recorder::default();
    let sandbox = with_memory("");
    add_drifted_note(&sandbox);
    recorder.record(&sandbox, "lint-at", "lint --at HEAD");
    recorder.record(&sandbox, "verify", "verify");
    recorder.record(&sandbox, "verify-confirm", "verify port --confirm");
    recorder.record(&sandbox, "explain", "explain too-deep");
    recorder.record(&sandbox, "report", "report -o ../page.html");

    let reads = "2026-01-01 retries\n".repeat(4) + "2026-03-01 retries\n";
    sandbox.write(".floppy/heat.log", reads);
    recorder.record(&sandbox, "heat", "heat");
    recorder.record(&sandbox, "heat-log", "heat deploys 'two words'");

    run(&sandbox, "add cache-size -d 'The build cache needs forty gigabytes of disk'");
    run(&sandbox, "add disk -d 'Forty gigabytes of disk are needed for the build cache'");
    let listed = recorder.record(&sandbox, "consolidate", "consolidate -n 1");
    let id = listed["proposals"][0]["id"].as_str().unwrap();
    run(&sandbox, "consolidate -n 1 --plan plan.toml");
    let answered = sandbox.read("plan.toml").replace(r#"decision = """#, r#"decision = "approve""#);
    sandbox.write("plan.toml", answered);
    recorder.record(&sandbox, "consolidate-approve", &format!("consolidate --approve {id}"));
    recorder.record(&sandbox, "consolidate-refused", "consolidate --apply plan.toml");

    let sandbox = with_memory("");
    sandbox.commit("Start").write_tree(MEMORY, "=== lost.md +\nSee [[gone]].\n");
    recorder.record(&sandbox, "index", "index");
    recorder.record(&sandbox, "lint", "lint");
    recorder.record(&sandbox, "lint-since", "lint --since HEAD");
    recorder.record(&sandbox, "lint-fix", "lint --fix");

    let sandbox = with_memory("");
    std::fs::remove_file(sandbox.dir.join(MEMORY).join("quota.lock")).unwrap();
    recorder.record(&sandbox, "quota-init", "quota init");
    recorder.record(&sandbox, "quota-tighten", "quota tighten api");
    recorder.record(&sandbox, "quota", "quota");
    let caps = "chars_max=100\nnote_chars_max=10000\npointers_max=8\n";
    sandbox.write(".agent-memory/quota.lock", caps).commit("Start");
    recorder.record(&sandbox, "quota-raise", "quota raise");
    sandbox.commit("Raise the cap");
    recorder.record(&sandbox, "quota-audit", "quota audit");

    let mut overfull = "=== api/INDEX.md\n".to_owned();
    let mut notes = String::new();
    for number in 0..9 {
        overfull += &format!("- [Cache {number}](cache-{number}.md) — size\n");
        notes += &format!("=== api/cache-{number}.md +\n");
    }
    sandbox.write_tree(MEMORY, &(overfull + &notes));
    recorder.record(&sandbox, "index-regroup", "index regroup");
    recorder.record(&sandbox, "index-split", "index split api");

    let sandbox = with_memory("");
    write_transcript(&sandbox);
    sandbox.write("../answer", json!({"notes": [new_note()]}).to_string());
    let reflected =
        recorder.record(&sandbox, "reflect", "reflect ../day.jsonl --with 'cat ../answer'");
    let id = reflected["items"][0]["id"].as_str().unwrap();
    recorder.record(&sandbox, "inbox", "inbox");
    recorder.record(&sandbox, "inbox-list", "inbox list");
    recorder.record(&sandbox, "inbox-show", "inbox show");
    recorder.record(&sandbox, "inbox-edit", &format!("inbox edit {id} --body Buffer."));
    recorder.record(&sandbox, "inbox-review", "inbox review");
    sandbox.write(".floppy/config.local", "writes=review\n");
    recorder.record(&sandbox, "held", "rm deploys");
    sandbox.write(".agent-memory/deploys.md", "Changed.\n");
    recorder.record(&sandbox, "inbox-approve", "inbox approve --all");
    recorder.record(&sandbox, "inbox-decline", "inbox decline --all");
    recorder.assert_covers("Tend");
}

#[test]
fn setting_up() {
    let mut recorder = Recorder::default();
    let sandbox = repository();
    recorder.record(&sandbox, "init", "init");

    let sandbox =
        with_memory("=== quota.lock\nchars_max=400\nnote_chars_max=1000\npointers_max=20\n");
    let own = "=== port.md\nStaging listens on 5433. See [[nowhere]].\n=== empty.md\n";
    sandbox.write_tree(auto_memory(&sandbox), own);
    recorder.record(&sandbox, "import", "import");
    sandbox.write_tree(auto_memory(&sandbox), "=== port.md\nStaging listens on 6543.\n");
    recorder.record(&sandbox, "import-changed", "import");
    recorder.record(&sandbox, "import-update", "import --update --link");
    sandbox.write("mem0.json", r#"[{"id":"1","memory":"Billing runs on Postgres"}]"#);
    recorder.record(&sandbox, "import-plan", "import mem0.json --plan review.toml");

    recorder.record(&sandbox, "setup", "setup cursor");
    recorder.record(&sandbox, "setup-other", "setup other");
    recorder.record(&sandbox, "doctor", "doctor");
    recorder.record(&sandbox, "model", "model");
    recorder.record(&sandbox, "model-install", "model install --dry-run");
    recorder.record(&sandbox, "model-sync", "model sync");
    recorder.record(&sandbox, "model-remove", "model remove");

    let sandbox = with_memory("");
    let store = sandbox.bare("private.git");
    let config = format!("private_repo={store}\nproject_key=app\n");
    sandbox.write(".floppy/config", config);
    recorder.record(&sandbox, "trust", "trust");
    recorder.assert_covers("Set up");
}

#[test]
fn plumbing() {
    let mut recorder = Recorder::default();
    let sandbox = with_remote();
    recorder.record(&sandbox, "env", "env");
    recorder.record(&sandbox, "link", "link");
    for (host, event) in [("claude", "SessionStart"), ("cursor", "sessionStart")] {
        let arguments = ["hook", "--host", host];
        let event = json!({"hook_event_name": event, "cwd": sandbox.dir, "session_id": host});
        let run = sandbox.with("FLOPPY_HOOK_SECONDS", "60").pipe(&arguments, &event.to_string());
        recorder.compare(&sandbox, &format!("hook-{host}"), &arguments, &run);
    }

    recorder.record(&sandbox, "lock-acquire", "lock acquire review");
    recorder.record(&sandbox, "lock-status", "lock status");
    recorder.record(&sandbox, "lock-release", "lock release");
    recorder.record(&sandbox, "lock", "lock");

    add(&sandbox, "first");
    recorder.record(&sandbox, "guard", "guard .agent-memory/first.md");
    recorder.record(&sandbox, "check", "check .agent-memory/first.md .agent-memory/MEMORY.md");
    recorder.record(&sandbox, "commit", "commit -m Remember .agent-memory");

    sandbox.write_tree("..", "=== base\n=== ours\n- [A](a.md)\n=== theirs\n- [B](b.md)\n");
    let line = "merge-driver ../base ../ours ../theirs .agent-memory/MEMORY.md";
    recorder.record(&sandbox, "merge-driver", line);

    for (name, command) in [
        ("view", json!({"command": "view", "path": "/memories/api"})),
        ("create", json!({"command": "create", "path": "/memories/a.md", "file_text": "A.\n"})),
        ("refused", json!({"command": "delete", "path": "/memories/gone.txt"})),
    ] {
        let arguments = ["--json", "memory-tool"];
        let run = sandbox.pipe(&arguments, &command.to_string());
        recorder.compare(&sandbox, &format!("memory-tool-{name}"), &arguments, &run);
    }

    let sandbox = with_memory("");
    let public = sandbox.bare("public.git");
    let private = sandbox.bare("private.git");
    let config = format!("public_repo={public}\nprivate_repo={private}\nproject_key=app\n");
    sandbox.commit("Start").write(".floppy/config", config);
    recorder.record(&sandbox, "store-check", "store --check");
    recorder.record(&sandbox, "store", "store --migrate");
    recorder.record(&sandbox, "workplace", "workplace");
    recorder.assert_covers("Plumbing");
}

#[test]
fn errors() {
    let mut recorder = Recorder::default();
    recorder.record(&repository(), "error-no-memory", "lint");
    let sandbox = with_memory("");
    recorder.record(&sandbox, "error-usage", "show --outline");
    recorder.record(&sandbox, "error-not-found", "show deplys");
    recorder.record(&sandbox, "error-refused", "rm retries");
    recorder.record(&sandbox, "error-conflict", "edit retries --append More --if-rev 0");
}
