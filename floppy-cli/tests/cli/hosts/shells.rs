//! The hook's command, in each shell that a host may use. CI has PowerShell; elsewhere it is skipped.

use std::io::Write;
use std::process::Stdio;

use floppy_testing::{Run, Sandbox};
use serde_json::json;

use super::settings;
use crate::repository;

const FOLDER: &str = "Ann's “$notes” ‘here’";

fn shells() -> Vec<std::path::PathBuf> {
    let path = std::env::var_os("PATH").unwrap();
    let find =
        |name: &str| std::env::split_paths(&path).map(|dir| dir.join(name)).find(|it| it.exists());
    ["sh", "bash", "zsh", "pwsh"].into_iter().filter_map(find).collect()
}

fn start(sandbox: &Sandbox, shell: &std::path::Path, command: &str) -> Run {
    let sandbox =
        sandbox.with("FLOPPY_HOOK_SECONDS", "60").with("POWERSHELL_TELEMETRY_OPTOUT", "1");
    let mut command = sandbox.command(shell, &["-c", command]);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let event = json!({"hook_event_name": "SessionStart", "session_id": shell});
    // Without floppy, nothing reads the event.
    write!(child.stdin.take().unwrap(), "\u{feff}{event}").ok();
    child.wait_with_output().unwrap().into()
}

fn command_in(sandbox: &Sandbox, file: &str) -> String {
    let hook = &settings(sandbox, file)["hooks"]["SessionStart"][0]["hooks"][0];
    hook["command"].as_str().unwrap().to_owned()
}

#[test]
fn a_committed_hook_answers_and_is_silent_without_floppy() {
    let sandbox = repository();
    sandbox.write_tree(FOLDER, "=== a.md +\n").ok(&["setup", "codex", "--dir", FOLDER]);
    let command = command_in(&sandbox, ".codex/hooks.json");
    for shell in shells() {
        start(&sandbox, &shell, &command).exits(0).says("[floppy]");
        let without = start(&sandbox.with("PATH", "/usr/bin:/bin"), &shell, &command).exits(0);
        assert_eq!(without.out + &without.err, "", "{shell:?}");
    }
}

#[test]
fn a_personal_hook_names_a_binary_that_is_not_on_path() {
    let sandbox = repository();
    let binary = sandbox.top.join(FOLDER).join("floppy");
    std::fs::create_dir(binary.parent().unwrap()).unwrap();
    // A copy made here could be busy: a test that forks meanwhile would hold it open.
    let original = env!("CARGO_BIN_EXE_floppy");
    assert!(
        sandbox.command("cp", &[original, binary.to_str().unwrap()]).status().unwrap().success()
    );
    sandbox.ok(&["init"]);
    Run::from(sandbox.command(&binary, &["setup", "claude"]).output().unwrap()).exits(0);
    let command = command_in(&sandbox, ".claude/settings.local.json");
    for shell in shells() {
        start(&sandbox.with("PATH", "/usr/bin:/bin"), &shell, &command).exits(0).says("[floppy]");
    }
}
