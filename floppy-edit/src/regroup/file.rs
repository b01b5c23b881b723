//! The TOML file in which a person or an agent edits a regrouping.

use std::collections::BTreeSet;

use floppy_model::{Memory, Note, RelPath, Text, clip, one_line};
use floppy_text::{mask_secrets, printable};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Folder, dir_named};

const GUIDE: &str = "\
# Edit this plan, then run `floppy index regroup --apply` with it.
# name:  the folder, as HALF or HALF/GROUP. Give two entries one name to merge them. \"root\" is the router.
# title: what the index above calls it.
# line:  when to open it, in one short sentence. It is all that a reader knows before choosing.
# notes: move a line to another list to move its note. A note that is in no list stays where it is.
";

/// A fault in the file of a regrouping.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct RegroupFileError {
    line: usize,
    message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    half: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Spanned<String>,
    #[serde(default)]
    title: String,
    #[serde(default)]
    line: String,
    #[serde(default)]
    notes: Vec<Spanned<String>>,
}

/// The file for `folders`, with each note's description beside it.
pub fn write_regrouping(memory: &Memory, folders: &[Folder]) -> String {
    const COMMENT_CHARS_MAX: usize = 100;
    let quoted = |text: &str| Value::from(&*mask_secrets(text)).to_string();
    let mut file = GUIDE.to_owned();
    for folder in folders {
        file += &format!("\n[[half]]\nname = {}\n", quoted(&folder.name));
        for (key, value) in [("title", &folder.title), ("line", &folder.line)] {
            file.extend(value.as_ref().map(|value| format!("{key} = {}\n", quoted(value))));
        }
        file += "notes = [\n";
        for note in folder.notes.iter().filter_map(|path| memory.note(path.as_str())) {
            let is_unique = named(memory, note.slug()).len() == 1;
            let name = if is_unique { note.slug() } else { note.path().as_str() };
            let summary = one_line(&printable(&mask_secrets(note.summary())));
            file += &format!("  {},  # {}\n", quoted(name), clip(&summary, COMMENT_CHARS_MAX));
        }
        file += "]\n";
    }
    file
}

/// The folders in such a file. Each note must be in `memory`, and listed once.
pub fn read_regrouping(memory: &Memory, text: &Text) -> Result<Vec<Folder>, RegroupFileError> {
    let fault = |offset: usize, message: String| RegroupFileError {
        line: text.position(offset).line,
        message,
    };
    let file: File = toml::from_str(text.as_str())
        .map_err(|bad| fault(bad.span().map_or(0, |span| span.start), bad.message().to_owned()))?;
    let filled = |text: &str| Some(one_line(text)).filter(|text| !text.is_empty());
    let mut listed = BTreeSet::new();
    let mut folders = Vec::new();
    for entry in file.half {
        let name = entry.name.get_ref().trim();
        if name.is_empty() || dir_named(memory, name).is_err() {
            let message =
                format!("`{name}` cannot be a half or a group; write HALF, HALF/GROUP or root");
            return Err(fault(entry.name.span().start, message));
        }
        let mut notes: Vec<RelPath> = Vec::new();
        for written in &entry.notes {
            let name = written.get_ref().trim();
            let problem = match named(memory, name)[..] {
                [] => "is no shared note of this memory",
                [note] if listed.insert(note.path()) => {
                    notes.push(note.path().clone());
                    continue;
                }
                [_] => "is listed twice",
                _ => "is the name of several notes, so give its path",
            };
            return Err(fault(written.span().start, format!("`{name}` {problem}")));
        }
        folders.push(Folder {
            title: filled(&entry.title),
            line: filled(&entry.line),
            ..Folder::new(name, notes)
        });
    }
    Ok(folders)
}

/// The shared project notes that a path or a slug can mean.
fn named<'m>(memory: &'m Memory, name: &str) -> Vec<&'m Note> {
    let mut notes =
        memory.note(name).map_or_else(|| memory.candidates("", name), |note| vec![note]);
    notes.retain(|note| note.scope().is_corpus());
    if notes.iter().any(|note| note.slug() == name) {
        notes.retain(|note| note.slug() == name);
    }
    notes
}
