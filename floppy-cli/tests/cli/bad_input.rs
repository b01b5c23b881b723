use std::os::unix::fs::symlink;
use std::process::Stdio;

use floppy_testing::{Run, Sandbox, token};
use serde_json::json;

use crate::capturing::{TRAP, claude};
use crate::contracts::command_name;
use crate::{column, repository, with_memory};

#[test]
fn each_unreadable_file_is_named_and_the_rest_is_checked() {
    let sandbox = with_memory("=== deploys.md +\n[[gone]]\n").at(".agent-memory");
    sandbox
        .write("api/binary.md", b"\x89PNG\0")
        .write("api/latin.md", b"caf\xe9")
        .write("api/huge.md", vec![b'x'; 9 << 20]);
    for (target, link) in
        [("nowhere.md", "api/dead.md"), ("self.md", "api/self.md"), ("..", "api/up")]
    {
        symlink(target, sandbox.dir.join(link)).unwrap();
    }
    assert!(sandbox.command("mkfifo", &["api/pipe.md"]).status().unwrap().success());
    let found = &sandbox.json(&["lint"])["diagnostics"];
    let unreadable = ["binary.md", "dead.md", "huge.md", "latin.md", "pipe.md", "self.md", "up"]
        .map(|name| format!("api/{name}"));
    assert_eq!(column(found, "path")[..7], unreadable);
    assert_eq!(column(found, "rule")[6..], ["unreadable-file", "broken-link"]);
    sandbox.ok(&["start"]).says("api/binary.md").says("Ship the importer");
    sandbox.run(&["show", "huge"]).exits(1).complains("past the limit of 8 MiB");
}

