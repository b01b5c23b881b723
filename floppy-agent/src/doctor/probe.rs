//! Runs a hook or the server as a host would.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;

use floppy_model::{clip, count, one_line};
use floppy_repo::{Site, run_within};
use serde_json::{Value, json};

/// A hook's command in this system's usual shell.
pub(super) fn in_shell(hook: &str) -> Command {
    let (shell, flags): (_, &[&str]) =
        if cfg!(windows) { ("powershell", &["-NoProfile", "-Command"]) } else { ("sh", &["-c"]) };
    let mut command = Command::new(shell);
    command.args(flags).arg(hook);
    command
}

/// Sends a hook one event, and says how it answered. `route` keeps two wirings' sessions apart.
pub(super) fn fire(site: &Site, hook: Command, route: &str, event: &str) -> Result<String, String> {
    let sent = json!({
        "hook_event_name": event,
        "session_id": format!("doctor-{}-{route}", std::process::id()),
        "cwd": site.project().root().to_string_lossy(),
        "source": "startup",
        "prompt": "doctor",
        "tool_name": "Read",
        "tool_input": {},
    });
    let output = run(site, hook, &sent)?;
    let is_off =
        site.config().get("hooks_off").is_some() || std::env::var_os("FLOPPY_HOOKS_OFF").is_some();
    let may_be_silent = is_off || !event.eq_ignore_ascii_case("SessionStart");
    if serde_json::from_str::<Value>(&output).is_ok() && output.contains("[floppy]") {
        Ok(format!("it answers with {}", count(output.len(), "byte")))
    } else if output.trim().is_empty() && may_be_silent {
        Ok("it runs, and has nothing to add".to_owned())
    } else {
        Err(format!("it printed `{}`", clip(&one_line(&output), 120)))
    }
}

/// Starts the server, and greets it.
pub(super) fn greet(site: &Site, program: &str) -> Result<String, String> {
    let client = json!({"name": "doctor", "version": "1"});
    let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
    let mut server = Command::new(program);
    server.arg("mcp");
    let output = run(site, server, &hello)?;
    if output.contains("serverInfo") { Ok("the server answers".to_owned()) } else { Err(output) }
}

fn run(site: &Site, mut command: Command, input: &Value) -> Result<String, String> {
    let mut start = || {
        let mut file = tempfile::tempfile()?;
        writeln!(file, "{input}")?;
        file.rewind()?;
        run_within(command.stdin(file).current_dir(site.project().root()), Duration::from_secs(10))
    };
    match start().map_err(|error| format!("it did not start: {error}"))? {
        (Some(status), output) if status.success() => Ok(output),
        (Some(status), output) => Err(format!("{status}: {}", clip(&one_line(&output), 200))),
        (None, _) => Err("it did not end in ten seconds".to_owned()),
    }
}
