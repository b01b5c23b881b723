//! From the title of a topic to its folder, and from a folder to the line that says what it holds.

use std::collections::BTreeMap;

use floppy_index::{DEPTH_MAX, Index, NewPointer};
use floppy_model::{INDEX_FILE, Memory, RelPath, name_key, parent_dir, plain_text};
use floppy_quota::Quota;
use floppy_text::is_unspaced;

use crate::folders::folder_name;
use crate::route::{index_of, unmarked};
use crate::slug::title_of;

/// Hands out the folders for topics. One topic has one folder, so none is ever numbered.
#[derive(Clone, Debug)]
pub struct Shelves<'a> {
    memory: &'a Memory,
    /// Each folder by its parent, and the key of its name or its title.
    known: BTreeMap<(String, String), String>,
    new: BTreeMap<String, String>,
}

impl<'a> Shelves<'a> {
    /// The folders that `memory` has.
    pub fn new(memory: &'a Memory) -> Self {
        let mut known = BTreeMap::new();
        let shared =
            memory.files().iter().filter(|file| memory.layout().scope(file.path()).is_corpus());
        for path in shared.map(|file| file.path()) {
            for dir in floppy_model::dir_and_parents(path.dir()).filter(|dir| !dir.is_empty()) {
                let key = |name: &str| (parent_dir(dir).to_owned(), name_key(name));
                if known.insert(key(last_name(dir)), dir.to_owned()).is_none() {
                    known.entry(key(&folder_title(memory, dir))).or_insert_with(|| dir.to_owned());
                }
            }
        }
        Self { memory, known, new: BTreeMap::new() }
    }

    /// The folder for a half and a group with these titles. A title that gives no name is passed over.
    pub fn dir(&mut self, titles: &[String]) -> String {
        titles
            .iter()
            .take(DEPTH_MAX)
            .fold(String::new(), |parent, title| self.child(&parent, title))
    }

    /// The folder in `parent` for the topic `title`.
    pub fn child(&mut self, parent: &str, title: &str) -> String {
        let title = unmarked(title);
        let key = |name: &str| (parent.to_owned(), name_key(name));
        let dir = match self.known.get(&key(&title)) {
            Some(dir) => dir.clone(),
            None => {
                let Some(name) = self.name_for(&title) else { return parent.to_owned() };
                let Some(path) = RelPath::resolve(parent, &name) else { return parent.to_owned() };
                let dir = self.known.entry(key(&name)).or_insert_with(|| path.to_string()).clone();
                self.known.insert(key(&title), dir.clone());
                dir
            }
        };
        if !self.new.contains_key(&dir) && index_of(self.memory, &dir).is_none() {
            let is_a_name = title == last_name(&dir);
            self.new.insert(dir.clone(), if is_a_name { title_of(&title) } else { title });
        }
        dir
    }

    /// The folders that were handed out and have no index, each with its title.
    pub fn new_folders(&self) -> &BTreeMap<String, String> {
        &self.new
    }

    fn name_for(&self, title: &str) -> Option<String> {
        const CHARS_MAX: usize = 48;
        const RESERVED: [&str; 6] =
            ["root", "common", "machines", "workplaces", "quota.lock", "consolidate.toml"];
        // What stands in brackets explains a title, and is no part of its name.
        let main_part =
            title.split(['(', '（']).next().filter(|part| part.contains(char::is_alphanumeric));
        let title = main_part.unwrap_or(title).replace('&', " and ");
        // Transliterated ideographs are only noise, so such a title goes by its Latin words or stays as it is.
        let latin = title.replace(is_unspaced, " ");
        let name = if latin.contains(char::is_alphanumeric) {
            folder_name(&format!(" {}", latin.trim()))?
        } else {
            let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join("-")
        };
        let name = floppy_model::clip(&name.replace('-', " "), CHARS_MAX).replace(' ', "-");
        let name = name.trim_end_matches(['…', '.']);
        if RESERVED.contains(&name) || name == self.memory.config().private_dir() {
            return Some(format!("{name}-notes"));
        }
        Some(name.to_owned()).filter(|name| !name.is_empty())
    }
}

pub(crate) fn last_name(dir: &str) -> &str {
    dir.rsplit('/').next().unwrap_or(dir)
}

/// The heading of a folder's index, or else its name as words.
pub(crate) fn folder_title(memory: &Memory, dir: &str) -> String {
    let document = index_of(memory, dir).and_then(|path| memory.document(path.as_str()));
    let heading = document.and_then(|document| Index::new(memory, document).title());
    heading.map_or_else(|| title_of(last_name(dir)), |heading| heading.title.clone())
}

/// The line for the folder `dir`, whose index has entries with these titles, as long as its pointer allows.
pub fn folder_line(memory: &Memory, dir: &str, title: &str, entries: &[impl AsRef<str>]) -> String {
    let line_max = Quota::of(memory).unwrap_or_default().pointer_line_max();
    let Some(path) = RelPath::resolve(dir, INDEX_FILE) else { return String::new() };
    let bare = NewPointer::new(path, title, "").line(parent_dir(dir), line_max);
    let room = line_max.saturating_sub(bare.chars().count() + " — ".chars().count());
    let titles: Vec<String> = entries.iter().map(|entry| entry_title(entry.as_ref())).collect();
    floppy_topics::describe(title, &titles, room)
}

/// A pointer's title as words, also where it is only a file's name.
fn entry_title(written: &str) -> String {
    let title = plain_text(&unmarked(written));
    if title.contains(' ') { title } else { title_of(title.trim_end_matches(".md")) }
}
