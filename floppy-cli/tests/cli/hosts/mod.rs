//! `setup`, `doctor` and the plugin.

mod sharing;
mod shells;
mod trust;
mod upgrading;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use floppy_testing::{Run, Sandbox};
use serde_json::{Value, json};

use crate::{repository, with_memory};

const HOSTS_WITH_HOOKS: [&str; 6] = ["claude", "codex", "copilot", "cursor", "gemini", "opencode"];

fn settings(sandbox: &Sandbox, file: impl AsRef<Path>) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

/// The text of each file in the project and the home folder, but for floppy's own state.
fn everything(sandbox: &Sandbox) -> BTreeMap<PathBuf, String> {
    let mut files = sandbox.snapshot(&sandbox.top);
    files.retain(|path, _| !path.starts_with("home/.local") && !path.starts_with("home/.cache"));
    files.into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

fn with_settings() -> Sandbox {
    let sandbox = with_memory("");
    let json = "{\n\t\"model\": \"x\",\n\t\"hooks\": {\n\t\t\"SessionStart\": [{\"hooks\": [{\"command\": \"echo mine\"}]}]\n\t}\n}";
    for dir in [&sandbox.dir, &sandbox.home] {
        for file in
            [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".claude.json"]
        {
            sandbox.write(dir.join(file), json);
        }
        sandbox.write(
            dir.join(".codex/config.toml"),
            "# Mine\r\nmodel  = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = \"o\"\r\n",
        );
    }
    sandbox.write("CLAUDE.md", "No final newline").commit("Start");
    sandbox
}

#[test]
fn each_host_is_wired_once_passes_doctor_and_comes_out_byte_for_byte() {
    let sandbox = with_settings();
    let before = everything(&sandbox);
    let routes = HOSTS_WITH_HOOKS.into_iter().flat_map(|host| [(host, "me"), (host, "team")]);
    for (host, whom) in routes {
        sandbox.ok(&["setup", host, "--for", whom]);
        assert_eq!(sandbox.git(&["status", "--short"]).is_empty(), whom == "me", "{host}");
        sandbox.ok(&["setup", host, "--for", whom]).says("Nothing to change");
        sandbox
            .ok(&["doctor"])
            .says(&format!("{host} for {whom}: MCP: the server answers"))
            .says("tart: it answers");
        sandbox.ok(&["setup", host, "--remove"]);
        assert_eq!(everything(&sandbox), before, "{host} for {whom}");
    }
    assert!(!sandbox.has(".cursor") && !sandbox.has(".claude/skills"));
}

#[test]
fn a_file_or_a_table_that_was_empty_comes_back_as_it_was() {
    let sandbox = with_memory("");
    let entry = json!({"projects": {sandbox.dir.to_str().unwrap(): {"mcpServers": {}}}});
    for (host, file, text) in [
        ("claude", ".claude.json", "{}\n"),
        ("claude", ".claude.json", &entry.to_string()),
        ("gemini", ".gemini/settings.json", ""),
        ("gemini", ".gemini/settings.json", "\u{feff}{\r\n  \"hooks\": {\"AfterTool\": [ ]}\r\n}"),
        ("cursor", ".cursor/hooks.json", "{\"hooks\": {}}"),
        ("codex", ".codex/config.toml", "a.b = 1\nc = 2\na.d = 3\n[mcp_servers]"),
        ("codex", ".codex/config.toml", "[sandbox_workspace_write]\nwritable_roots = []\n"),
        ("opencode", ".config/opencode/opencode.jsonc", "{\n  // Nothing yet.\n}\n"),
    ] {
        let file = sandbox.home.join(file);
        sandbox.write(&file, text).ok(&["setup", host, "--for", "me"]);
        assert!(sandbox.read(&file).contains("floppy"));
        sandbox.ok(&["setup", host, "--remove"]);
        assert_eq!(sandbox.read(&file), text);
    }
}

#[test]
fn the_hosts_without_hooks_get_the_server_and_are_marked_as_not_run() {
    let sandbox = with_memory("");
    let before = everything(&sandbox);
    for host in ["vscode", "windsurf"] {
        sandbox.ok(&["setup", host]).says("has not been run there");
        assert!(sandbox.read("AGENTS.md").contains("floppy start"));
        sandbox.ok(&["doctor"]).says(host).says("MCP: the server answers");
        sandbox.ok(&["setup", host, "--remove"]);
        assert_eq!(everything(&sandbox), before);
    }
}

#[test]
fn undoing_a_set_up_keeps_a_key_in_the_settings() {
    let sandbox = with_memory("");
    let (file, settings) = (
        sandbox.home.join(".claude.json"),
        format!("{{\"key\": \"{}\"}}", floppy_testing::token()),
    );
    sandbox.write(&file, &settings).ok(&["setup", "claude"]);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.read(file), settings);
}

