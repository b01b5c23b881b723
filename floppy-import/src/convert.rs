//! Turns one source note's text into a floppy note's.

use floppy_edit::{adopted, renamed};
use floppy_model::{
    Date, Document, Frontmatter, Header, Note, NoteType, RelPath, Scope, days_between, plain_text,
};

pub(crate) fn parse(path: &RelPath, text: String) -> Note {
    Note::new(Document::parse(path.clone(), text.into()), Scope::default())
}

/// The text of `note` with floppy's fields. Each value that gives way is kept under another key.
pub(crate) fn with_fields(
    note: &Note,
    slug: &str,
    note_type: NoteType,
    hook: Option<&str>,
    today: Option<Date>,
) -> String {
    let path = note.path();
    // A header that never closes is only text, and must not swallow the new one.
    let is_unclosed = *note.header() == Header::Unclosed;
    let mut text = if is_unclosed {
        format!("---\nname: {slug}\n---\n\n{}", note.as_str())
    } else {
        note.as_str().to_owned()
    };
    let is_dated =
        note.as_of().is_some_and(|date| today.is_none_or(|today| days_between(today, date) <= 1));
    text = with_field_replaced(text, note, "type", Some(note_type.as_str()));
    text = with_field_replaced(text, note, "evidence", Some("read"));
    if !is_dated {
        text = with_field_replaced(text, note, "as_of", None);
    }
    text = with_field_replaced(text, note, "cites", None);
    text = with_field_replaced(text, note, "replaces", None);
    let is_described = note.description().is_some() || note.value("abstract").is_some();
    if let Some(hook) = hook.map(plain_text)
        && !hook.is_empty()
        && !is_described
    {
        text = Frontmatter::set(&text, "description", &hook);
    }
    let text = adopted(&parse(path, text));
    let note = parse(path, renamed(&parse(path, text), slug));
    let mut text = note.as_str().to_owned();
    // A strict YAML reader would cut or refuse these, as the source's own did.
    for key in ["name", "description"] {
        if let Some(value) = note.value(key) {
            text = Frontmatter::set(&text, key, value);
        }
    }
    with_markers_indented(&text)
}

/// `text`, a version of `note`, with `key` set to `new` or removed. Another old value is kept.
fn with_field_replaced(mut text: String, note: &Note, key: &str, new: Option<&str>) -> String {
    // A key that is there twice would come to light once the first is gone.
    loop {
        let shorter = Frontmatter::remove(&text, key);
        if shorter.len() >= text.len() {
            break;
        }
        text = shorter;
    }
    if let Some(new) = new {
        text = Frontmatter::set(&text, key, new);
    }
    let old = note.values(key).join(", ");
    if !old.is_empty() && !new.is_some_and(|new| new.eq_ignore_ascii_case(&old)) {
        text = Frontmatter::set(&text, &format!("original_{key}"), &old);
    }
    text
}

/// Keeps the marks of a merge conflict as text, which neither git nor lint takes for a conflict.
fn with_markers_indented(text: &str) -> String {
    let mut indented = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>") {
            indented.push(' ');
        }
        indented.push_str(line);
    }
    indented
}
