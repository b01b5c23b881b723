//! The notes' vectors, in a SQLite file of their own.
//!
//! A row's key is a hash of the model and of the texts that were embedded. So a vector is never
//! stale, only missing, and it outlasts a move, a new date and a rebuild of the word index.

use std::path::Path;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use rusqlite::{Connection, Result, params};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::alike::dot;

/// One vector for each of a page's [gists](crate::page::Page::gists), end to end.
pub(crate) type Vectors = Vec<f32>;

pub(crate) struct Store {
    connection: Connection,
    model: String,
}

impl Store {
    /// With no `file` it is kept in memory.
    pub(crate) fn open(file: Option<&Path>, model: String, wait: Duration) -> Result<Self> {
        let connection = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.busy_timeout(wait)?;
        connection.execute_batch(
            "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, checksum INTEGER, numbers BLOB);",
        )?;
        Ok(Self { connection, model })
    }

    /// The vectors of those of these gists that have any. SQLite does not notice damage inside a value.
    pub(crate) fn get(&self, gists: impl Iterator<Item = i64>) -> Result<HashMap<i64, Vectors>> {
        let wanted: HashMap<i64, i64> = gists.map(|gist| (self.key(gist), gist)).collect();
        let mut select = self.connection.prepare("SELECT key, checksum, numbers FROM vectors")?;
        let mut rows = select.query([])?;
        let mut found = HashMap::default();
        while let Some(row) = rows.next()? {
            let Some(gist) = wanted.get(&row.get(0)?) else { continue };
            let bytes = row.get_ref(2)?.as_blob()?;
            if checksum(bytes) == row.get::<_, i64>(1)? {
                let (numbers, _) = bytes.as_chunks();
                found.insert(*gist, numbers.iter().copied().map(f32::from_le_bytes).collect());
            }
        }
        Ok(found)
    }

    pub(crate) fn put(&mut self, new: &[(i64, Vectors)]) -> Result<()> {
        let rows: Vec<_> = new.iter().map(|(gist, vectors)| (self.key(*gist), vectors)).collect();
        let writing = self.connection.transaction()?;
        for (key, vectors) in rows {
            let bytes: Vec<u8> = vectors.iter().flat_map(|number| number.to_le_bytes()).collect();
            let insert = "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)";
            writing.execute(insert, params![key, checksum(&bytes), bytes])?;
        }
        writing.commit()
    }

    /// Overwrites every other vector, since one tells something of the text that it was made from.
    pub(crate) fn keep_only(&mut self, gists: impl Iterator<Item = i64>) -> Result<()> {
        let kept: HashSet<i64> = gists.map(|gist| self.key(gist)).collect();
        let writing = self.connection.transaction()?;
        let keys: Vec<i64> = writing
            .prepare("SELECT key FROM vectors")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_>>()?;
        for key in keys.into_iter().filter(|key| !kept.contains(key)) {
            writing.execute("DELETE FROM vectors WHERE key = ?", [key])?;
        }
        writing.commit()
    }

    fn key(&self, gist: i64) -> i64 {
        xxh3_64_with_seed(self.model.as_bytes(), gist.cast_unsigned()).cast_signed()
    }
}

fn checksum(bytes: &[u8]) -> i64 {
    xxh3_64(bytes).cast_signed()
}

/// The cosine between `query` and the nearest of `vectors`.
pub(crate) fn similarity(query: &[f32], vectors: &[f32]) -> f64 {
    vectors.chunks(query.len().max(1)).map(|vector| dot(query, vector)).fold(0.0, f32::max).into()
}
