//! Other programs, with a time limit.

use std::io::{self, Read, Seek};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// Runs `command` and gives all that it printed. There is no status if it was stopped at `limit`.
pub fn run_within(
    command: &mut Command,
    limit: Duration,
) -> io::Result<(Option<ExitStatus>, String)> {
    // A pipe would be held open by any process that it leaves behind.
    let mut output = tempfile::tempfile()?;
    let mut child = command.stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    let begun = Instant::now();
    let status = loop {
        match child.try_wait()? {
            None if begun.elapsed() < limit => {
                std::thread::sleep(Duration::from_millis(2).max(begun.elapsed() / 50))
            }
            None => break child.kill().and_then(|()| child.wait()).map(|_| None)?,
            ended => break ended,
        }
    };
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(1 << 20).read_to_end(&mut bytes)?;
    Ok((status, String::from_utf8_lossy(&bytes).into_owned()))
}
