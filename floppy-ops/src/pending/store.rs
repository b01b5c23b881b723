//! The folder in which the items wait. Each is one file, so no two writers wait for each other.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use floppy_repo::{Error, Site};
use serde::{Deserialize, Serialize};

use super::Item;

/// The version of an item's file.
const FORMAT: u32 = 1;
const ENDING: &str = ".json";

#[derive(Serialize, Deserialize)]
struct Stored<I> {
    format: u32,
    #[serde(flatten)]
    item: I,
}

/// The inbox of one memory on this machine.
#[derive(Debug)]
pub struct Inbox<'a> {
    site: &'a Site,
    dir: PathBuf,
}

impl<'a> Inbox<'a> {
    /// It is not created until something is put there.
    pub fn of(site: &'a Site) -> Self {
        Self { site, dir: site.state_path().join("inbox") }
    }

    /// The ids of what waits. No item is read.
    pub fn ids(&self) -> Vec<String> {
        let names = self.dir.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
        let ids = names.filter_map(|name| Some(name.to_str()?.strip_suffix(ENDING)?.to_owned()));
        ids.filter(|id| is_id(id)).collect()
    }

    /// The items, the oldest first, and why any others cannot be read.
    pub fn items(&self) -> (Vec<Item>, Vec<String>) {
        let mut items = Vec::new();
        let mut problems = Vec::new();
        for id in self.ids() {
            match self.get(&id) {
                Ok(item) => items.extend(item),
                Err(error) => {
                    problems.push(format!("{error}; `floppy inbox decline {id}` removes it"))
                }
            }
        }
        items.sort_by(|a, b| (a.time, &a.id).cmp(&(b.time, &b.id)));
        (items, problems)
    }

    /// The item with this id, if one waits.
    pub fn get(&self, id: &str) -> Result<Option<Item>, Error> {
        let Some(path) = self.file(id) else { return Ok(None) };
        let read = || -> io::Result<Item> {
            let stored: Stored<Item> = serde_json::from_slice(&fs::read(&path)?)?;
            if stored.format > FORMAT {
                return Err(io::Error::other("a newer floppy wrote it"));
            }
            Ok(stored.item)
        };
        match read() {
            Ok(item) => Ok(Some(item)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(source) => Err(Error::Io { action: "read", path, source }),
        }
    }

    /// Adds an item, unless one with its id and with text of its own waits already.
    pub fn add(&self, item: &Item) -> Result<(), Error> {
        if self.get(&item.id).ok().flatten().is_some_and(|old| old.has_text()) {
            return Ok(());
        }
        self.replace(item)
    }

    pub(crate) fn replace(&self, item: &Item) -> Result<(), Error> {
        // This creates the folder above the inbox, for its owner alone.
        self.site.state_dir()?;
        let path = self.dir.join(format!("{}{ENDING}", item.id));
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.dir)?;
            let mut draft = tempfile::NamedTempFile::new_in(&self.dir)?;
            draft.write_all(&serde_json::to_vec_pretty(&Stored { format: FORMAT, item })?)?;
            // A loose fact is still in its source. Other text may be nowhere else.
            if item.files().is_some() || item.origin == super::Origin::Reflect {
                draft.as_file().sync_all()?;
            }
            draft.persist(&path)?;
            Ok(())
        };
        write().map_err(|source| self.error("write", path, source))
    }

    /// Takes out those of these items that wait.
    pub(crate) fn remove(&self, ids: &[String]) -> Result<(), Error> {
        for path in ids.iter().filter_map(|id| self.file(id)) {
            match fs::remove_file(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(self.error("remove", path, error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn error(&self, action: &'static str, path: PathBuf, source: io::Error) -> Error {
        Error::Io { action, path, source }.blame_state(&self.site.environment().state_dir)
    }

    /// An id may come from a review file or a command line, and must not lead out of the folder.
    fn file(&self, id: &str) -> Option<PathBuf> {
        is_id(id).then(|| self.dir.join(format!("{id}{ENDING}")))
    }
}

fn is_id(text: &str) -> bool {
    (1..=32).contains(&text.len()) && text.chars().all(|c| c.is_ascii_hexdigit())
}
