//! Puts a new body under a note's frontmatter.

use floppy_model::{
    BlockKind, Document, Evidence, Field, Frontmatter, Header, Markdown, Note, NoteType, Splice,
    lines, parse_date, splice,
};

use crate::Fields;

pub(crate) fn reread(note: &Note, text: String) -> Note {
    Note::new(Document::parse(note.path().clone(), text.into()), note.scope().clone())
}

/// The text of `note` with a body that a caller gave, who will then set `explicit`.
///
/// A body that starts with frontmatter is a whole file. Its fields go into the note's own
/// frontmatter, and the note keeps those that it does not mention.
pub(crate) fn with_body(note: &Note, body: &str, explicit: &Fields) -> String {
    let body = body.trim_start_matches('\u{feff}');
    let header = Header::parse(body);
    let (Some(given), Some(_)) = (header.frontmatter(), note.frontmatter()) else {
        return with_text_as_body(note, body);
    };
    let mut text = note.as_str().to_owned();
    for field in given.fields() {
        if is_metadata_map(field) || has_same(note, body, field) {
            continue;
        }
        text = match field.text() {
            Some(value) if must_yield(note, field.key(), value, explicit) => {
                Frontmatter::set(&text, &format!("original_{}", field.key()), value)
            }
            _ => Frontmatter::copy_field(&text, body, field),
        };
    }

    // Lines that belong to no field are kept too: comments as comments, and the others as text.
    let mut comments = String::new();
    let mut new_body = String::new();
    for line in loose_lines(body, given) {
        if note.as_str()[..note.body_start()].lines().any(|own| own.trim() == line) {
            continue;
        }
        let kept = if line.starts_with('#') { &mut comments } else { &mut new_body };
        kept.extend([line, "\n"]);
    }
    new_body.extend(["\n", body[given.span().end..].trim_start_matches(['\r', '\n'])]);
    let top = note.frontmatter().map_or(0, |own| note.text().whole_line(own.span().start).end);
    let text = splice(&text, [Splice::new(top..top, note.text().with_newlines(&comments))]);
    with_text_as_body(&reread(note, text), &new_body)
}

/// The text of `note` with `body` after its frontmatter, whatever `body` starts with.
pub(crate) fn with_text_as_body(note: &Note, body: &str) -> String {
    let body = note.text().with_newlines(body.trim_end().trim_start_matches(['\r', '\n']));
    let head = &note.as_str()[..note.body_start()];
    let newline = note.text().newline();
    if body.is_empty() {
        format!("{}{newline}", head.trim_end())
    } else if note.frontmatter().is_some() && note.body().trim().is_empty() {
        format!("{}{newline}{newline}{body}{newline}", head.trim_end())
    } else {
        format!("{head}{body}{newline}")
    }
}

/// What `metadata` holds are fields of their own.
fn is_metadata_map(field: &Field) -> bool {
    !field.is_nested() && field.key().eq_ignore_ascii_case("metadata")
}

fn has_same(note: &Note, source: &str, field: &Field) -> bool {
    let Some(own) = note.field(field.key()) else { return false };
    if field.text().is_some() {
        return own.text() == field.text();
    }
    note.as_str()[own.span()].split_whitespace().eq(source[field.span()].split_whitespace())
}

/// Whether the given `value` cannot take the place of the note's own.
fn must_yield(note: &Note, key: &str, value: &str, explicit: &Fields) -> bool {
    match key.to_ascii_lowercase().as_str() {
        // Links lead to the name, and only a move repairs them.
        "name" => note.value("name") == Some(note.slug()),
        "description" => explicit.description.as_ref().is_some_and(|new| new.trim() != value),
        "type" => note.note_type().is_some() && value.parse::<NoteType>().is_err(),
        "evidence" => note.evidence().is_some() && value.parse::<Evidence>().is_err(),
        "as_of" => parse_date(value).is_err(),
        _ => false,
    }
}

/// The lines between the two `---` that no field covers, trimmed.
fn loose_lines<'t>(text: &'t str, frontmatter: &Frontmatter) -> Vec<&'t str> {
    let span = frontmatter.span();
    let mut loose = Vec::new();
    for (at, line) in lines(&text[span.clone()]).skip(1) {
        let start = span.start + at;
        let covers = |field: &Field| {
            let entry = field.entry_span();
            if is_metadata_map(field) && field.items().is_empty() {
                return entry.start == start;
            }
            !is_metadata_map(field) && entry.start <= start + line.len() && start < entry.end
        };
        if !line.trim().is_empty() && !frontmatter.fields().iter().any(covers) {
            loose.push(line.trim());
        }
    }
    // The last one closes the frontmatter.
    loose.pop();
    loose
}

/// How many line ends go before `addition`: one if it continues a list or a table, and else two.
pub(crate) fn breaks_between(text: &str, addition: &str) -> usize {
    let text = text.trim_end();
    let first_line = addition.lines().next().unwrap_or_default();
    let joined = format!("{text}\n{first_line}");
    let markdown = Markdown::parse(&joined);
    let Some(entry) = markdown.entry_on(&joined, text.len() + 1..joined.len()) else { return 2 };
    let above = markdown.top_blocks().rfind(|block| block.span().start < text.len());
    let continues = match above.map(|block| block.kind()) {
        Some(BlockKind::List) => entry.kind() == BlockKind::Item,
        Some(BlockKind::Table) => entry.is_row() && !has_own_header(addition),
        _ => false,
    };
    if continues { 1 } else { 2 }
}

fn has_own_header(table: &str) -> bool {
    let markdown = Markdown::parse(table);
    markdown.blocks().get(1).is_some_and(|row| row.kind() == BlockKind::HeaderRow)
}
