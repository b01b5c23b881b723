//! SHA-256, as the hub writes it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::Error;

/// Copies `from` to `to`, and gives the checksum of what passed. `progress` hears of each piece's size.
pub(crate) fn copy(
    mut from: impl Read,
    mut to: impl Write,
    mut progress: impl FnMut(u64),
) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 18];
    loop {
        let length = from.read(&mut buffer)?;
        if length == 0 {
            return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
        }
        hasher.update(&buffer[..length]);
        to.write_all(&buffer[..length])?;
        progress(length as u64);
    }
}

pub(crate) fn of_file(path: &Path) -> Result<String, Error> {
    File::open(path).and_then(|file| copy(file, io::sink(), |_| {})).map_err(Error::io(path))
}
