//! The wiring that the first release wrote.

use floppy_testing::Sandbox;
use serde_json::{Value, json};

use super::settings;
use crate::with_memory;

const BLOCK: &str = "<!-- floppy:setup -->\n@AGENTS.md\n<!-- /floppy:setup -->\n";
const SKILL: &str =
    "Old.\n<!-- Written by `floppy setup`. Delete this line to keep your changes. -->\n";

fn old_hooks(command: &str, events: &[&str]) -> Value {
    let command = format!("if command -v floppy >/dev/null 2>&1; then {command}; fi");
    let ours = json!({"hooks": [{"type": "command", "command": command, "timeout": 25}]});
    let theirs = json!({"hooks": [{"type": "command", "command": "echo mine"}]});
    events.iter().map(|event| (*event, json!([ours, theirs]))).collect()
}

fn server() -> Value {
    json!({"floppy": {"command": "floppy", "args": ["mcp"]}})
}

fn upgrade(sandbox: &Sandbox, host: &str) {
    let hint = format!("floppy setup {host} --for team");
    sandbox.ok(&["doctor"]).says("SessionStart: it answers").says(&hint);
    sandbox.ok(&["setup", host, "--for", "team"]);
    sandbox.ok(&["doctor"]).never_says(&hint);
}

#[test]
fn claude_code_loses_the_file_that_hid_agents_md() {
    let sandbox = with_memory("");
    let hooks = old_hooks("floppy hook", &["SessionStart", "UserPromptSubmit", "PostToolUse"]);
    sandbox.write(".claude/settings.json", json!({"hooks": hooks}).to_string());
    sandbox.write(".mcp.json", json!({"mcpServers": server()}).to_string());
    sandbox.write("CLAUDE.md", BLOCK).write("CLAUDE.local.md", format!("Mine.\n\n{BLOCK}"));
    sandbox.write(".git/info/exclude", "/CLAUDE.local.md\n");
    upgrade(&sandbox, "claude");
    assert!(!sandbox.has("CLAUDE.md"));

    sandbox.ok(&["setup", "claude", "--for", "me"]);
    assert_eq!(sandbox.read("CLAUDE.local.md"), "Mine.\n");
    assert!(!sandbox.git(&["status", "--short"]).contains("CLAUDE.local.md"));
}

#[test]
fn gemini_loses_its_compress_hook_its_import_and_its_own_skills() {
    let sandbox = with_memory("");
    let events = ["SessionStart", "BeforeAgent", "AfterTool", "PreCompress"];
    let old =
        json!({"hooks": old_hooks("floppy hook --host gemini", &events), "mcpServers": server()});
    sandbox.write(".gemini/settings.json", old.to_string()).write("GEMINI.md", BLOCK);
    sandbox.write(".gemini/skills/floppy-wrap/SKILL.md", SKILL);
    sandbox.write(".gemini/skills/floppy-start/SKILL.md", "Changed by hand.\n");
    upgrade(&sandbox, "gemini");
    let compress = &settings(&sandbox, ".gemini/settings.json")["hooks"]["PreCompress"];
    assert_eq!(*compress, json!([old["hooks"]["PreCompress"][1]]));
    assert!(!sandbox.has("GEMINI.md") && !sandbox.has(".gemini/skills/floppy-wrap"));
    assert!(
        sandbox.has(".gemini/skills/floppy-start") && sandbox.has(".agents/skills/floppy-wrap")
    );
}

#[test]
fn codex_keeps_each_hook_in_its_place_and_the_users_own_keys() {
    let sandbox = with_memory("");
    let events = ["SessionStart", "UserPromptSubmit", "PostToolUse"];
    let hooks = old_hooks("floppy hook --host codex", &events);
    sandbox.write(".codex/hooks.json", json!({"hooks": hooks}).to_string());
    let server = "[mcp_servers.floppy]\ncommand = \"floppy\"\nargs = [\"mcp\"]\ncwd = '.' # mine\n";
    sandbox.write(".codex/config.toml", server);
    upgrade(&sandbox, "codex");
    let start = &settings(&sandbox, ".codex/hooks.json")["hooks"]["SessionStart"];
    assert!(start[0]["hooks"][0]["command"].as_str().unwrap().starts_with("floppy hook"));
    assert_eq!(start[0]["hooks"][0]["timeout"], 25);
    assert_eq!(start[1], hooks["SessionStart"][1]);
    let config = sandbox.read(".codex/config.toml");
    assert!(config.starts_with(server) && config.contains("[mcp_servers.floppy.tools.wrap]"));
}
