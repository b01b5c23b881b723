//! Which transcripts were seen, and how far each was reviewed. It holds positions, never text.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::fingerprint;
use floppy_repo::{Error, Site};
use serde::{Deserialize, Serialize};

use crate::transcript::{Gauge, Reading, Size, Transcript};

/// A finished review is followed by the wrap's own talk, which is not worth another.
const AFTERTHOUGHT_BYTES: u64 = 50_000;
/// The same for a session in a database.
const AFTERTHOUGHT_MESSAGES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    pub(super) lines: usize,
    pub(super) bytes: u64,
}

impl Position {
    pub(super) fn after(reading: &Reading) -> Self {
        Self { lines: reading.lines, bytes: reading.bytes }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) transcript: Transcript,
    /// The id that its sources have.
    pub(super) session: Option<String>,
    /// Whether a hook has seen it, so that it is this project's.
    pub(super) is_hooked: bool,
    /// Whether the person has spoken since it was marked as done.
    pub(super) is_resumed: bool,
    /// Whether it could not be read, and the person has not spoken in it since.
    pub(super) is_set_aside: bool,
    pub(super) offered: Option<Position>,
    pub(super) done: Position,
}

impl Entry {
    fn is_unreviewed(&self, size: Size) -> bool {
        let is_settled = self.done.lines > 0 && !self.is_resumed;
        let has_more = match size {
            Size::Nothing => false,
            Size::Bytes(bytes) if is_settled => bytes > self.done.bytes + AFTERTHOUGHT_BYTES,
            Size::Bytes(bytes) => bytes > self.done.bytes,
            Size::Messages(count) if is_settled => count > self.done.lines + AFTERTHOUGHT_MESSAGES,
            Size::Messages(count) => count > self.done.lines,
            Size::Unknown => !is_settled,
        };
        self.is_hooked && !self.is_set_aside && has_more
    }

    /// How many lines need no second look. A transcript that has shrunk is another one.
    pub(super) fn reviewed_lines(&self) -> usize {
        let has_shrunk = match Gauge::default().size(&self.transcript) {
            Size::Bytes(bytes) => bytes < self.done.bytes,
            Size::Messages(count) => count < self.done.lines,
            Size::Nothing | Size::Unknown => true,
        };
        if has_shrunk { 0 } else { self.done.lines }
    }
}

/// One file for each transcript, so that no two sessions wait for each other.
pub(super) struct Ledger<'a> {
    site: &'a Site,
    dir: PathBuf,
}

impl<'a> Ledger<'a> {
    pub(super) fn of(site: &'a Site) -> Self {
        Self { site, dir: site.state_path().join("transcripts") }
    }

    pub(super) fn get(&self, transcript: &Transcript) -> Entry {
        read(&self.file(transcript))
            .unwrap_or_else(|| Entry { transcript: transcript.clone(), ..Entry::default() })
    }

    /// In order of path. The entry of a transcript that the host has deleted is left out.
    pub(super) fn all(&self) -> Vec<Entry> {
        self.select(|_, size| size != Size::Nothing)
    }

    pub(super) fn unreviewed(&self) -> Vec<Entry> {
        self.select(Entry::is_unreviewed)
    }

    fn select(&self, is_wanted: impl Fn(&Entry, Size) -> bool) -> Vec<Entry> {
        let files = self.dir.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let mut entries: Vec<Entry> = files
            .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
            .filter_map(|file| read(&file))
            .collect();
        let mut gauge = Gauge::default();
        entries.retain(|entry| is_wanted(entry, gauge.size(&entry.transcript)));
        entries.sort_by(|a, b| a.transcript.cmp(&b.transcript));
        entries
    }

    pub(super) fn update(
        &self,
        transcript: &Transcript,
        change: impl FnOnce(&mut Entry),
    ) -> Result<(), Error> {
        let old = self.get(transcript);
        let mut new = old.clone();
        change(&mut new);
        if new == old {
            return Ok(());
        }
        // This creates the folder above the ledger, for its owner alone.
        self.site.state_dir()?;
        let path = self.file(transcript);
        self.write(&path, &new).map_err(|source| {
            Error::Io { action: "write", path, source }
                .blame_state(&self.site.environment().state_dir)
        })
    }

    fn write(&self, path: &Path, entry: &Entry) -> std::io::Result<()> {
        fs::create_dir_all(&self.dir)?;
        let draft = tempfile::NamedTempFile::new_in(&self.dir)?;
        serde_json::to_writer(draft.as_file(), entry)?;
        draft.persist(path)?;
        Ok(())
    }

    fn file(&self, transcript: &Transcript) -> PathBuf {
        self.dir.join(fingerprint(transcript.name().as_os_str().as_encoded_bytes()) + ".json")
    }
}

fn read(file: &Path) -> Option<Entry> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_of_the_first_release_opens_whole() {
        let stored = r#"{"path":"/t.jsonl","session":"a-1","is_hooked":true,"is_resumed":true,"offered":{"lines":9,"bytes":90},"done":{"lines":4,"bytes":40}}"#;
        let expected = Entry {
            transcript: Transcript { path: "/t.jsonl".into(), database_session: None },
            session: Some("a-1".to_owned()),
            is_hooked: true,
            is_resumed: true,
            is_set_aside: false,
            offered: Some(Position { lines: 9, bytes: 90 }),
            done: Position { lines: 4, bytes: 40 },
        };
        assert_eq!(serde_json::from_str::<Entry>(stored).unwrap(), expected);
    }

    #[test]
    fn the_talk_after_a_review_needs_none_until_the_person_speaks() {
        let done = Position { lines: 10, bytes: 1000 };
        let mut entry = Entry { is_hooked: true, done, ..Entry::default() };
        let a_little_more = [Size::Bytes(1001), Size::Messages(11), Size::Unknown];
        assert!(!a_little_more.iter().any(|size| entry.is_unreviewed(*size)));
        assert!(entry.is_unreviewed(Size::Bytes(60_000)));
        assert!(entry.is_unreviewed(Size::Messages(30)));
        entry.is_resumed = true;
        assert!(a_little_more.iter().all(|size| entry.is_unreviewed(*size)));
    }
}
