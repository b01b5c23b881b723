//! Streams what the person and the agent said in a session, without the host's own text.
//!
//! Each [`Format`] has one module, which knows its lines, how to recognise them, and where its
//! host keeps a session. A file's format is decided once, and a file of no known format is an error.

mod claude;
mod codex;
mod content;
mod copilot;
mod format;
mod gemini;
mod lines;
mod opencode;
mod parser;
mod places;
mod search;
mod size;
#[cfg(test)]
mod testing;
mod turns;

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) use content::typed;
use floppy_repo::Project;
pub use format::Format;
pub use lines::LINE_BYTES_MAX;
use opencode::Database;
use serde::{Deserialize, Serialize};
pub(crate) use size::{Gauge, Size};
use turns::Turns;
pub use turns::{Role, Turn};

/// What joins a database's path and a session's id in the name of a transcript.
const SESSION_MARK: char = '#';

/// Why a transcript cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no such file, or no such session in the database.
    #[error("it does not exist")]
    Missing,
    /// No format recognises it.
    #[error("it is not a transcript of Claude Code, Codex, Gemini CLI, Copilot CLI or OpenCode")]
    Unknown,
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It starts as the output of `opencode export` does, and then goes wrong.
    #[error("it is not the whole output of `opencode export`: {0}")]
    Export(#[source] serde_json::Error),
    /// It is a database, but not one that can be read as OpenCode's.
    #[error("it cannot be read as OpenCode's database: {0}")]
    Database(#[from] rusqlite::Error),
}

/// What was learned about a transcript by reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// Its format.
    pub format: Format,
    /// The session's id, if the transcript gives one.
    pub session: Option<String>,
    /// The folder that the session began in, if a line gives it.
    pub folder: Option<PathBuf>,
    /// How many lines were read. For OpenCode a line is a message.
    pub lines: usize,
    /// How many bytes of a file were read.
    pub bytes: u64,
    /// The lines that could not be parsed.
    pub damaged: Skipped,
    /// The lines past [`LINE_BYTES_MAX`].
    pub too_long: Skipped,
}

/// Lines that were passed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    /// How many.
    pub count: usize,
    /// The first of them.
    pub first: Option<usize>,
}

impl Skipped {
    fn add(&mut self, line: usize) {
        self.count += 1;
        self.first.get_or_insert(line);
    }
}

/// Where one session is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Transcript {
    /// The file.
    pub path: PathBuf,
    /// Which session, if the file is a database of many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub database_session: Option<String>,
}

impl Transcript {
    /// A file that holds one session.
    pub fn file(path: &Path) -> Self {
        Self { path: floppy_repo::real_path(path), database_session: None }
    }

    /// One session of OpenCode's database.
    pub fn in_database(path: &Path, session: &str) -> Self {
        Self { database_session: Some(session.to_owned()), ..Self::file(path) }
    }

    /// What a person means by a path: a file, `DATABASE#SESSION`, or a database's sessions in `project`.
    pub fn named(path: &Path, project: &Project) -> Result<Vec<Self>, Error> {
        if !path.is_file() {
            let parts = path.to_str().and_then(|name| name.rsplit_once(SESSION_MARK));
            let (database, session) = parts.ok_or(Error::Missing)?;
            return Ok(vec![Self::in_database(Path::new(database), session)]);
        }
        if !opencode::is_database(path)? {
            return Ok(vec![Self::file(path)]);
        }
        let sessions = Database::open(path)?.sessions_in(project)?;
        Ok(sessions.iter().map(|session| Self::in_database(path, session)).collect())
    }

    /// The name that [`Transcript::named`] takes.
    pub fn name(&self) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        if let Some(session) = &self.database_session {
            name.push(format!("{SESSION_MARK}{session}"));
        }
        name.into()
    }

    /// Gives each turn to `each`, until that breaks off.
    pub fn read(&self, each: impl FnMut(Turn) -> ControlFlow<()>) -> Result<Reading, Error> {
        self.read_end(u64::MAX, each)
    }

    /// As [`Transcript::read`], for a hook that has little time: of a file of lines, only the last
    /// `bytes_max` are parsed. The turns keep their true line numbers.
    pub fn read_end(
        &self,
        bytes_max: u64,
        mut each: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Reading, Error> {
        // Opening a pipe would wait for ever.
        if !self.path.is_file() {
            return Err(Error::Missing);
        }
        let mut turns = Turns::new(&mut each);
        if let Some(session) = &self.database_session {
            return Database::open(&self.path)?.read(session, &mut turns);
        }
        let file = File::open(&self.path)?;
        let from = file.metadata()?.len().saturating_sub(bytes_max);
        read_from(BufReader::with_capacity(1 << 16, file), from, &mut turns)
    }

    /// What the source of each of its turns starts with: `HOST:SESSION`.
    pub fn source_start(&self, reading: &Reading) -> String {
        format!("{}:{}", reading.format, self.session_id(reading))
    }

    /// The session's id in the letters that a source may have, or else the file's name.
    pub(crate) fn session_id(&self, reading: &Reading) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy().replace('_', "-");
        let id = reading.session.as_ref().filter(|id| !id.is_empty()).unwrap_or(&stem);
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
        id.chars().map(plain).take(80).collect()
    }

    /// When its file was last written.
    pub(crate) fn modified(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|metadata| metadata.modified()).ok()
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().display().fmt(f)
    }
}

/// Gives each turn of a transcript file to `each`, until that breaks off.
pub fn read(
    input: impl BufRead,
    mut each: impl FnMut(Turn) -> ControlFlow<()>,
) -> Result<Reading, Error> {
    read_from(input, 0, &mut Turns::new(&mut each))
}

fn read_from(mut input: impl BufRead, from: u64, turns: &mut Turns) -> Result<Reading, Error> {
    if opencode::is_export(input.fill_buf()?) {
        opencode::read_export(input, turns)
    } else {
        lines::read(input, from, turns)
    }
}
