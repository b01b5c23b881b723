//! Finds a note by what a link calls it.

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

/// A name without its case, its `.md`, or the difference between `_`, `-` and a space.
pub(crate) fn loose(name: &str) -> String {
    let folded = without_md(name.trim()).nfc().flat_map(char::to_lowercase);
    folded.map(|c| if matches!(c, '_' | ' ') { '-' } else { c }).collect()
}

/// Everything that a note answers to once spelling is ignored.
pub(crate) fn loose_keys(note: &Note) -> Vec<String> {
    let names =
        [note.name(), Some(note.slug()), Some(note.path().as_str()), note.value("permalink")];
    names.into_iter().flatten().map(loose).collect()
}
