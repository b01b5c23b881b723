//! Snapshots of what other programs rely on: each command's JSON, the MCP tools and the set-up files.
//!
//! A field may be added, and a message reworded. A released field must keep its name and its type.
//! To accept a change, run these tests with `INSTA_UPDATE=always`, and read the diff.

mod commands;
mod hosts;
mod redact;

use std::collections::BTreeSet;

use floppy_testing::{Run, Sandbox};
use serde_json::Value;

/// Takes snapshots, and remembers which commands they were of.
#[derive(Default)]
struct Recorder {
    commands: BTreeSet<String>,
}

impl Recorder {
    /// Runs a command line with `--json`, and compares its exit code and output with a snapshot.
    #[track_caller]
    fn record(&mut self, sandbox: &Sandbox, name: &str, line: &str) -> Value {
        let words = shlex::split(line).unwrap();
        let mut arguments = vec!["--json"];
        arguments.extend(words.iter().map(String::as_str));
        let run = sandbox.run(&arguments);
        self.compare(sandbox, name, &arguments, &run)
    }

    #[track_caller]
    fn compare(&mut self, sandbox: &Sandbox, name: &str, arguments: &[&str], run: &Run) -> Value {
        self.commands.insert(command_name(arguments));
        let line = shlex::try_join(arguments.iter().copied()).unwrap();
        let json = redact::json(sandbox, run.json());
        let heading = redact::text(sandbox, &format!("$ floppy {line}"));
        assert_snapshot(name, &format!("{heading}\nexit code {}\n{json:#}", run.code));
        run.json()
    }

    /// Fails if a command under this heading of the help has no snapshot.
    #[track_caller]
    fn assert_covers(self, heading: &str) {
        let mut groups = floppy_cli::reference(100).into_iter();
        let (_, commands) = groups.find(|(name, _)| *name == heading).unwrap();
        for (command, _) in commands {
            let is_covered = self.commands.contains(&command);
            assert!(is_covered || NO_JSON.contains(&&*command), "`{command}` has no snapshot");
        }
    }
}

/// These print a shell script, a man page and MCP messages. `hosts` holds the last to a snapshot.
const NO_JSON: [&str; 3] = ["floppy completions", "floppy man", "floppy mcp"];

/// The command that these arguments run, such as `floppy quota raise`.
pub(crate) fn command_name(arguments: &[&str]) -> String {
    let mut name = "floppy".to_owned();
    let line = [&["floppy"], arguments].concat();
    let Ok(matches) = floppy_cli::command().try_get_matches_from(line) else {
        return name;
    };
    let mut level = &matches;
    while let Some((word, below)) = level.subcommand() {
        name = format!("{name} {word}");
        level = below;
    }
    name
}

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
