//! `FLOPPY_LOG`: says on stderr what floppy is doing.

use std::io::{self, Write};

use floppy_ops::safe_text;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::prelude::*;

use crate::ui::say;

/// Starts the log if `FLOPPY_LOG` asks for it.
pub(crate) fn start() {
    let Some(value) = std::env::var_os("FLOPPY_LOG") else { return };
    let Some(filter) = filter(&value.to_string_lossy()) else {
        say(
            &"note: FLOPPY_LOG is not understood; set it to `debug`, or as in `floppy_agent=debug`",
        );
        return;
    };
    let lines =
        tracing_subscriber::fmt::layer().with_timer(Uptime::default()).with_writer(|| Masked);
    // A program that embeds this one may have a log of its own, which then stays.
    tracing_subscriber::registry().with(lines).with(filter).try_init().ok();
}

/// A level for all of floppy, or levels for single modules.
fn filter(value: &str) -> Option<Targets> {
    let level = match value.trim().to_lowercase().as_str() {
        "" | "0" | "false" => LevelFilter::OFF,
        "1" | "true" => LevelFilter::DEBUG,
        directives if directives.contains('=') => return directives.parse().ok(),
        level => level.parse().ok()?,
    };
    // The MCP library logs whole requests, which hold the text of notes.
    Some(Targets::new().with_target("floppy", level))
}

/// Stderr, with secrets masked and control characters replaced. It is given one whole event at a time.
struct Masked;

impl Write for Masked {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(safe_text(&String::from_utf8_lossy(event)).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
