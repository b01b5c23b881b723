//! Finds a note by what a link calls it.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::Note;
use crate::path::without_md;

/// From a key to the positions of the notes that answer to it, in path order.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameTable(HashMap<String, Vec<usize>>);

impl NameTable {
    pub(crate) fn new<'a, K: IntoIterator<Item = String>>(
        notes: impl Iterator<Item = (usize, &'a Note)>,
        keys: impl Fn(&'a Note) -> K,
    ) -> Self {
        let mut table: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, note) in notes {
            for key in keys(note) {
                let positions = table.entry(key).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        Self(table)
    }

    pub(crate) fn get(&self, key: &str) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

/// A name without what links ignore: its case, its Unicode form, its `.md`, and the difference
/// between `_`, `-` and a space.
///
/// ```
/// assert_eq!(floppy_model::name_key("Oven_Heat.md"), floppy_model::name_key("oven heat"));
/// ```
pub fn name_key(name: &str) -> String {
    without_case(without_md(name.trim())).replace(['_', ' '], "-")
}

/// A name in lower case and composed form. Two names that differ only until they are so written
/// are one file on macOS.
pub fn without_case(name: &str) -> Cow<'_, str> {
    if !name.is_ascii() {
        return name.nfc().flat_map(char::to_lowercase).collect();
    }
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return name.to_ascii_lowercase().into();
    }
    name.into()
}

/// A text in Unicode's composed form (NFC), in which `é` is one character and not two.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// Everything that a note answers to once spelling is ignored.
pub(crate) fn loose_keys(note: &Note) -> Vec<String> {
    let names =
        [note.name(), Some(note.slug()), Some(note.path().as_str()), note.value("permalink")];
    names.into_iter().flatten().map(name_key).collect()
}
