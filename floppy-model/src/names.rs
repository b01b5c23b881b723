//! Finds a file by what a link calls it.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::path::{last_part, without_md};
use crate::{File, RelPath};

/// From a key to the positions of the files that answer to it, in path order.
type Table = OnceLock<HashMap<String, Vec<usize>>>;

/// The tables over one list of files, which each method is given.
///
/// A table is built when it is first asked, since most memories need only one or two of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameTables {
    by_path: OnceLock<HashMap<RelPath, usize>>,
    by_composed_path: Table,
    by_name: Table,
    by_stem: Table,
    by_loose_name: Table,
    by_file_name: Table,
    by_former_name: Table,
}

impl NameTables {
    pub(crate) fn position(&self, files: &[File], path: &str) -> Option<usize> {
        let table = || files.iter().map(|file| file.path().clone()).zip(0..).collect();
        self.by_path.get_or_init(table).get(path).copied()
    }

    pub(crate) fn file<'a>(&self, files: &'a [File], path: &str) -> Option<&'a File> {
        Some(&files[self.position(files, path)?])
    }

    /// The file at `path`, or else the one whose path is the same in another Unicode form.
    pub(crate) fn file_in_any_form<'a>(&self, files: &'a [File], path: &str) -> Option<&'a File> {
        let exact = self.file(files, path);
        if exact.is_some() || path.is_ascii() {
            return exact;
        }
        let key = |file: &File| [composed(file.path().as_str()).into_owned()];
        look_up(&self.by_composed_path, files, &composed(path), key).first().copied()
    }

    /// The notes with exactly this `name`.
    pub(crate) fn with_name<'a>(&self, files: &'a [File], name: &str) -> Vec<&'a File> {
        look_up(&self.by_name, files, name, |file| Some(file.note()?.name()?.to_owned()))
    }

    /// The notes with exactly this slug.
    pub(crate) fn with_stem<'a>(&self, files: &'a [File], stem: &str) -> Vec<&'a File> {
        look_up(&self.by_stem, files, stem, |file| Some(file.note()?.slug().to_owned()))
    }

    /// The notes whose name, slug, path or permalink has the same [key](name_key) as `name`.
    pub(crate) fn with_loose_name<'a>(&self, files: &'a [File], name: &str) -> Vec<&'a File> {
        let keys = |file: &File| -> Vec<String> {
            let Some(note) = file.note() else { return Vec::new() };
            let path = note.path().as_str();
            let names = [note.name(), Some(note.slug()), Some(path), note.value("permalink")];
            names.into_iter().flatten().map(name_key).collect()
        };
        look_up(&self.by_loose_name, files, &name_key(name), keys)
    }

    /// The files of any kind whose own name has the same [key](name_key) as the last part of `path`.
    pub(crate) fn with_file_name<'a>(&self, files: &'a [File], path: &str) -> Vec<&'a File> {
        let key = |file: &File| [name_key(file.path().file_name())];
        look_up(&self.by_file_name, files, &name_key(last_part(path)), key)
    }

    /// The notes that list `name` under `replaces`.
    pub(crate) fn with_former_name<'a>(&self, files: &'a [File], name: &str) -> Vec<&'a File> {
        let keys = |file: &File| -> Vec<String> {
            let Some(note) = file.note() else { return Vec::new() };
            note.replaces().into_iter().map(name_key).collect()
        };
        look_up(&self.by_former_name, files, &name_key(name), keys)
    }
}

/// The files under `key`. If `table` is not built yet, `keys_of` says what each file answers to.
fn look_up<'a, K: IntoIterator<Item = String>>(
    table: &Table,
    files: &'a [File],
    key: &str,
    keys_of: impl Fn(&File) -> K,
) -> Vec<&'a File> {
    let table = table.get_or_init(|| {
        let mut table: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, file) in files.iter().enumerate() {
            for key in keys_of(file) {
                let positions = table.entry(key).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        table
    });
    table.get(key).into_iter().flatten().map(|position| &files[*position]).collect()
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

/// A name in lower case and composed form. On macOS, names that give the same are one file.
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
