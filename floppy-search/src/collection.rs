//! The files that are searched, on disk or in a snapshot.

use std::hash::{Hash, Hasher};

use floppy_index::Index;
use floppy_model::{
    Document, File, Layout, Location, Memory, Note, RelPath, Role, Scope, Splice, Text, Unreadable,
    splice,
};
use floppy_repo::{Entry, Site};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::page::Page;
use crate::query::{Facets, Filter};

/// A list of files, in the order of their keys.
#[derive(Debug)]
pub(crate) struct Collection {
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
    /// A note from somewhere else, and its position among those.
    Other(Box<Note>, usize),
}

impl Collection {
    /// The files on disk that a walk has listed, and the status files outside the memory.
    pub(crate) fn of_entries(site: &Site, entries: &[Entry]) -> Self {
        let mut items = Vec::with_capacity(entries.len());
        for entry in entries.iter().filter(|entry| is_searched(site.layout(), entry.path())) {
            items.push(Item {
                key: Key::Inside(entry.path().clone()),
                stamp: entry.version().map(u64::cast_signed),
                source: Source::Disk(entry.clone()),
            });
        }
        let mut collection = Self { layout: site.layout().clone(), items };
        collection.add_statuses(site.statuses_outside());
        collection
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

    pub(crate) fn add_statuses(&mut self, statuses: Vec<(Location, Result<Text, Unreadable>)>) {
        for (location, text) in statuses {
            if let Ok(text) = text {
                self.add_status(location, text);
            }
        }
    }

    pub(crate) fn add_status(&mut self, location: Location, text: Text) {
        let key = Key::Outside(format!("/{location}"), location);
        let item = Item { key, stamp: Some(digest(text.as_str())), source: Source::Status(text) };
        if let Err(position) = self.items.binary_search_by(|other| other.key().cmp(item.key())) {
            self.items.insert(position, item);
        }
    }

    /// Several of `notes` may have one path, so they are known by their positions.
    pub(crate) fn add_others(&mut self, notes: impl IntoIterator<Item = Note>) {
        for (position, note) in notes.into_iter().enumerate() {
            self.items.push(Item {
                key: Key::Outside(format!("//{position}"), note.path().into()),
                stamp: Some(digest(note.as_str())),
                source: Source::Other(Box::new(note), position),
            });
        }
        self.items.sort_by(|a, b| a.key().cmp(b.key()));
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

    /// Whether it meets the conditions of `filter` that need none of its text.
    pub(crate) fn passes(&self, filter: &Filter, layout: &Layout, facets: Facets) -> bool {
        let scope = self.scope(layout);
        let holds_here = matches!(self.source, Source::Other(..))
            || filter.place.as_ref().is_none_or(|place| scope.holds_at(place));
        holds_here && filter.admits(layout, &self.location(), &scope, facets)
    }

    fn scope(&self, layout: &Layout) -> Scope {
        match (&self.source, &self.key) {
            (Source::Other(note, _), _) => note.scope().clone(),
            (_, Key::Inside(path)) => layout.scope(path),
            (_, Key::Outside(..)) => Scope::default(),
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
            Source::Disk(entry) => entry.read(layout),
            Source::Parsed(file) => file.clone(),
            Source::Other(note, position) => {
                let page = Page::new(self.location(), Note::clone(note), true);
                return Some(Page { other: Some(*position), ..page });
            }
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
    let mut blanked = Vec::new();
    for pointer in index.entries() {
        blanked.push(Splice::new(pointer.line(), ""));
    }
    let text = document.as_str();
    for heading in document.outline() {
        // The line ends stay, so that a hit has the number of its line in the file.
        let span = heading.section.start..heading.content_start;
        let line_ends = text[span.clone()].replace(|c| c != '\n', "");
        blanked.push(Splice::new(span, line_ends));
    }
    splice(text, blanked)
}

pub(crate) fn digest(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}
