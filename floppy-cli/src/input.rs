//! Text that the user gives.

use std::io::{self, Read};

use floppy_model::{Text, limits};
use floppy_ops::Failure;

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
