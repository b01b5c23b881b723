//! From the title that a note was added under back to the note.
//!
//! Most titles are their slug's words, and need no record. One that the slug does not spell out,
//! since it was cut, cleaned or numbered, is kept in the note's `title` field.

use floppy_index::{Tree, escape};
use floppy_model::{Memory, Note, name_key, one_line};

use crate::slug::{Slug, is_same};

/// The notes that a name or a title can mean. It is [`Memory::candidates`] with titles added.
///
/// The first of these that matches decides:
///
/// 1. a note's exact `name`;
/// 2. its `title`, exactly and then ignoring letter case;
/// 3. whatever else a wikilink could call it;
/// 4. the slug that `title` gives, if that note has no `title` to say otherwise.
///
/// Only the paths and the frontmatter of the notes are read.
///
/// ```
/// use floppy_edit::{Draft, Editor, find_titled};
/// use floppy_model::{Layout, Memory};
///
/// let memory = Memory::from_texts(Layout::plain(), [("MEMORY.md", "")])?;
/// let mut editor = Editor::new(&memory);
/// editor.add(&Draft::new("F# bindings", "They are generated")?)?;
/// editor.add(&Draft::new("F* bindings", "They are proved")?)?;
/// assert_eq!(find_titled(editor.memory(), "F* bindings")[0].slug(), "f-bindings-2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_titled<'a>(memory: &'a Memory, title: &str) -> Vec<&'a Note> {
    let named = memory.candidates("", title);
    if named.iter().any(|note| note.name() == Some(title) || note.slug() == title) {
        return named;
    }
    let titled = with_title(memory, title);
    if !titled.is_empty() {
        return titled;
    }
    if !named.is_empty() {
        return named;
    }
    let Ok(slug) = Slug::new(title) else { return Vec::new() };
    let is_untitled = |note: &&Note| note.slug() == slug.as_str() && note.value("title").is_none();
    let untitled: Vec<&Note> = memory.notes().filter(is_untitled).collect();
    if !untitled.is_empty() {
        return untitled;
    }
    // A title may have been given after its half, as in `api/Flag #4`.
    let Some((half, title)) = title.rsplit_once('/') else { return Vec::new() };
    let mut found = find_titled(memory, title);
    found.retain(|note| note.path().dir() == half);
    found
}

/// The notes whose `title` field is this title. An exact match hides the others.
pub(crate) fn with_title<'a>(memory: &'a Memory, title: &str) -> Vec<&'a Note> {
    let key = title_key(title);
    let has_it = |note: &&Note| note.value("title").is_some_and(|own| title_key(own) == key);
    let mut found: Vec<&Note> = memory.notes().filter(has_it).collect();
    let is_exact = |note: &&Note| note.value("title") == Some(title);
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    found
}

/// Whether `slug` has every word and sign of `title`.
pub(crate) fn spells_out(slug: &str, title: &str) -> bool {
    title_key(title) == title_key(slug)
}

/// Whether `note`, which has the slug that `title` gives, was added under some other title.
pub(crate) fn has_other_title(memory: &Memory, note: &Note, title: &str) -> bool {
    // Whoever gives a slug means the note of that name.
    if !title.contains(' ') && is_same(title.trim_end_matches(".md"), note.slug()) {
        return false;
    }
    if let Some(own) = note.value("title") {
        return title_key(own) != title_key(title);
    }
    if spells_out(note.slug(), title) {
        return false;
    }
    // A note that an earlier version of floppy wrote has its title only in its pointer.
    match pointer_title(memory, note) {
        Some(written) => match written.strip_suffix('…') {
            Some(start) => !escape(title).starts_with(start),
            None => title_key(written) != title_key(&escape(title)),
        },
        None => title.is_ascii() && !Slug::is_cut(title),
    }
}

fn pointer_title<'a>(memory: &'a Memory, note: &Note) -> Option<&'a str> {
    let tree = Tree::new(memory);
    let mut pointers = tree.listing(note.path()).flat_map(|index| index.pointers());
    Some(pointers.find(|pointer| pointer.target() == Some(note.path()))?.title())
}

/// What is left of a title without its case, its spacing and a final full stop.
fn title_key(title: &str) -> String {
    name_key(one_line(title).trim_end_matches('.'))
}
