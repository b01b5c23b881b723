//! Which transcripts were seen, and how far each was reviewed. It holds positions, never text.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::fingerprint;
use floppy_ops::Failure;
use floppy_repo::{Error, Site};
use serde::{Deserialize, Serialize};

/// A finished review is followed by the wrap's own talk, which is not worth another.
const AFTERTHOUGHT_BYTES: u64 = 50_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub(crate) lines: usize,
    pub(crate) bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) session: Option<String>,
    /// Whether a hook has seen it, so that it is this project's.
    pub(crate) is_hooked: bool,
    /// Whether the person has spoken since it was marked as done.
    pub(crate) is_resumed: bool,
    pub(crate) offered: Option<Position>,
    pub(crate) done: Position,
}

impl Entry {
    pub(crate) fn size(&self) -> u64 {
        self.path.metadata().ok().filter(fs::Metadata::is_file).map_or(0, |metadata| metadata.len())
    }

    pub(crate) fn is_unreviewed(&self) -> bool {
        let grace = if self.done.bytes == 0 || self.is_resumed { 0 } else { AFTERTHOUGHT_BYTES };
        self.is_hooked && self.size() > self.done.bytes + grace
    }
}

/// One file for each transcript, so that no two sessions wait for each other.
pub(crate) struct Ledger(PathBuf);

impl Ledger {
    pub(crate) fn of(site: &Site) -> Result<Self, Failure> {
        Ok(Self(site.state_dir()?.join("transcripts")))
    }

    pub(crate) fn get(&self, transcript: &Path) -> Entry {
        read(&self.file(transcript)).unwrap_or_else(|| Entry {
            path: floppy_repo::real_path(transcript),
            ..Entry::default()
        })
    }

    /// In order of path. The entry of a transcript that the host has deleted is left out.
    pub(crate) fn all(&self) -> Vec<Entry> {
        let files = self
            .0
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path())
            .filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        let mut entries: Vec<Entry> =
            files.filter_map(|file| read(&file)).filter(|entry| entry.size() > 0).collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }

    pub(crate) fn update(
        &self,
        transcript: &Path,
        change: impl FnOnce(&mut Entry),
    ) -> Result<(), Failure> {
        let (old, path) = (self.get(transcript), self.file(transcript));
        let mut new = old.clone();
        change(&mut new);
        let write = || {
            fs::create_dir_all(&self.0)?;
            let draft = tempfile::NamedTempFile::new_in(&self.0)?;
            serde_json::to_writer(draft.as_file(), &new)?;
            Ok(draft.persist(&path).map(drop)?)
        };
        if new == old {
            Ok(())
        } else {
            Ok(write().map_err(|source| Error::Io {
                action: "write",
                path: path.clone(),
                source,
            })?)
        }
    }

    fn file(&self, transcript: &Path) -> PathBuf {
        self.0.join(
            fingerprint(floppy_repo::real_path(transcript).as_os_str().as_encoded_bytes())
                + ".json",
        )
    }
}

fn read(file: &Path) -> Option<Entry> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
