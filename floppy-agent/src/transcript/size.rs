//! How long a transcript is, without reading it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Transcript;
use super::opencode::Database;

/// A transcript's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    /// It is gone or empty, or is a subagent's session in a database.
    Nothing,
    /// A file's.
    Bytes(u64),
    /// That of a session in a database.
    Messages(usize),
    /// The database is there, and cannot be read.
    Unknown,
}

/// Measures many transcripts, and opens each database once.
#[derive(Default)]
pub(crate) struct Gauge {
    databases: BTreeMap<PathBuf, Option<Database>>,
}

impl Gauge {
    pub(crate) fn size(&mut self, transcript: &Transcript) -> Size {
        let bytes = match transcript.path.metadata() {
            Ok(metadata) if metadata.is_file() && metadata.len() > 0 => metadata.len(),
            _ => return Size::Nothing,
        };
        let Some(session) = &transcript.database_session else { return Size::Bytes(bytes) };
        let database = self
            .databases
            .entry(transcript.path.clone())
            .or_insert_with(|| Database::open(&transcript.path).ok());
        match database.as_ref().map(|database| database.messages_in(session)) {
            Some(Ok(0)) => Size::Nothing,
            Some(Ok(messages)) => Size::Messages(messages),
            Some(Err(_)) | None => Size::Unknown,
        }
    }
}
