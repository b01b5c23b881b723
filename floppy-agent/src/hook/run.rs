//! A command that the agent has run, and what came of it.

use anstream::adapter::strip_str;

use super::event::Event;
use super::shell;
use crate::host::FailureSign;

/// Of a longer output, this much of the start and this much of the end is read.
const OUTPUT_END_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Succeeded,
    Failed,
    /// The host does not say, or a pipe has hidden it.
    Unknown,
}

pub(super) struct Run {
    /// The command line, without floppy's own commands.
    pub(super) command: String,
    /// Its output without colours. It is empty if floppy's own is mixed in.
    pub(super) output: String,
    pub(super) status: Status,
}

impl Run {
    pub(super) fn of(event: &Event, sign: FailureSign) -> Option<Self> {
        let line = event.command()?;
        let command = shell::without_floppy(line);
        let output = if command == line { ends(&event.output()) } else { String::new() };
        let has_failed =
            event.is_failure() || sign == FailureSign::Text && tells_of_failure(&output);
        let is_untold = sign == FailureSign::Untold || shell::can_hide_failure(line);
        let status = if has_failed {
            Status::Failed
        } else if is_untold {
            Status::Unknown
        } else {
            Status::Succeeded
        };
        Some(Self { command, output, status })
    }
}

fn ends(output: &str) -> String {
    let head = output.floor_char_boundary(OUTPUT_END_BYTES);
    let tail = output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_END_BYTES)).max(head);
    strip_str(&[&output[..head], &output[tail..]].concat()).to_string()
}

/// The host's words come after the program's, in the last few lines.
fn tells_of_failure(output: &str) -> bool {
    let code = output.lines().rev().take(5).find_map(|line| {
        let line = line.to_lowercase();
        let (_, rest) = line.rsplit_once("exit code")?;
        rest.trim_matches([':', ' ', '>']).parse::<i64>().ok()
    });
    code.is_some_and(|code| code != 0)
}
