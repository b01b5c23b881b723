//! What a host reads: the MCP tools, and the files that `setup` writes.

use serde_json::json;

use super::{assert_snapshot, redact};
use crate::mcp::Client;
use crate::with_memory;

#[test]
fn the_mcp_tools() {
    let sandbox = with_memory("");
    let mut client = Client::new(&sandbox);
    assert_snapshot("mcp-tools", &format!("{:#}", client.ask("tools/list", json!({}))));
    client.close();
}

#[test]
fn the_set_up_files_of_each_host() {
    for host in floppy_agent::Host::NAMES.iter().copied().chain(["other"]) {
        let mut page = String::new();
        for audience in ["me", "team"] {
            page += &format!("$ floppy setup {host} --for {audience}\n");
            page += &files_written(&["setup", host, "--for", audience]);
        }
        assert_snapshot(&format!("files-{host}"), &page);
    }
}

/// The new files in the project and in the home folder, but for floppy's own state.
fn files_written(arguments: &[&str]) -> String {
    let sandbox = with_memory("");
    let before = sandbox.snapshot(&sandbox.top);
    sandbox.ok(arguments);
    let mut page = String::new();
    for (path, bytes) in sandbox.snapshot(&sandbox.top) {
        if before.get(&path) == Some(&bytes) || path.starts_with("home/.local") {
            continue;
        }
        let text = String::from_utf8(bytes).unwrap();
        let shown = match text.split_once("\n---\n") {
            // A host parses a skill's frontmatter. The rest is prose for the agent.
            Some((frontmatter, _)) if path.ends_with("SKILL.md") => frontmatter,
            // Only the command in the plugin depends on the set-up.
            _ if path.ends_with("floppy.js") => {
                text.lines().find(|it| it.contains("--host")).unwrap()
            }
            _ => text.trim_end(),
        };
        page += &format!("=== {}\n{shown}\n\n", path.display());
    }
    redact::text(&sandbox, &page)
}
