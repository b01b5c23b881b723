//! Other programs, with a time limit.
//!
//! Their output goes to files, since a pipe would be held open by any process that they leave behind.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, ExitStatus, Output};
use std::time::{Duration, Instant};

/// Runs `command` and gives the first MiB that it printed. There is no status if it was stopped at `limit`.
pub fn run_within(
    command: &mut Command,
    limit: Duration,
) -> io::Result<(Option<ExitStatus>, String)> {
    let output = tempfile::tempfile()?;
    let status = wait(command.stdout(output.try_clone()?).stderr(output.try_clone()?), limit)?;
    Ok((status, String::from_utf8_lossy(&contents(output, 1 << 20)?).into_owned()))
}

/// All that `command` prints, each stream by itself. `None` if it was stopped at `limit`.
pub(crate) fn output_within(command: &mut Command, limit: Duration) -> io::Result<Option<Output>> {
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let Some(status) = wait(command, limit)? else { return Ok(None) };
    Ok(Some(Output {
        status,
        stdout: contents(stdout, u64::MAX)?,
        stderr: contents(stderr, u64::MAX)?,
    }))
}

fn wait(command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let mut child = command.spawn()?;
    let begun = Instant::now();
    while begun.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(Duration::from_millis(2).max(begun.elapsed() / 50));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

fn contents(mut file: File, bytes_max: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(bytes_max).read_to_end(&mut bytes)?;
    Ok(bytes)
}
