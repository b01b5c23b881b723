//! The library on real files, in a scratch home.
#![allow(clippy::unwrap_used)]

mod lint;
mod names;
mod plain_folders;
mod workspace;

use std::time::Duration;

use floppy_model::Memory;
use floppy_repo::{Environment, Site, Workspace};
use floppy_testing::Sandbox;

/// A repository with these files. No test here runs the binary.
fn repository(fixture: &str) -> Sandbox {
    let sandbox = Sandbox::new("floppy");
    sandbox.write_tree("", fixture);
    sandbox
}

fn environment(sandbox: &Sandbox) -> Environment {
    let mut environment = Environment::new(&sandbox.dir, &sandbox.home);
    environment.hostname = "laptop".to_owned();
    environment
}

/// The plain folder `dir` of the repository.
fn folder(sandbox: &Sandbox, dir: &str) -> Workspace {
    Workspace::new(Site::folder(&environment(sandbox), dir.as_ref()).unwrap())
}

fn notes(memory: &Memory) -> Vec<&str> {
    memory.notes().map(|note| note.path().as_str()).collect()
}

/// Waits until every file is old enough for its stamp to be trusted.
fn settle(workspace: &Workspace) {
    loop {
        workspace.refresh();
        if workspace.listing().entries().iter().all(|entry| entry.version().is_some()) {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