#[test]
fn deep_nesting_is_survived() {
    let body = ["> ".repeat(20_000), "[".repeat(50_000), "[a](".repeat(20_000), "- ".repeat(5_000)]
        .join("x\n\n");
    let sandbox = with_memory(&format!("=== deploys.md +\n{body}"));
    assert_eq!(
        column(&sandbox.json(&["lint"])["diagnostics"], "rule"),
        ["corpus-quota", "note-quota"]
    );
    sandbox.ok(&["show", "deploys", "--outline"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = with_memory(&format!("=== deploys.md +\n{}", "words ".repeat(100_000)));
    let mut child = sandbox
        .floppy(&["show", "deploys"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).err, "");
}

/// Each command line, and its exit code in the memory of [`poisoned`].
const EVERY_COMMAND: &[(&str, i32)] = &[
    ("", 0),
    ("start", 0),
    ("status --flow", 0),
    ("search poison", 0),
    ("search --regex ghp_.*", 0),
    ("search --transcripts poison", 0),
    ("search --branches --all-projects poison", 0),
    ("add bad --from HEAD", 0),
    ("now clear", 0),
    ("show bad p", 0),
    ("show bad --outline", 0),
    ("show bad --at HEAD", 0),
    ("show bad --source", 0),
    ("links bad", 0),
    ("history bad", 0),
    ("add twin -d 'The poison note'", 0),
    ("edit bad --append More --dry-run", 0),
    ("mv bad worse --dry-run", 0),
    ("rm bad --force --dry-run", 0),
    ("merge bad --into deploys --dry-run", 0),
    ("now", 0),
    ("now set Next Rest --dry-run", 0),
    ("now append Next Rest --dry-run", 0),
    ("now rm Next --dry-run", 0),
    ("capture ../day.jsonl", 0),
    ("undo --dry-run", 0),
    ("wrap -m Remember", 1),
    ("lint", 1),
    ("lint --format=sarif", 1),
    ("lint --format=github", 1),
    ("lint --unsafe-fixes --dry-run", 1),
    ("explain secret", 0),
    ("index", 0),
    ("index split --dry-run", 0),
    ("index regroup", 0),
    ("quota", 0),
    ("quota init", 0),
    ("quota raise", 1),
    ("quota tighten --dry-run", 0),
    ("quota audit", 1),
    ("heat", 0),
    ("verify", 0),
    ("consolidate", 0),
    ("reflect ../night.jsonl --dry-run", 0),
    ("reflect ../night.jsonl --with 'cat code.rs'", 1),
    ("inbox", 0),
    ("inbox list", 0),
    ("inbox show", 0),
    ("inbox approve --all --dry-run", 0),
    ("inbox decline --all --dry-run", 0),
    ("inbox edit x -d A", 1),
    ("inbox review", 2),
    ("report -o ../page.html", 0),
    ("init --dry-run", 0),
    ("import ../notes --dry-run", 0),
    ("setup codex --dry-run", 0),
    ("doctor", 0),
    ("trust", 0),
    ("model", 0),
    ("model install --dry-run", 0),
    ("model sync", 2),
    ("model remove", 0),
    ("completions bash", 0),
    ("man", 0),
    ("mcp", 0),
    ("memory-tool", 0),
    ("hook", 0),
    ("lock", 1),
    ("lock acquire", 1),
    ("lock status", 1),
    ("lock release", 0),
    ("guard .agent-memory/bad.md", 1),
    ("check .agent-memory", 1),
    ("commit -m Remember .agent-memory", 1),
    ("store", 2),
    ("workplace", 1),
    ("link", 0),
    ("merge-driver ../notes/n.md docs/statuses/NOW.md AGENTS.md", 1),
    ("env", 0),
];

/// A project with a secret and terminal escapes wherever a command may quote from.
fn poisoned() -> Sandbox {
    let poison = format!("poison \x1b[2J\u{9b} {} [[gone]]", token());
    let note = format!(
        "---\ndescription: {poison}\ntype: {poison}\nsource: claude:abc-1:1\n---\n# {poison}\n"
    );
    let sandbox = with_memory("");
    sandbox.write("code.rs", &poison).commit("Start");
    sandbox.ok(&["add", "cites", "-d", "Cited", "--body", "[[bad]]", "--cite", "code.rs"]);
    sandbox.ok(&["lock", "acquire", &poison]);
    for file in [".agent-memory/bad.md", ".agent-memory/private/p.md", "../notes/n.md"] {
        sandbox.write(file, &note);
    }
    let caps = "chars_max=900000\nnote_chars_max=10000\npointers_max=200\n";
    sandbox.write(".agent-memory/quota.lock", caps).commit(&poison);

    sandbox.write(".agent-memory/new.md", &note);
    sandbox.write("code.rs", format!("{poison} changed"));
    sandbox.write("AGENTS.md", &poison);
    sandbox.write("docs/statuses/NOW.md", format!("# Now\n\n## Next\n\n{poison}\n"));
    sandbox.write(".floppy/heat.log", format!("2026-01-01 bad\n{poison}\n"));
    sandbox.write(".floppy/config", format!("memory_language={poison}\n{poison}\n"));
    let turn = claude("assistant", json!(format!("{TRAP} {poison}")));
    sandbox.write("../day.jsonl", format!("{turn}\n")).ok(&["capture", "../day.jsonl"]);
    // A note has the first line as its source, so only the second is unsaved.
    let unsaved = claude("user", json!(format!("Never paste {poison} into a ticket.")));
    sandbox.write("../night.jsonl", format!("{turn}\n{unsaved}\n"));
    sandbox.write(".floppy/config.local", "writes=review").ok(&["rm", "new"]);
    std::fs::remove_file(sandbox.dir.join(".floppy/config.local")).unwrap();
    sandbox
}

fn arguments(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

fn every_command_name() -> Vec<String> {
    let groups = floppy_cli::reference(100).into_iter();
    groups.flat_map(|(_, commands)| commands).map(|(name, _)| name).collect()
}

#[test]
fn no_command_shows_a_secret_or_a_control_character() {
    let sandbox = poisoned();
    let start = json!({"hook_event_name": "SessionStart", "cwd": sandbox.dir}).to_string();
    let sandbox = sandbox.with("FLOPPY_HOOK_SECONDS", "60");
    let mut untried = every_command_name();
    let mut wrong_codes = Vec::new();
    for (line, code) in EVERY_COMMAND {
        let words = shlex::split(line).unwrap();
        let words = arguments(&words);
        untried.retain(|name| *name != command_name(&words));
        for format in [&[][..], &["--json"]] {
            let input = match *line {
                "hook" => start.as_str(),
                "memory-tool" => r#"{"command": "view", "path": "/memories/bad.md"}"#,
                _ => "",
            };
            let run = sandbox.pipe(&[&words, format].concat(), input);
            let run = run.never_says("\x1b").never_says("\u{9b}").never_says(&token()[4..14]);
            if run.code != *code {
                wrong_codes
                    .push(format!("`{line}` exits {}: {:.200}{}", run.code, run.out, run.err));
            }
        }
    }
    assert!(wrong_codes.is_empty(), "{wrong_codes:#?}");
    assert!(untried.is_empty(), "add these to the table: {untried:?}");
}

#[test]
fn an_unknown_option_is_misuse_for_every_command_and_writes_nothing() {
    let sandbox = with_memory("");
    let before = sandbox.snapshot(&sandbox.top);
    for name in every_command_name() {
        let mut words: Vec<&str> = name.split(' ').skip(1).collect();
        words.push("--frobnicate");
        // To a host, any other code of a hook is an error.
        let code = if name == "floppy hook" { 0 } else { 2 };
        let run = sandbox.run(&words).exits(code).complains("--frobnicate");
        assert_eq!(run.out, "", "{name}");
    }
    assert_eq!(sandbox.snapshot(&sandbox.top), before);
}

#[test]
fn with_no_memory_each_command_that_needs_one_says_so_on_stderr() {
    const NEED_NONE: [&str; 11] = [
        "init",
        "model",
        "explain",
        "completions",
        "man",
        "mcp",
        "hook",
        "merge-driver",
        "doctor",
        "store",
        "workplace",
    ];
    let sandbox = repository();
    for (line, _) in EVERY_COMMAND {
        let words = shlex::split(line).unwrap();
        if words.first().is_some_and(|command| NEED_NONE.contains(&command.as_str())) {
            continue;
        }
        let run = sandbox.run(&arguments(&words));
        // Its standard output is all that the model is told.
        if *line == "memory-tool" {
            run.exits(2).says("floppy init");
            continue;
        }
        assert_eq!((run.code, run.out.as_str()), (2, ""), "{line}: {}", run.err);
        run.complains("floppy init");
    }
}

#[test]
fn a_suggested_command_quotes_the_names_in_it() {
    let name = "old port; false";
    let sandbox = with_memory(&format!("=== {name}.md +\n"));
    sandbox.write("my db.rs", "port = 5433\n").ok(&["edit", name, "--cite", "my db.rs"]);
    let show = "`floppy show 'old port; false'`";
    sandbox.run(&["edit", name, "--replace", "absent", "x"]).exits(1).complains(show);
    sandbox.run(&["edit", name, "--append", "x", "--if-rev", "00000000"]).exits(1).complains(show);
    std::fs::remove_file(sandbox.dir.join("my db.rs")).unwrap();
    sandbox.ok(&["show", name]).says("`floppy verify 'old port; false'`");
    sandbox
        .run(&["verify", name, "--confirm"])
        .exits(1)
        .complains("`floppy edit 'old port; false' --uncite 'my db.rs'`");
}