#[test]
fn damaged_settings_are_named_and_nothing_is_changed() {
    let sandbox = with_settings();
    let before = sandbox.write(".mcp.json", "{\"mcpServers\": ").snapshot(".");
    sandbox.run(&["setup", "claude", "--for", "team"]).exits(2).complains(".mcp.json");
    sandbox.run(&["setup", "cluade"]).exits(2).complains("did you mean `claude`");
    assert_eq!(sandbox.snapshot("."), before);
    sandbox.ok(&["setup", "zed"]).says("\"mcpServers\"");
    assert!(sandbox.read("AGENTS.md").contains("floppy start"));
}

#[test]
fn doctor_runs_no_command_that_is_not_floppys() {
    let sandbox = with_memory("");
    sandbox.ok(&["setup", "cursor"]);
    sandbox.write(
        ".cursor/hooks.json",
        sandbox.read(".cursor/hooks.json").replacen("exit 0;", "touch ran; exit 0;", 1),
    );
    sandbox.write(".floppy/config", "memory_repo=x\n");
    sandbox
        .run(&["doctor"])
        .exits(1)
        .says("floppy setup cursor --for team")
        .says("`memory_repo` is no setting");
    assert!(!sandbox.has("ran"));
}

#[test]
fn a_plain_folder_is_wired_by_its_path() {
    let sandbox = repository();
    sandbox.write_tree("my notes", "=== a.md +\n").ok(&["setup", "codex", "--dir", "my notes"]);
    assert!(
        sandbox.read("AGENTS.md").contains("--dir 'my notes'")
            && sandbox.read(".codex/config.toml").contains("\"my notes\"")
    );
    sandbox.ok(&["doctor", "--dir", "my notes"]).says("SessionStart: it answers");
}

#[test]
fn the_plugin_has_the_teams_wiring_and_its_scripts_forward() {
    let (sandbox, plugin) =
        (repository(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../floppy-agent/plugin"));
    let forward = |script: &str, arguments: &[&str]| {
        Run::from(sandbox.command(plugin.join(script), arguments).output().unwrap())
    };
    forward("scripts/init.sh", &["--repo", ".", "--language", "de"]).exits(0);
    forward("scripts/run", &["env"]).says("FLOPPY_MEMORY_LANGUAGE=de");
    sandbox.ok(&["setup", "claude", "--for", "team"]);
    sandbox.ok(&["setup", "cursor"]);
    for (shipped, written) in [
        (".mcp.json", ".mcp.json"),
        ("cursor/hooks.json", ".cursor/hooks.json"),
        ("cursor/mcp.json", ".cursor/mcp.json"),
    ] {
        assert_eq!(sandbox.read(plugin.join(shipped)), sandbox.read(written));
    }
    assert_eq!(
        settings(&sandbox, plugin.join("hooks/hooks.json"))["hooks"],
        settings(&sandbox, ".claude/settings.json")["hooks"]
    );
}

#[test]
fn a_users_own_floppy_hook_and_the_other_set_up_are_left_whole() {
    let sandbox = with_memory("");
    let own = r#"{"hooks":{"SessionStart":[{"hooks":[{"command":"floppy hook; ./audit.sh"}]}]}}"#;
    sandbox.write(".claude/settings.json", own).ok(&["setup", "claude"]);
    sandbox.ok(&["setup", "claude", "--for", "team"]);
    sandbox.ok(&["setup", "claude", "--for", "team", "--remove"]);
    assert_eq!(sandbox.read(".claude/settings.json"), own);
    assert!(sandbox.has(".claude/skills/floppy-wrap/SKILL.md"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_project_whose_path_is_not_utf8_is_read_but_no_setting_names_it() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = with_memory("");
    let moved = sandbox.top.join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::rename(&sandbox.commit("Start").dir, &moved).unwrap();
    let sandbox = sandbox.at(moved);
    sandbox.ok(&["show", "deploys", "--at", "HEAD"]).says("Fridays");
    let note = ".agent-memory/deploys.md";
    sandbox.write(note, sandbox.read(note) + "Nor on holidays.\n");
    sandbox.ok(&["check", note]);
    sandbox.ok(&["setup", "claude", "--dry-run"]).says("floppy hook");
    let shared = sandbox.ok(&["setup", "codex", "--dir", ".agent-memory", "--dry-run"]);
    shared.says("floppy hook --host codex --dir .agent-memory");

    // One person's settings name the folder by its whole path.
    let refused = sandbox.run(&["setup", "cursor", "--for", "me", "--dir", ".agent-memory"]);
    refused.exits(2).complains(r#"caf\xE9/.agent-memory", which is not UTF-8"#);
    assert!(!sandbox.has(sandbox.home.join(".cursor")));
}
