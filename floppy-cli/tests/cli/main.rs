//! The real binary, on real files and real git, in a scratch home.
#![allow(clippy::unwrap_used)]

mod absent;
#[cfg(unix)]
mod bad_input;
mod capturing;
mod consolidating;
#[cfg(unix)]
mod contracts;
mod drift;
#[cfg(unix)]
mod exposure;
mod failures;
mod gate;
mod help;
mod history;
mod hooks;
#[cfg(unix)]
mod hosts;
mod importing;
mod inbox;
mod init;
#[cfg(unix)]
mod layouts;
mod lint;
mod mcp;
mod meaning;
#[cfg(unix)]
mod memory_tool;
mod model;
mod nudging;
mod pins;
#[cfg(unix)]
mod privacy;
#[cfg(unix)]
mod pulling;
#[cfg(unix)]
mod read_only;
mod reading;
mod readme;
#[cfg(unix)]
mod recovery;
#[cfg(unix)]
mod reflecting;
mod regrouping;
mod safety;
mod searching;
#[cfg(unix)]
mod stores;
mod syncing;
mod teams;
mod tending;
mod triggers;
#[cfg(unix)]
mod unprivileged;
mod workspace;
mod writing;

use floppy_testing::Sandbox;
use serde_json::Value;

const MEMORY: &str = ".agent-memory";

/// An empty repository.
fn repository() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_floppy"))
}

/// A repository with a small memory that has no errors, and `more` written over it.
fn with_memory(more: &str) -> Sandbox {
    let sandbox = repository();
    sandbox.write(".floppy/config", "machine_key=laptop\nnote_stale_days=99999\n");
    sandbox.write(".gitignore", "/.agent-memory/private\n/.agent-memory/common/\n");
    sandbox.write("docs/statuses/NOW.md", "# Now\n\n## Next\n\nShip the importer.\n");
    sandbox.write_tree(
        MEMORY,
        "
=== MEMORY.md
# Memory

- [Deploys](deploys.md) — when not to
- [API](api/INDEX.md) — the service
=== deploys.md +
No deploys on Fridays. See [[retries]].
=== api/INDEX.md
# API

- [Retries](retries.md) — how often
=== api/retries.md +
## Limit

Three tries.

## Why

The gateway bans a fourth.
=== quota.lock
# Measured in June.
chars_max=100000
note_chars_max=10000
pointers_max=200
",
    );
    sandbox.write_tree(MEMORY, more);
    sandbox
}

/// A committed memory, pushed to a bare remote.
fn with_remote() -> Sandbox {
    let sandbox = with_memory("");
    sandbox.commit("Start").git(&["remote", "add", "origin", &sandbox.bare("remote.git")]);
    sandbox.git(&["push", "--quiet", "--set-upstream", "origin", "main"]);
    sandbox
}

/// Another clone of that remote.
fn clone(sandbox: &Sandbox, name: &str) -> Sandbox {
    sandbox.at(&sandbox.top).git(&["clone", "--quiet", "remote.git", name]);
    sandbox.at(sandbox.top.join(name))
}

/// Every commit that the remote has, with its changes.
fn remote_history(sandbox: &Sandbox) -> String {
    sandbox.at(sandbox.top.join("remote.git")).git(&["log", "--all", "--patch", "--text"])
}

fn add(sandbox: &Sandbox, slug: &str) {
    sandbox.ok(&["add", slug, "-d", &format!("The fact called {slug}")]);
}

fn wrap(sandbox: &Sandbox) -> floppy_testing::Run {
    sandbox.run(&["wrap", "-m", "Remember"])
}

#[cfg(unix)]
fn script(sandbox: &Sandbox, path: impl AsRef<std::path::Path>, body: &str) {
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    sandbox.write(&path, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(sandbox.dir.join(path), mode).unwrap();
}

/// One text field of each item in a JSON list.
fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap_or("null")).collect()
}

/// Where Claude Code keeps the auto-memory of the sandbox's repository.
fn auto_memory(sandbox: &Sandbox) -> std::path::PathBuf {
    let name = sandbox.dir.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.home.join(".claude/projects").join(name).join("memory")
}
