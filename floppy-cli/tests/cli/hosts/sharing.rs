//! Several routes and hosts in one project, and the files that are the user's.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{everything, settings, with_settings};
use crate::hooks::fire;
use crate::{repository, with_memory};

#[test]
fn no_set_up_adds_a_file_of_instructions_that_would_hide_another() {
    for host in floppy_agent::Host::NAMES.iter().filter(|host| **host != "windsurf") {
        for own in ["AGENTS.md", "CLAUDE.md"] {
            let sandbox = with_memory("");
            sandbox.write(own, "Mine.\n");
            for whom in ["me", "team"] {
                sandbox.ok(&["setup", host, "--for", whom]);
            }
            for file in ["AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"] {
                assert_eq!(sandbox.has(file), file == own, "{host}: {file} beside {own}");
            }
        }
    }
}

#[test]
fn opencode_keeps_the_claude_md_that_floppys_agents_md_would_hide() {
    let sandbox = repository();
    sandbox.write("CLAUDE.md", "Mine.\n").ok(&["init"]);
    sandbox.ok(&["setup", "opencode"]).says("still reads CLAUDE.md");
    assert_eq!(settings(&sandbox, "opencode.json")["instructions"], json!(["./CLAUDE.md"]));
}

#[test]
fn what_hosts_share_is_written_once_and_goes_with_the_last_of_them() {
    let sandbox = with_settings();
    sandbox.write("AGENTS.md", "Mine.\n");
    let before = everything(&sandbox);
    let hosts = ["claude", "codex", "copilot", "cursor", "gemini", "opencode"];
    for host in hosts {
        sandbox.ok(&["setup", host, "--for", "team"]);
    }
    let files = sandbox.snapshot(".");
    let wraps = files.keys().filter(|path| path.ends_with("floppy-wrap/SKILL.md"));
    assert_eq!(wraps.count(), 2, "one for Claude Code, and one for the others");
    assert_eq!(sandbox.read("AGENTS.md").matches("floppy start").count(), 1);

    for host in hosts {
        sandbox.ok(&["setup", host, "--remove"]);
        sandbox.ok(&["doctor"]).never_says("out of date").never_says("no hooks");
    }
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn copilots_server_goes_into_the_file_that_it_reads() {
    let sandbox = with_memory("");
    let own = json!({"mcpServers": {"mine": {"command": "m"}}}).to_string();
    sandbox.write(".github/mcp.json", &own).ok(&["setup", "copilot"]);
    assert!(!sandbox.has(".mcp.json") && sandbox.read(".github/mcp.json").contains("floppy"));

    sandbox.write(".mcp.json", &own).run(&["doctor"]).exits(1).says("does not start this floppy");
    sandbox.ok(&["setup", "copilot"]);
    assert_eq!(sandbox.read(".github/mcp.json"), own);
    assert!(sandbox.read(".mcp.json").contains("floppy"));
}

#[test]
fn the_plugin_and_a_set_up_are_never_both_on() {
    let sandbox = with_memory("");
    let enabled = json!({"enabledPlugins": {"floppy@floppy": true}}).to_string();
    sandbox.write(sandbox.home.join(".claude/settings.json"), &enabled);
    sandbox.ok(&["doctor"]).says("claude plugin: it is enabled").never_says("no host");
    sandbox.ok(&["setup", "claude"]);
    sandbox.ok(&["doctor"]).never_says("claude plugin");

    sandbox.write(".claude/settings.json", &enabled);
    sandbox.ok(&["setup", "claude", "--for", "team"]).says("enables floppy's plugin");
    assert_eq!(sandbox.read(".claude/settings.json"), enabled);
    assert!(!sandbox.has(".mcp.json"));
}

#[test]
fn codex_is_told_to_list_one_of_two_sets_of_skills() {
    let sandbox = with_settings();
    let before = everything(&sandbox);
    let config = sandbox.home.join(".codex/config.toml");
    sandbox.ok(&["setup", "codex"]);
    assert!(!sandbox.read(&config).contains("skills"));
    sandbox.ok(&["setup", "codex", "--for", "me"]).says("lists floppy's skills once");
    assert_eq!(sandbox.read(&config).matches("enabled = false").count(), 7);

    // The project's skills are the only ones again, so they must be on.
    sandbox.ok(&["setup", "codex", "--for", "me", "--remove"]);
    assert!(!sandbox.read(&config).contains("skills"));
    assert!(sandbox.read(&config).contains("writable_roots"));
    sandbox.ok(&["setup", "codex", "--remove"]);
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn codexs_switches_follow_the_skills_that_another_host_adds_and_removes_elsewhere() {
    let sandbox = with_settings();
    let config = sandbox.home.join(".codex/config.toml");
    sandbox.ok(&["setup", "codex"]);
    sandbox.ok(&["setup", "gemini", "--for", "me"]);
    assert_eq!(sandbox.read(&config).matches("enabled = false").count(), 7);

    sandbox.git(&["init", "--quiet", "../second"]);
    let second = sandbox.at(sandbox.top.join("second"));
    second.ok(&["init"]);
    second.ok(&["setup", "gemini", "--for", "me", "--remove"]);
    assert!(!sandbox.read(&config).contains("skills"));
}

#[test]
fn the_sandbox_stays_open_for_another_project() {
    let sandbox = with_memory("");
    sandbox.git(&["init", "--quiet", "../second"]);
    let second = sandbox.at(sandbox.top.join("second"));
    second.ok(&["init"]);
    let config = sandbox.home.join(".codex/config.toml");
    let own = format!("[projects.{:?}]\ntrust_level = \"trusted\"\n", second.dir);
    sandbox.write(&config, &own).ok(&["setup", "codex"]);
    second.ok(&["setup", "codex"]);
    assert!(!sandbox.read(&config).contains("floppy/trust"));

    sandbox.ok(&["setup", "codex", "--remove"]);
    assert_eq!(sandbox.read(&config).matches("floppy/memories").count(), 1);
    second.ok(&["setup", "codex", "--remove"]);
    assert_eq!(sandbox.read(&config), own);
}

#[test]
fn copilot_gets_each_answer_once_though_it_runs_claude_codes_hooks_too() {
    let sandbox = with_memory("");
    sandbox.ok(&["edit", "retries", "-d", "The gateway allows three tries"]);
    let event = json!({
        "hook_event_name": "UserPromptSubmit",
        "session_id": "s1",
        "timestamp": "2026-01-01T10:00:00.000Z",
        "prompt": "Does the gateway ban a fourth try?",
    });
    let first = sandbox.with("FLOPPY_HOOK_SECONDS", "60").pipe(&["hook"], &event.to_string());
    assert!(first.json()["additionalContext"].as_str().unwrap().contains("- retries — "));
    assert_eq!(fire(&sandbox, "copilot", "UserPromptSubmit", event), "");
}

#[test]
fn a_file_that_two_hosts_know_by_two_names_is_one_file() {
    let sandbox = with_memory("");
    sandbox.write("AGENTS.md", "Mine.\n").write(".agents/skills/own/SKILL.md", "Own.\n");
    sandbox.write(".claude/keep", "");
    symlink("AGENTS.md", sandbox.dir.join("CLAUDE.md")).unwrap();
    symlink("../.agents/skills", sandbox.dir.join(".claude/skills")).unwrap();
    sandbox.ok(&["setup", "codex"]);
    sandbox.ok(&["setup", "claude", "--for", "team"]);
    sandbox.ok(&["doctor"]).never_says("out of date");
    sandbox.ok(&["setup", "claude", "--remove"]);
    assert!(sandbox.read("AGENTS.md").contains("floppy start"));
    assert!(sandbox.has(".agents/skills/floppy-wrap/SKILL.md"));
}

#[test]
fn a_removal_leaves_what_may_be_anothers() {
    let sandbox = with_memory("");
    sandbox.write(".mcp.json", r#"{"mcpServers": {"floppy": {"command": "/opt/floppy"}}}"#);
    sandbox.ok(&["setup", "zed"]);
    sandbox.ok(&["setup", "copilot", "--remove"]).says("Nothing to change");

    sandbox.ok(&["setup", "windsurf"]);
    sandbox.ok(&["setup", "codex"]);
    sandbox.ok(&["setup", "codex", "--remove"]).never_says("personal set-up");
    assert!(sandbox.has("AGENTS.md"));
    sandbox.ok(&["setup", "windsurf", "--remove"]).says("personal set-up");
    assert!(!sandbox.has("AGENTS.md"));
}

#[test]
fn a_variable_before_a_hook_stays_and_doubles_nothing() {
    let sandbox = with_memory("");
    let file = ".claude/settings.local.json";
    sandbox.ok(&["setup", "claude"]);
    sandbox.write(
        file,
        sandbox.read(file).replace("floppy hook", "FLOPPY_HOOK_SECONDS=5 floppy hook"),
    );
    sandbox.ok(&["setup", "claude"]).says("Nothing to change");
    sandbox.ok(&["doctor"]).says("SessionStart: it answers");
    sandbox.ok(&["setup", "claude", "--remove"]);
    assert!(!sandbox.has(file));
}

#[test]
fn doctor_names_a_server_that_is_switched_off() {
    let sandbox = with_memory("");
    sandbox.ok(&["setup", "opencode"]);
    let mut config = settings(&sandbox, "opencode.json");
    config["mcp"]["floppy"]["enabled"] = json!(false);
    sandbox.write("opencode.json", config.to_string());
    sandbox.ok(&["doctor"]).says("server is switched off");
}
