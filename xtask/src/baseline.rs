//! The simplest search that floppy must beat: SQLite's FTS5, with its Porter stemmer and its BM25.

use anyhow::Result;
use rusqlite::Connection;

pub(crate) struct Baseline(Connection);

impl Baseline {
    pub(crate) const NAME: &str = "FTS5 with porter";

    pub(crate) fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let table = Connection::open_in_memory()?;
        table.execute(
            "CREATE VIRTUAL TABLE notes USING fts5(body, tokenize = 'porter unicode61')",
            [],
        )?;
        for (number, text) in (0_u32..).zip(texts) {
            table.execute("INSERT INTO notes (rowid, body) VALUES (?, ?)", (number, text))?;
        }
        Ok(Self(table))
    }

    /// The numbers of the texts that best match any of the question's words.
    pub(crate) fn search(&self, question: &str, limit: usize) -> Result<Vec<usize>> {
        let words: Vec<String> = question
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(|word| format!("\"{word}\""))
            .collect();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let mut select = self.0.prepare_cached(&format!(
            "SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT {limit}"
        ))?;
        let number = |row: &rusqlite::Row| row.get(0).map(|number: u32| number as usize);
        Ok(select.query_map([words.join(" OR ")], number)?.collect::<Result<_, _>>()?)
    }
}
