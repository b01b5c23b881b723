//! Gives a note that another tool wrote the fields of a floppy note.

use floppy_model::{Evidence, Frontmatter, Note, NoteType, clip, one_line, plain_text};

use crate::describe::description;
use crate::route::unmarked;
use crate::slug::is_same;

/// The text of `note` with each required field that it lacks. No date is invented.
pub fn adopted(note: &Note) -> String {
    const DESCRIPTION_CHARS_MAX: usize = 200;
    let mut text = note.as_str().to_owned();
    if note.value("name").is_none() {
        text = Frontmatter::set(&text, "name", note.slug());
    }
    if note.description().is_none() {
        let heading = note.outline().iter().find(|heading| heading.level == 1);
        let title = note.value("title").or(heading.map(|heading| heading.title.as_str()));
        let given =
            note.value("abstract").map(str::to_owned).or_else(|| description(note.body(), title));
        let first = one_line(&given.unwrap_or_else(|| plain_text(note.summary())));
        let first = unmarked(&first);
        let first = if !first.contains(char::is_alphanumeric) || first.starts_with(['{', '[']) {
            note.slug().to_owned()
        } else {
            first
        };
        text = Frontmatter::set(&text, "description", &clip(&first, DESCRIPTION_CHARS_MAX));
    }
    let by_prefix =
        note.slug().split(['_', '-']).next().and_then(|first| first.parse::<NoteType>().ok());
    for (key, usual) in
        [("type", by_prefix.unwrap_or_default().as_str()), ("evidence", Evidence::Read.as_str())]
    {
        // The bash floppy looks for these under `metadata` alone.
        if note.field(key).is_none_or(|field| !field.is_nested() || field.text().is_none()) {
            text = Frontmatter::set(
                &Frontmatter::remove(&text, key),
                key,
                note.value(key).unwrap_or(usual),
            );
        }
    }
    text
}

/// The text of `note` with `slug` as its name. A name that said more is kept as its `title`.
pub fn renamed(note: &Note, slug: &str) -> String {
    with_name(note, note.slug(), slug)
}

pub(crate) fn with_name(note: &Note, old_slug: &str, slug: &str) -> String {
    let text = Frontmatter::set(note.as_str(), "name", slug);
    let is_in_slug = |name: &&str| {
        old_slug
            .len()
            .checked_sub(name.len())
            .and_then(|from| old_slug.get(from..))
            .is_some_and(|end| is_same(end, name))
    };
    match note.value("name").filter(|name| !is_in_slug(name)) {
        Some(name) if note.field("title").is_none() => Frontmatter::set(&text, "title", name),
        Some(name) if note.value("title") != Some(name) => {
            Frontmatter::set(&text, "original_name", name)
        }
        _ => text,
    }
}
