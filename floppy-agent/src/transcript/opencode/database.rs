//! OpenCode's SQLite database, which the host may be writing while it is read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use floppy_repo::Project;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row};
use serde::de::DeserializeOwned;

use super::Message;
use crate::transcript::turns::Turns;
use crate::transcript::{Error, Format, Reading, Skipped};

/// A reader waits only while the host recovers or closes its log, and a hook has a second in all.
const BUSY_WAIT: Duration = Duration::from_millis(100);

pub(in crate::transcript) fn is_database(path: &Path) -> io::Result<bool> {
    const MAGIC: &[u8] = b"SQLite format 3\0";
    let mut head = Vec::new();
    File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut head)?;
    Ok(head == MAGIC)
}

pub(in crate::transcript) struct Database(Connection);

impl Database {
    pub(in crate::transcript) fn open(path: &Path) -> rusqlite::Result<Self> {
        let path = floppy_repo::real_path(path).into_os_string();
        let mut log = path.clone();
        log.push("-wal");
        // With no write-ahead log the host is not running. SQLite would create one even to read,
        // which leaves files in the host's folder and fails in a sandbox.
        let is_at_rest = !Path::new(&log).exists();
        let name = percent_encode(path.as_encoded_bytes(), NON_ALPHANUMERIC);
        let uri = format!("file:{name}?immutable={}", u8::from(is_at_rest));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(uri, flags)?;
        connection.busy_timeout(BUSY_WAIT)?;
        Ok(Self(connection))
    }

    /// The sessions that a person began in any work tree of `project`, the oldest first.
    pub(in crate::transcript) fn sessions_in(
        &self,
        project: &Project,
    ) -> rusqlite::Result<Vec<String>> {
        let mut statement = self.0.prepare(
            "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created, id",
        )?;
        let mut rows = statement.query([])?;
        let mut sessions = Vec::new();
        while let Some(row) = rows.next()? {
            let directory: String = row.get(1)?;
            let directory = Path::new(&directory);
            if directory.is_absolute()
                && Project::around(directory).main_root() == project.main_root()
            {
                sessions.push(row.get(0)?);
            }
        }
        Ok(sessions)
    }

    /// How many messages a session has, by the index alone. A subagent's count as none.
    pub(in crate::transcript) fn messages_in(&self, session: &str) -> rusqlite::Result<usize> {
        let mut statement = self.0.prepare_cached(
            "SELECT count(*) FROM session JOIN message ON message.session_id = session.id
             WHERE session.id = ?1 AND session.parent_id IS NULL",
        )?;
        statement.query_row([session], |row| row.get::<_, u32>(0)).map(|count| count as usize)
    }

    pub(in crate::transcript) fn read(
        &self,
        session: &str,
        turns: &mut Turns,
    ) -> Result<Reading, Error> {
        let query = "SELECT parent_id IS NOT NULL FROM session WHERE id = ?1";
        let is_subagent = self.0.query_row(query, [session], |row| row.get(0)).optional()?;
        let is_subagent: bool = is_subagent.ok_or(Error::Missing)?;
        let mut statement = self.0.prepare(
            "SELECT data, id FROM message WHERE session_id = ?1 ORDER BY time_created, id",
        )?;
        let mut rows = statement.query([session])?;
        let mut damaged = Skipped::default();
        while !is_subagent
            && !turns.is_finished()
            && let Some(row) = rows.next()?
        {
            turns.next_line();
            match self.message(row)? {
                Some(message) => message.read(turns),
                None => damaged.add(turns.line()),
            }
        }
        Ok(Reading {
            format: Format::OpenCode,
            folder: None,
            session: Some(session.to_owned()),
            lines: turns.line(),
            bytes: 0,
            damaged,
            too_long: Skipped::default(),
        })
    }

    /// A row of `message` with its parts, or `None` if any of them cannot be parsed.
    fn message(&self, row: &Row) -> rusqlite::Result<Option<Message>> {
        let id: String = row.get(1)?;
        let mut statement =
            self.0.prepare_cached("SELECT data FROM part WHERE message_id = ?1 ORDER BY id")?;
        let parts = statement.query_map([id], |part| Ok(data(part)))?;
        let parts: Option<Vec<_>> = parts.collect::<rusqlite::Result<_>>()?;
        Ok(data(row).zip(parts).map(|(info, parts)| Message { info, parts }))
    }
}

