//! Text is known by its marks: fingerprints of a note's slug, its description and its sentences.

use floppy_model::{
    Document, INDEX_FILE, LinkKind, Markdown, Note, ROUTER_FILE, RelPath, Text, fingerprint,
};

/// A line with fewer letters and digits than this says too little to be anyone's own.
const LETTERS_MIN: usize = 12;
/// A line of a body with fewer words than this is mostly a command or a trailer, which anyone may write.
const WORDS_MIN: usize = 5;

pub(super) fn note_marks(note: &Note) -> Vec<String> {
    let mut marks = prose_marks(note);
    marks.extend(note.replaces().into_iter().chain([note.slug()]).map(slug_mark));
    marks
}

/// The marks of a note's description, and of the lines of its body that read like sentences.
pub(super) fn prose_marks(note: &Note) -> Vec<String> {
    let mut marks = Vec::from_iter(note.description().and_then(words_mark));
    for line in note.body().lines().filter(|line| !is_heading(line)) {
        let words = line.split_whitespace().filter(|word| word.starts_with(char::is_alphanumeric));
        // Some scripts put no spaces between words.
        if words.count() >= WORDS_MIN || !line.is_ascii() {
            marks.extend(words_mark(line));
        }
    }
    marks
}

/// The marks of any file's lines, of its description, and of what its pointers lead to and say.
pub(super) fn text_marks(path: &RelPath, bytes: &[u8]) -> Vec<String> {
    let text = Text::decode(bytes.to_vec())
        .unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned().into());
    let document = Document::parse(path.clone(), text);
    let mut marks = line_marks(document.body());
    marks.extend(document.frontmatter().and_then(|header| words_mark(header.text("description")?)));
    if [ROUTER_FILE, INDEX_FILE].contains(&path.file_name()) {
        for link in document.links().iter().filter(|link| link.kind() == LinkKind::Markdown) {
            marks.extend(link.path_from(path).map(|target| slug_mark(target.stem())));
            let rest = &document.as_str()[link.span().end..];
            marks.extend(rest.lines().next().and_then(words_mark));
        }
    }
    marks
}

pub(super) fn line_marks(text: &str) -> Vec<String> {
    text.lines().filter(|line| !is_heading(line)).filter_map(words_mark).collect()
}

/// A line is judged by itself, so that it has the same mark wherever it is copied to.
fn is_heading(line: &str) -> bool {
    line.starts_with('#') && Markdown::parse(line).is_heading_line(0..line.len())
}

/// Only letters and digits count, so a list marker, an escape or a line end changes nothing.
fn words_mark(line: &str) -> Option<String> {
    let letters = line.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    (letters.chars().count() >= LETTERS_MIN).then(|| fingerprint(letters.as_bytes()))
}

pub(super) fn slug_mark(slug: &str) -> String {
    fingerprint(format!("slug {slug}").as_bytes())
}
