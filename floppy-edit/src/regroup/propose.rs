//! Proposes how a memory's notes could be grouped.

use std::collections::BTreeMap;

use floppy_index::{Pointer, Tree};
use floppy_model::{Memory, Note, dir_and_parents, parent_dir, plain_text};
use floppy_topics::{Limit, OTHER, Shelf, Subject, arrange, is_topic};

use super::listing::Listing;
use super::{Folder, is_within};
use crate::shelves::{Shelves, folder_line, folder_title, last_name};
use crate::{index_limit, pointer_for};

/// A router with no more entries than this is read at a glance, and gains nothing from halves.
const GLANCE: usize = 12;

/// Every half and group that the notes of `half`, or all, would have. The memory is not changed.
///
/// Folders and headings that a person chose stay, unless `afresh`. A folder that was named for no
/// topic is sorted anew, and one such as `lab-2` joins `lab`.
pub fn propose_regrouping(memory: &Memory, half: Option<&str>, afresh: bool) -> Vec<Folder> {
    let tree = Tree::new(memory);
    let listing = Listing::new(memory, &tree);
    let is_asked =
        |note: &&Note| half.is_none_or(|half| is_within(listing.home(note.path()), half));
    let notes: Vec<&Note> = listing.notes().filter(is_asked).collect();
    let proposer = Proposer { memory, listing: &listing, half, afresh };
    let mut kept: BTreeMap<&str, Shelf> = BTreeMap::new();
    let mut given = Vec::new();
    for note in &notes {
        let home = listing.home(note.path());
        let mut shelf = kept.entry(home).or_insert_with(|| proposer.kept_shelf(home)).clone();
        if shelf.is_empty() && !afresh {
            shelf.extend(proposer.headings_above(note).into_iter().take(2));
        }
        given.push(shelf);
    }
    let subjects: Vec<Subject> = notes.iter().map(|note| Subject::of_note(memory, note)).collect();
    let limit = index_limit(memory);
    let top = Limit { full: GLANCE.min(limit.size), ..limit };
    let arranged = arrange(memory.config().language(), &subjects, given, top, limit);

    let mut shelves = Shelves::new(memory);
    let mut by_dir: BTreeMap<String, Vec<&Note>> = BTreeMap::new();
    for (note, shelf) in notes.iter().zip(arranged) {
        let home = listing.home(note.path());
        // A plain folder may be deeper than a half and a group.
        let is_as_it_was =
            !shelf.is_empty() && shelf == kept[home] && home.matches('/').count() >= 2;
        let dir = if is_as_it_was { home.to_owned() } else { shelves.dir(&shelf) };
        for above in dir_and_parents(&dir).skip(1).filter(|above| !above.is_empty()) {
            by_dir.entry(above.to_owned()).or_default();
        }
        by_dir.entry(dir).or_default().push(note);
    }
    let title = |dir: &str| match shelves.new_folders().get(dir) {
        Some(title) => title.clone(),
        None => proposer.title(dir),
    };
    let mut folders = Vec::new();
    for (dir, notes) in &by_dir {
        let paths = notes.iter().map(|note| note.path().clone()).collect();
        if dir.is_empty() {
            folders.push(Folder::new("root", paths));
            continue;
        }
        let groups = by_dir.keys().filter(|group| parent_dir(group) == dir);
        let mut entries: Vec<String> = groups.map(|group| title(group)).collect();
        entries.extend(notes.iter().map(|note| proposer.note_title(note)));
        let written = listing
            .folder_entry(dir)
            .map(Pointer::hook)
            .filter(|hook| !afresh && !is_generated(hook));
        let line =
            written.map_or_else(|| folder_line(memory, dir, &title(dir), &entries), str::to_owned);
        folders.push(Folder {
            title: Some(title(dir)),
            line: Some(line),
            ..Folder::new(dir, paths)
        });
    }
    folders
}

struct Proposer<'a> {
    memory: &'a Memory,
    listing: &'a Listing<'a>,
    half: Option<&'a str>,
    afresh: bool,
}

impl Proposer<'_> {
    /// The names of those folders of `home` that stay.
    fn kept_shelf(&self, home: &str) -> Shelf {
        let mut dirs: Vec<&str> = dir_and_parents(home).filter(|dir| !dir.is_empty()).collect();
        dirs.reverse();
        let mut shelf = Shelf::new();
        for dir in dirs.into_iter().take(2) {
            let name = last_name(dir);
            let hook = self.listing.folder_entry(dir).map(Pointer::hook);
            // A capital shows that the line is more than a list of slugs.
            let is_unnamed =
                !is_topic(name) && hook.is_some_and(|hook| !hook.contains(char::is_uppercase));
            let is_guessed =
                hook.is_some_and(is_word_list) || is_unnamed || name.eq_ignore_ascii_case(OTHER);
            if self.half == Some(dir) {
                shelf.push(name.to_owned());
            } else if !self.afresh && !is_guessed {
                shelf.push(self.without_number(dir).to_owned());
            }
        }
        shelf
    }

    /// `lab` for a folder `lab-2` that has a `lab` beside it.
    fn without_number<'d>(&self, dir: &'d str) -> &'d str {
        match dir.rsplit_once('-') {
            Some((base, number))
                if number.parse::<u8>().is_ok() && self.listing.folder_entry(base).is_some() =>
            {
                last_name(base)
            }
            _ => last_name(dir),
        }
    }

    /// The topics among the headings that a note's pointer stands under in the router.
    fn headings_above(&self, note: &Note) -> Vec<String> {
        let Some((index, entry)) = self.listing.entry(note.path()) else { return Vec::new() };
        let mut titles = Vec::new();
        for heading in index.document().outline().iter().filter(|_| index.is_router()) {
            let is_inside = |entry: &Pointer| heading.section.contains(&entry.line().start);
            // A heading over everything groups nothing.
            if is_inside(entry) && !index.entries().all(is_inside) && is_topic(&heading.title) {
                titles.push(heading.title.clone());
            }
        }
        titles
    }

    fn title(&self, dir: &str) -> String {
        match self.listing.folder_entry(dir) {
            Some(entry) => entry.title().to_owned(),
            None => folder_title(self.memory, dir),
        }
    }

    fn note_title(&self, note: &Note) -> String {
        match self.listing.entry(note.path()) {
            Some((_, entry)) => entry.title().to_owned(),
            None => plain_text(pointer_for(note).title()),
        }
    }
}

/// Whether a folder's line is a list of single words, as an earlier `index split` wrote for its guesses.
fn is_word_list(hook: &str) -> bool {
    let words: Vec<&str> = hook.split(", ").collect();
    words.len() >= 6
        && words.iter().all(|word| !word.contains(|c: char| c == ' ' || c.is_uppercase()))
}

/// Whether a folder's line is only a list of words or slugs, or its name again, so that a new one loses nothing.
fn is_generated(hook: &str) -> bool {
    let is_list_of_slugs = hook.contains(", ")
        && hook.chars().all(|c| c.is_lowercase() || c.is_numeric() || " ,…".contains(c))
        && hook.ends_with('…');
    let is_a_name = hook.strip_prefix("notes on ").is_some_and(|name| name.split(' ').count() <= 3);
    hook.is_empty() || is_a_name || is_word_list(hook) || is_list_of_slugs
}
