//! The files that are searched, on disk or in a snapshot.

use std::hash::{Hash, Hasher};
use std::time::SystemTime;

use floppy_index::Index;
use floppy_model::{
    Document, File, Layout, Location, Memory, Note, RelPath, Role, Scope, Splice, Text, splice,
};
use floppy_repo::{Entry, Site, Stamp, StatusFile};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::page::Page;

/// A list of files, in the order of their keys.
#[derive(Debug)]
pub(crate) struct Shelf {
    pub(crate) layout: Layout,
    pub(crate) items: Vec<Item>,
}

#[derive(Debug)]
pub(crate) struct Item {
    /// What the index knows it by: its path, or for a file outside the memory that path after a `/`.
    key: Key,
    /// Changes whenever the content does. `None` if only the content can tell.
    pub(crate) stamp: Option<i64>,
    source: Source,
}

#[derive(Debug)]
enum Key {
    Inside(RelPath),
    Outside(String, Location),
}

#[derive(Debug)]
enum Source {
    Disk(Entry),
    Parsed(File),
    Status(Text),
}

impl Shelf {
    pub(crate) fn of_site(site: &Site) -> Self {
        let now = Stamp::nanoseconds(SystemTime::now());
        let entries =
            site.entries(true).into_iter().filter(|entry| is_searched(site.layout(), entry.path()));
        let items = entries.map(|entry| Item {
            key: Key::Inside(entry.path().clone()),
            stamp: entry.stamp().and_then(|stamp| settled(stamp, now)),
            source: Source::Disk(entry),
        });
        let mut shelf = Self { layout: site.layout().clone(), items: items.collect() };
        for (location, text) in [StatusFile::Project, StatusFile::Personal]
            .into_iter()
            .filter_map(|which| site.status(which))
        {
            if let (None, Ok(text)) = (location.in_memory(), text) {
                shelf.add_status(location, text);
            }
        }
        shelf
    }

    pub(crate) fn of_memory(memory: &Memory) -> Self {
        let files = memory.files().iter().filter(|file| is_searched(memory.layout(), file.path()));
        let items = files.map(|file| Item {
            key: Key::Inside(file.path().clone()),
            stamp: Some(file.document().map_or(0, |document| digest(document.as_str()))),
            source: Source::Parsed(file.clone()),
        });
        Self { layout: memory.layout().clone(), items: items.collect() }
    }

    pub(crate) fn add_status(&mut self, location: Location, text: Text) {
        let key = Key::Outside(format!("/{location}"), location);
        let item = Item { key, stamp: Some(digest(text.as_str())), source: Source::Status(text) };
        if let Err(position) = self.items.binary_search_by(|other| other.key().cmp(item.key())) {
            self.items.insert(position, item);
        }
    }

    pub(crate) fn item(&self, key: &str) -> Option<&Item> {
        self.items
            .binary_search_by(|item| item.key().cmp(key))
            .ok()
            .map(|position| &self.items[position])
    }

    /// One number for every key and stamp, if every file has a stamp.
    pub(crate) fn digest(&self) -> Option<i64> {
        let mut hasher = Xxh3::new();
        for item in &self.items {
            (item.key(), item.stamp?).hash(&mut hasher);
        }
        Some(hasher.finish().cast_signed())
    }
}

impl Item {
    pub(crate) fn key(&self) -> &str {
        match &self.key {
            Key::Inside(path) => path.as_str(),
            Key::Outside(key, _) => key,
        }
    }

    pub(crate) fn location(&self) -> Location {
        match &self.key {
            Key::Inside(path) => path.into(),
            Key::Outside(_, location) => location.clone(),
        }
    }

    /// Its text as it is now, unless it cannot be read.
    pub(crate) fn read(&self, layout: &Layout) -> Option<Page> {
        let other = |path: RelPath, text: Text| {
            Page::new(
                self.location(),
                Note::new(Document::parse(path, text), Scope::default()),
                false,
            )
        };
        let file = match &self.source {
            Source::Disk(entry) => entry.clone().parse(layout),
            Source::Parsed(file) => file.clone(),
            Source::Status(text) => {
                return Some(other(
                    RelPath::new(self.key().rsplit(['/', '\\']).next()?).ok()?,
                    text.clone(),
                ));
            }
        };
        let document = file.document()?;
        Some(match (file.note(), file.role()) {
            (Some(note), _) => Page::new(self.location(), note.clone(), true),
            (None, Role::Index) => other(file.path().clone(), prose_of(layout, document).into()),
            (None, _) => other(file.path().clone(), document.text().clone()),
        })
    }
}

/// In a plain folder people write facts straight into the index.
fn is_searched(layout: &Layout, path: &RelPath) -> bool {
    match layout.role(path) {
        Role::Note | Role::Status => true,
        role => role == Role::Index && layout.is_plain(),
    }
}

/// An index with its pointer lines and headings blanked. They only repeat the notes.
fn prose_of(layout: &Layout, document: &Document) -> String {
    let index = Index::new(&Memory::new(layout.clone(), []), document);
    let headings = floppy_model::lines(document.as_str())
        .filter(|(_, line)| line.starts_with('#'))
        .map(|(at, line)| at..at + line.len());
    splice(
        document.as_str(),
        index
            .entries()
            .map(|pointer| pointer.line())
            .chain(headings)
            .map(|line| Splice::new(line, "")),
    )
}

pub(crate) fn digest(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}

/// A stamp as one number, unless the file is so new that another edit could share its tick.
fn settled(stamp: Stamp, now: i128) -> Option<i64> {
    const SECOND: i128 = 1_000_000_000;
    let changed = stamp.changed?;
    let tick = if changed % (SECOND / 100) == 0 { 2 * SECOND } else { SECOND / 10 };
    let parts =
        [stamp.size.into(), stamp.modified, changed, stamp.inode.into()].map(i128::to_le_bytes);
    (changed + tick < now).then(|| xxh3_64(parts.as_flattened()).cast_signed())
}
