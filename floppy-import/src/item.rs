//! Everything in a source that becomes a note.

use std::collections::BTreeMap;

use floppy_edit::first_sentence;
use floppy_index::escape;
use floppy_model::{
    Anchors, Document, Frontmatter, Link, Note, RelPath, Splice, clip, fingerprint, one_line,
    splice,
};

use crate::Source;
use crate::convert::parse;
use crate::grouping::{Grouping, Mention, Prose, folders};

/// A note of the source, or a section of one of its indexes.
pub(crate) struct Item<'a> {
    pub(crate) id: String,
    pub(crate) note: Note,
    /// The source's file, from which its links are read.
    pub(crate) file: RelPath,
    pub(crate) rev: String,
    pub(crate) group: Vec<String>,
    pub(crate) mentions: &'a [Mention],
    /// The headings above its text, if the source's tool loaded all of that at every start.
    pub(crate) loaded_under: Option<Vec<String>>,
}

pub(crate) fn items<'a>(source: &Source, grouping: &'a Grouping) -> Vec<Item<'a>> {
    let notes = source.memory.notes().filter(|note| !grouping.indexes.contains(note.path()));
    let mut items: Vec<Item> = notes.map(|note| note_item(source, grouping, note)).collect();
    let first_section = items.len();
    items.extend(grouping.prose.iter().filter_map(|prose| section_item(source, prose)));

    // A heading with nothing under it but its own text is a note, and no folder.
    let mut sizes: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for item in &items {
        for depth in 1..=item.group.len() {
            *sizes.entry(item.group[..depth].to_vec()).or_default() += 1;
        }
    }
    for item in &mut items[first_section..] {
        while sizes.get(&item.group) == Some(&1) {
            item.group.pop();
        }
    }
    items
}

fn note_item<'a>(source: &Source, grouping: &'a Grouping, note: &Note) -> Item<'a> {
    let path = note.path();
    // The host stamps a note whenever it is touched, which is no change to what it says.
    let own_rev = || rev(source, &Frontmatter::remove(note.as_str(), "modified"));
    Item {
        id: one_line(source.ids.get(path).map_or(path.as_str(), String::as_str)),
        note: note.clone(),
        file: path.clone(),
        rev: source.revs.get(path).cloned().unwrap_or_else(own_rev),
        group: grouping.groups.get(path).cloned().unwrap_or_else(|| folders(source.format, path)),
        mentions: grouping.mentions.get(path).map_or(&[], Vec::as_slice),
        loaded_under: source.format.importer().always_loads(path).then(Vec::new),
    }
}

/// A section keeps the headings that it stood under: in its title, its description and its first line.
fn section_item(source: &Source, prose: &Prose) -> Option<Item<'static>> {
    const DESCRIPTION_CHARS_MAX: usize = 240;
    let Prose { name, above, text, definitions, .. } = prose;
    let trail = [&above[..], std::slice::from_ref(name)].concat();
    let title = trail.join(" › ");
    let slug = match above.first() {
        Some(top) => format!("{top} {name}"),
        None if name.contains(' ') || name.eq_ignore_ascii_case("notes") => name.clone(),
        None => format!("{name} notes"),
    };
    // Beside Latin words, transliterated ideographs are only noise.
    let latin = slug.replace(floppy_text::is_unspaced, " ");
    let slug = if latin.split_whitespace().count() > 1 { latin } else { slug };
    let file_name = format!("{}.md", slug.replace(['/', '\\'], " ").trim());
    let path = RelPath::new(&format!("{}/{file_name}", fingerprint(prose.id.as_bytes()))).ok()?;

    let description = match first_sentence(&format!("{text}\n{definitions}")) {
        Some(first) => format!("{title}: {first}"),
        None => title.clone(),
    };
    let mut header =
        Frontmatter::set("", "description", &clip(&description, DESCRIPTION_CHARS_MAX));
    header = Frontmatter::set(&header, "type", if prose.is_personal { "user" } else { "project" });
    header = Frontmatter::set(&header, "title", &title);
    let text_with_live_links = without_lost_anchors(&path, text);
    let heading =
        if above.is_empty() { String::new() } else { format!("# {}\n\n", escape(&title)) };
    Some(Item {
        id: prose.id.clone(),
        note: parse(&path, format!("{header}\n{heading}{text_with_live_links}\n{definitions}")),
        file: prose.index.clone(),
        rev: rev(source, text),
        group: prose.group.clone(),
        mentions: &[],
        loaded_under: prose.is_loaded.then_some(trail),
    })
}

/// A section's `text`, with each link to another section of its file as plain words.
fn without_lost_anchors(path: &RelPath, text: &str) -> String {
    let section = Document::parse(path.clone(), text.into());
    let anchors = Anchors::of(&section);
    let is_lost = |link: &&Link| link.fragment().is_some_and(|name| !anchors.contains(name));
    let lost = section.anchor_links().iter().filter(is_lost);
    splice(text, lost.map(|link| Splice::new(link.span(), link.label(text))))
}

fn rev(source: &Source, text: &str) -> String {
    format!("{}-{}", source.key, fingerprint(one_line(text).as_bytes()))
}
