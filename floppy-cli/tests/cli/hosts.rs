//! `setup`, `doctor` and the plugin.

use std::path::Path;

use floppy_testing::{Run, Sandbox};

use crate::{repository, with_memory};

const HOSTS: [&str; 4] = ["claude", "codex", "cursor", "gemini"];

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
    let everything = || {
        (
            sandbox.snapshot("."),
            [".codex", ".cursor", ".gemini", ".agents", ".claude.json"]
                .map(|dir| sandbox.snapshot(sandbox.home.join(dir))),
        )
    };
    let before = everything();
    for (host, whom) in HOSTS.into_iter().flat_map(|host| [(host, "me"), (host, "team")]) {
        sandbox.ok(&["setup", host, "--for", whom]);
        assert_eq!(sandbox.git(&["status", "--short"]).is_empty(), whom == "me", "{host}");
        sandbox.ok(&["setup", host, "--for", whom]).says("Nothing to change");
        sandbox
            .ok(&["doctor"])
            .says(&format!("{host} for {whom}: MCP: the server answers"))
            .says("tart: it answers");
        sandbox.ok(&["setup", host, "--remove"]);
        assert_eq!(everything(), before, "{host} for {whom}");
    }
    assert!(!sandbox.has(".cursor") && !sandbox.has(".claude/skills"));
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
        sandbox.read(".cursor/hooks.json").replace("; fi", "; fi; touch ran"),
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
        ("hooks/hooks.json", ".claude/settings.json"),
        (".mcp.json", ".mcp.json"),
        ("cursor/hooks.json", ".cursor/hooks.json"),
        ("cursor/mcp.json", ".cursor/mcp.json"),
    ] {
        assert_eq!(sandbox.read(plugin.join(shipped)), sandbox.read(written));
    }
    let hooks: serde_json::Value =
        serde_json::from_str(&sandbox.read(".cursor/hooks.json")).unwrap();
    let without_floppy = sandbox
        .with("PATH", "/nowhere")
        .command("/bin/sh", &["-c", hooks["hooks"]["sessionStart"][0]["command"].as_str().unwrap()])
        .output()
        .unwrap();
    assert!(
        without_floppy.status.success()
            && without_floppy.stdout.is_empty()
            && without_floppy.stderr.is_empty()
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
