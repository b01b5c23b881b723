//! How each host is asked one question with its tools, hooks and MCP servers off.
//!
//! The user's own settings stay in force otherwise, since they hold the login and the model.

use std::io;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

/// The features that give Codex a tool or a hook. Without `code_mode_host`, its script tool runs nothing.
const CODEX_FEATURES: [&str; 12] = [
    "apps",
    "browser_use",
    "code_mode_host",
    "computer_use",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "plugins",
    "shell_tool",
    "unified_exec",
    "view_image",
];

fn in_folder(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    command
}

pub(super) fn claude(folder: &Path) -> Command {
    let mut command = in_folder("claude", folder);
    command.args(["--print", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"]);
    command.args(["--no-session-persistence", "--settings", r#"{"disableAllHooks":true}"#]);
    command
}

/// Codex has no switch for all tools, and refuses a name that it does not know. So it is asked what it has.
pub(super) fn codex(
    folder: &Path,
    output_of: &dyn Fn(&mut Command) -> io::Result<String>,
) -> io::Result<Command> {
    #[derive(Deserialize)]
    struct Server {
        name: String,
    }
    let features = output_of(in_folder("codex", folder).args(["features", "list"]))?;
    let known: Vec<&str> = features.lines().filter_map(|it| it.split_whitespace().next()).collect();
    let mut switches = Vec::new();
    for feature in CODEX_FEATURES.into_iter().filter(|feature| known.contains(feature)) {
        switches.extend(["--disable", feature]);
    }
    // With plugins off, their servers are not listed.
    let servers =
        output_of(in_folder("codex", folder).args(&switches).args(["mcp", "list", "--json"]))?;
    let servers: Vec<Server> = serde_json::from_str(&servers)?;
    // A string of JSON is one of TOML too.
    let off = servers.into_iter().map(|it| format!("{}={{enabled=false}}", Value::from(it.name)));
    let off = format!("mcp_servers={{{}}}", off.collect::<Vec<_>>().join(","));

    let mut command = in_folder("codex", folder);
    command.args(["exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only"]);
    command.args(switches);
    for setting in [&off, "agents.enabled=false", "web_search=disabled"] {
        command.args(["-c", setting]);
    }
    command.arg("-");
    Ok(command)
}

pub(super) fn gemini(folder: &Path) -> io::Result<Command> {
    const POLICY: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n";
    let settings = json!({"tools": {"core": []}, "hooksConfig": {"enabled": false}, "skills": {"enabled": false}});
    std::fs::create_dir_all(folder.join(".gemini"))?;
    std::fs::write(folder.join(".gemini/settings.json"), settings.to_string())?;
    std::fs::write(folder.join("no-tools.toml"), POLICY)?;
    let mut command = in_folder("gemini", folder);
    // The folder holds only what was just written, and its settings count only with trust.
    command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    // Or it would start itself a second time, out of reach of the time limit.
    command.env("GEMINI_CLI_NO_RELAUNCH", "true");
    command.args(["--policy", "no-tools.toml", "--extensions", "none"]);
    command.args(["--allowed-mcp-server-names", "none"]);
    Ok(command)
}
