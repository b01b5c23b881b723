//! The program that is asked, and one run of it.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::str::FromStr;
use std::time::{Duration, Instant};

use floppy_model::{clip, count, one_line};
use floppy_ops::{Failure, FailureKind};
use floppy_text::mask_secrets;

use super::presets;

/// Of each stream. No answer is this long, and a host repeats the prompt in its log.
const OUTPUT_BYTES_MAX: u64 = 2 << 20;
const POLL: Duration = Duration::from_millis(20);

/// The user's own agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reasoner {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
    /// Any program that reads a prompt on stdin and prints the answer, with its arguments.
    Command(String, Vec<String>),
}

impl FromStr for Reasoner {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "claude" => return Ok(Self::Claude),
            "codex" => return Ok(Self::Codex),
            "gemini" => return Ok(Self::Gemini),
            _ if Path::new(text).is_file() => {
                return Ok(Self::Command(text.to_owned(), Vec::new()));
            }
            _ => {}
        }
        let mut words = shlex::split(text).ok_or("a quote in it is not closed")?.into_iter();
        let program = words.next().ok_or("give claude, codex, gemini or a command")?;
        Ok(Self::Command(program, words.collect()))
    }
}

impl Reasoner {
    /// What it prints for `prompt`. A host is started in an empty folder below `state_dir`.
    pub(super) fn ask(
        &self,
        prompt: &str,
        cwd: &Path,
        state_dir: &Path,
        patience: Duration,
    ) -> Result<String, Failure> {
        let name = self.name();
        let deadline = Deadline { begun: Instant::now(), patience };
        // The same folder each time, since hosts keep a record of every folder that they have run in.
        let folder = state_dir.join("reflect");
        let prepared = std::fs::create_dir_all(&folder).and_then(|()| match self {
            Self::Claude => Ok(presets::claude(&folder)),
            Self::Codex => presets::codex(&folder, &|command| run(command, "", deadline)),
            Self::Gemini => presets::gemini(&folder),
            Self::Command(program, arguments) => {
                let mut command = Command::new(program);
                command.args(arguments).current_dir(cwd);
                Ok(command)
            }
        });
        prepared.and_then(|mut command| run(&mut command, prompt, deadline)).map_err(|error| {
            let (message, hint) = match error.kind() {
                ErrorKind::NotFound => (
                    format!("there is no program `{name}`"),
                    "install it, or give its path with `--with`",
                ),
                ErrorKind::TimedOut => (
                    format!(
                        "`{name}` gave no answer in {}, and was stopped",
                        count(patience.as_secs() as usize, "second")
                    ),
                    "allow more with `--timeout`, or send fewer moments with `-n`",
                ),
                _ => (
                    format!("`{name}` failed: {error}"),
                    "see that it answers a prompt by itself, and is logged in",
                ),
            };
            let hint = format!("{hint}; nothing was marked as reviewed");
            Failure::new(FailureKind::Io, message, hint).caused_by(error)
        })
    }

    fn name(&self) -> &str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Command(program, _) => program,
        }
    }
}

#[derive(Clone, Copy)]
struct Deadline {
    begun: Instant,
    patience: Duration,
}

/// The output of a command that succeeds in time. It talks through files, which no child can hold open.
fn run(command: &mut Command, input: &str, deadline: Deadline) -> io::Result<String> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    // Or this run would be noted as one more session to reflect on.
    command.env("FLOPPY_HOOKS_OFF", "all");
    let mut child =
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let status =
        wait(&mut child, [&stdout, &stderr], deadline).inspect_err(|_| stop(&mut child))?;
    let printed = contents(stdout)?;
    if status.success() {
        return Ok(printed);
    }
    let complaints = contents(stderr)?;
    let last_lines =
        [&complaints, &printed].map(|text| text.trim().lines().next_back().unwrap_or_default());
    let words = one_line(&mask_secrets(&last_lines.join("\n")));
    Err(io::Error::other(match words.as_str() {
        "" => status.to_string(),
        words => format!("{status}, after “{}”", clip(words, 400)),
    }))
}

fn wait(child: &mut Child, outputs: [&File; 2], deadline: Deadline) -> io::Result<ExitStatus> {
    loop {
        let status = child.try_wait()?;
        for output in outputs {
            if output.metadata()?.len() > OUTPUT_BYTES_MAX {
                return Err(io::Error::other(format!(
                    "it printed over {} MiB",
                    OUTPUT_BYTES_MAX >> 20
                )));
            }
        }
        match status {
            Some(status) => return Ok(status),
            None if deadline.begun.elapsed() > deadline.patience => {
                return Err(ErrorKind::TimedOut.into());
            }
            None => std::thread::sleep(POLL),
        }
    }
}

/// A host from npm is a script that starts the real program, and passes a request to stop on to it.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    if matches!(child.try_wait(), Ok(None)) {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(child), Signal::TERM).ok();
        let asked = Instant::now();
        while asked.elapsed() < Duration::from_secs(2) && matches!(child.try_wait(), Ok(None)) {
            std::thread::sleep(POLL);
        }
    }
    child.kill().and_then(|()| child.wait()).ok();
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_BYTES_MAX).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
