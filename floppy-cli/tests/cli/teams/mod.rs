//! Branches, reviews, and one person's settings and projects.

mod merging;
mod other_branches;
mod personal;
mod projects;
mod reviewing;
mod statuses;

use floppy_testing::Sandbox;

use crate::with_remote;

/// A pushed memory whose config has one more line.
fn with_setting(line: &str) -> Sandbox {
    let sandbox = with_remote();
    let config = sandbox.read(".floppy/config");
    sandbox.write(".floppy/config", format!("{config}{line}\n")).commit("Configure");
    sandbox.git(&["push", "--quiet"]);
    sandbox
}

fn start_branch(sandbox: &Sandbox, name: &str) {
    sandbox.git(&["switch", "--quiet", "--create", name, "main"]);
}

fn switch(sandbox: &Sandbox, name: &str) {
    sandbox.git(&["switch", "--quiet", name]);
}