/// The JSON in a row's first column.
fn data<T: DeserializeOwned>(row: &Row) -> Option<T> {
    let json = String::from_utf8_lossy(row.get_ref(0).ok()?.as_bytes().ok()?);
    serde_json::from_str(&floppy_settings::without_lone_surrogates(&json)).ok()
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::path::{Path, PathBuf};

    use floppy_repo::Project;
    use rusqlite::Connection;

    use crate::transcript::opencode::tests::{TURNS, messages};
    use crate::transcript::testing::describe;
    use crate::transcript::{Error, Gauge, Size, Transcript};

    /// A database that is open in WAL mode, with a session here, a subagent's, and one elsewhere.
    fn host(dir: &Path) -> (PathBuf, Connection) {
        let path = dir.join("open code%3F#.db");
        let host = Connection::open(&path).unwrap();
        host.execute_batch(
            "PRAGMA journal_mode = WAL;
             CREATE TABLE session (id, parent_id, directory, time_created);
             CREATE TABLE message (id, session_id, time_created, data);
             CREATE TABLE part (id, message_id, data);",
        )
        .unwrap();
        let sessions = [
            ("ses_here", None, dir.join("app")),
            ("ses_sub", Some("ses_here"), dir.join("app")),
            ("ses_other", None, dir.join("app-2")),
        ];
        for (session, parent, directory) in sessions {
            let row = (session, parent, directory.to_str());
            host.execute("INSERT INTO session VALUES (?, ?, ?, 1)", row).unwrap();
            for (time, message) in (0..).zip(messages().as_array().unwrap()) {
                let id = format!("{session}-{time}");
                let row = (&id, session, time, message["info"].to_string());
                host.execute("INSERT INTO message VALUES (?, ?, ?, ?)", row).unwrap();
                for (number, part) in (0..).zip(message["parts"].as_array().unwrap()) {
                    let row = (number, &id, part.to_string());
                    host.execute("INSERT INTO part VALUES (?, ?, ?)", row).unwrap();
                }
            }
        }
        (path, host)
    }

    fn heard(transcript: &Transcript) -> Result<Vec<String>, Error> {
        let mut turns = Vec::new();
        transcript.read(|turn| {
            turns.push(describe(&turn));
            ControlFlow::Continue(())
        })?;
        Ok(turns)
    }

    #[test]
    fn a_session_is_read_while_the_host_writes_and_after_it_has_gone() {
        let dir = tempfile::tempdir().unwrap();
        let (path, host) = host(dir.path());
        let transcript = Transcript::in_database(&path, "ses_here");
        host.execute_batch("BEGIN IMMEDIATE; DELETE FROM part;").unwrap();
        assert_eq!(heard(&transcript).unwrap(), TURNS);

        drop(host);
        assert_eq!(heard(&transcript).unwrap(), TURNS);
        assert_eq!(dir.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn the_bare_database_means_this_projects_own_sessions() {
        let dir = tempfile::tempdir().unwrap();
        let (path, _host) = host(dir.path());
        let project = Project::around(&dir.path().join("app"));
        let here = vec![Transcript::in_database(&path, "ses_here")];
        assert_eq!(Transcript::named(&path, &project).unwrap(), here);
        assert_eq!(Transcript::named(&here[0].name(), &project).unwrap(), here);
    }

    #[test]
    fn a_subagents_session_is_empty_and_an_unknown_one_is_missing() {
        let dir = tempfile::tempdir().unwrap();
        let (path, _host) = host(dir.path());
        let session = |id| Transcript::in_database(&path, id);
        let mut gauge = Gauge::default();
        assert_eq!(gauge.size(&session("ses_here")), Size::Messages(6));
        assert_eq!(gauge.size(&session("ses_sub")), Size::Nothing);
        assert_eq!(heard(&session("ses_sub")).unwrap(), [""; 0]);
        assert!(matches!(heard(&session("' OR ''='")), Err(Error::Missing)));
    }
}
