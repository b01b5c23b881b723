//! Everything in a source that becomes a note.

use crate::Source;
use crate::convert::parse;
use crate::grouping::{Grouping, Mention, folders};
use floppy_model::{
    Frontmatter, Markdown, Note, RelPath, Splice, fingerprint, first_words, one_line, splice,
};
use std::collections::BTreeSet;

/// A note of the source, or a section of one of its indexes.
pub(crate) struct Item<'a> {
    pub(crate) id: String,
    pub(crate) note: Note,
    /// The source's file, from which its links are read.
    pub(crate) file: RelPath,
    pub(crate) rev: String,
    pub(crate) group: Vec<String>,
    pub(crate) mentions: &'a [Mention],
}

pub(crate) fn items<'a>(source: &Source, grouping: &'a Grouping) -> Vec<Item<'a>> {
    let rev = |text: &str| format!("{}-{}", source.key, fingerprint(one_line(text).as_bytes()));
    let notes =
        source.memory.notes().filter(|note| !grouping.indexes.contains(note.path())).map(|note| {
            let path = note.path();
            // The host stamps a note whenever it is touched, which is no change to what it says.
            let rev = source
                .revs
                .get(path)
                .cloned()
                .unwrap_or_else(|| rev(&Frontmatter::remove(note.as_str(), "modified")));
            Item {
                id: one_line(source.ids.get(path).map_or(path.as_str(), String::as_str)),
                note: note.clone(),
                file: path.clone(),
                rev,
                group: grouping
                    .groups
                    .get(path)
                    .cloned()
                    .unwrap_or_else(|| folders(source.format, path)),
                mentions: grouping.mentions.get(path).map_or(&[], Vec::as_slice),
            }
        });
    let mut seen = BTreeSet::new();
    let sections = grouping.prose.iter().filter_map(|prose| {
        let name = if prose.heading.is_empty() { prose.index.stem() } else { &prose.heading };
        let mut ids = (1_usize..).map(|number| {
            format!(
                "{}#{}",
                prose.index,
                if number == 1 {
                    prose.heading.clone()
                } else {
                    format!("{} {number}", prose.heading)
                }
            )
        });
        let id = one_line(&ids.find(|id| seen.insert(id.clone()))?);
        let path = RelPath::new(&format!(
            "{}/{} notes.md",
            fingerprint(id.as_bytes()),
            name.replace('/', " ")
        ))
        .ok()?;
        let line = prose.text.lines().find(|line| line.contains(char::is_alphanumeric))?;
        let words = first_words(&prose.text).filter(|words| words.contains(char::is_alphanumeric));
        let first = without_links(words.unwrap_or(line));
        let header = Frontmatter::set(
            "",
            "description",
            &floppy_model::clip(&one_line(&format!("{name}: {first}")), 160)
                .replace("[[", "")
                .replace("]]", ""),
        );
        let header =
            Frontmatter::set(&header, "type", if prose.is_personal { "user" } else { "project" });
        let note = parse(&path, format!("{header}\n{}\n", prose.text));
        Some(Item {
            id,
            note,
            file: prose.index.clone(),
            rev: rev(&prose.text),
            group: prose.group.clone(),
            mentions: &[],
        })
    });
    notes.chain(sections).collect()
}

/// `line` with each link's words in its place. A path would lead nowhere from the new note.
fn without_links(line: &str) -> String {
    let markdown = Markdown::parse(line);
    splice(line, markdown.links().iter().map(|link| Splice::new(link.span(), link.label(line))))
}
