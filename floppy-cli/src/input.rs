//! Text that the user gives.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::Command;

use floppy_model::{Text, limits};
use floppy_ops::{Failure, FailureKind};

/// The argument itself, or standard input if it is `-`.
pub(crate) fn text(argument: String) -> Result<String, Failure> {
    if argument == "-" { stdin() } else { Ok(argument) }
}

pub(crate) fn stdin() -> Result<String, Failure> {
    let unreadable = |reason: String| {
        Failure::usage(format!("cannot read standard input: {reason}"), "give it UTF-8 text")
    };
    let mut bytes = Vec::new();
    io::stdin()
        .take(limits::FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(error.to_string()))?;
    Ok(Text::decode(bytes).map_err(|reason| unreadable(reason.to_string()))?.as_str().to_owned())
}

/// Whether a person is there to answer.
pub(crate) fn is_at_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Some hosts give their agent's commands a terminal, so their variables are looked at too.
pub(crate) fn is_typed_by_a_person() -> bool {
    const OF_AGENTS: [&str; 7] = [
        "AI_AGENT",
        "CLAUDECODE",
        "CODEX_THREAD_ID",
        "COPILOT_CLI",
        "CURSOR_AGENT",
        "GEMINI_CLI",
        "OPENCODE",
    ];
    is_at_terminal() && OF_AGENTS.iter().all(|name| std::env::var_os(name).is_none())
}

/// Runs the user's editor on `file`, and waits for it.
pub(crate) fn open_editor(file: &Path) -> Result<(), Failure> {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.trim().is_empty());
    let chosen = chosen.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    let words = shlex::split(&chosen)
        .filter(|words| !words.is_empty() && !Path::new(&chosen).is_file())
        .unwrap_or(vec![chosen.clone()]);
    let reason = match Command::new(&words[0]).args(&words[1..]).arg(file).status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    };
    Err(Failure::new(
        FailureKind::Io,
        format!("the editor `{chosen}` failed: {reason}"),
        format!("check $EDITOR; the draft is kept at {}", file.display()),
    ))
}

/// Asks on stderr and reads one line. `None` at the end of the input.
pub(crate) fn answer(question: &str) -> Option<String> {
    crate::ui::say(&question);
    io::stdin().lines().next()?.ok().map(|line| line.trim().to_owned())
}
