//! Runs the binary as a user whom permissions bind.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use floppy_testing::{Run, Sandbox};

const NOBODY: u32 = 65534;

/// Root may write anywhere, so it gives the sandbox to another user, who runs a copy of the binary.
pub(crate) struct Unprivileged<'a> {
    sandbox: &'a Sandbox,
    is_root: bool,
}

impl<'a> Unprivileged<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox) -> Self {
        let is_root = sandbox.dir.metadata().unwrap().uid() == 0;
        fs::copy(env!("CARGO_BIN_EXE_floppy"), sandbox.top.join("floppy")).unwrap();
        if is_root {
            let owner = format!("{NOBODY}:{NOBODY}");
            assert!(sandbox.command("chown", &["-R", &owner, ".."]).status().unwrap().success());
        }
        Self { sandbox, is_root }
    }

    pub(crate) fn floppy(&self, arguments: &[&str]) -> Command {
        // The shell starts it, as a file that this process has just written may still be busy.
        let script = [&["-c", "exec ../floppy \"$@\"", "sh"], arguments].concat();
        let mut command = self.sandbox.command("sh", &script);
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        self.floppy(arguments).output().unwrap().into()
    }
}
