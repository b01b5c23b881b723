//! Lists one real folder tree.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::sync::Arc;

use floppy_model::{QUOTA_FILE, RelPath};
use rayon::prelude::*;

use super::entry::Entry;
use super::gitignore::IgnoreRules;
use super::stamp::Stamp;
use crate::files::inaccessible;

pub(super) const NOT_REGULAR: &str = "it is not a regular file";

/// What one real folder tree holds.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) files: Vec<Entry>,
    /// The symlinks, which are not yet followed.
    pub(super) links: Vec<Entry>,
    /// The folders that a `.gitignore` hides.
    pub(super) ignored_folders: Vec<RelPath>,
    /// The markdown files that a `.gitignore` hides.
    pub(super) ignored_notes: Vec<RelPath>,
}

/// Lists `dir`, which is the folder `prefix` of the memory.
///
/// With `stamped_at`, the time when the walk began, each markdown file gets its stamp. With
/// `rules`, those that are in force in `dir`, each `.gitignore` below it is honoured too.
pub(super) fn list(
    prefix: &str,
    dir: &Path,
    stamped_at: Option<i128>,
    rules: Option<&IgnoreRules>,
) -> Contents {
    let mut contents = Contents::default();
    let children = match fs::read_dir(dir).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(children) => children,
        Err(error) => {
            contents.files.push(Entry::of_folder(prefix, dir, inaccessible(error)));
            return contents;
        }
    };
    let shared_dir: Arc<Path> = dir.into();
    let mut folders = Vec::new();
    let mut regular = Vec::new();
    for child in children {
        let name = child.file_name();
        let Some(path) = RelPath::resolve(prefix, &name.to_string_lossy()) else { continue };
        let Ok(kind) = child.file_type() else { continue };
        if path.file_name().starts_with('.') {
            continue;
        }
        // An ignored attachment stays listed: it is never read, and a link to it is whole.
        if let Some(rules) = rules {
            let is_folder = kind.is_dir() || kind.is_symlink() && child.path().is_dir();
            if is_folder && rules.hides(&child.path(), true) {
                contents.ignored_folders.push(path);
                continue;
            }
            if !is_folder && path.is_markdown() && rules.hides(&child.path(), false) {
                contents.ignored_notes.push(path);
                continue;
            }
        }
        if kind.is_dir() {
            folders.push((path, child.path()));
            continue;
        }
        let is_markdown = path.is_markdown();
        let is_read = is_markdown || path.as_str() == QUOTA_FILE;
        let entry = Entry::new(path, Arc::clone(&shared_dir));
        if is_markdown && name.to_str().is_none() {
            contents.files.push(entry.faulty("its name is not valid Unicode"));
        } else if kind.is_symlink() {
            contents.links.push(entry);
        } else if kind.is_file() {
            regular.push((entry, child));
        } else if is_read {
            contents.files.push(entry.faulty(NOT_REGULAR));
        }
    }

    let regular = regular.into_par_iter().with_min_len(256);
    contents.files.par_extend(regular.map(|(entry, child)| with_stamp(entry, &child, stamped_at)));
    let below = folders.par_iter().map(|(path, dir)| {
        let rules = rules.map(|rules| rules.entering(dir));
        list(path.as_str(), dir, stamped_at, rules.as_ref())
    });
    for inner in below.collect::<Vec<_>>() {
        contents.files.extend(inner.files);
        contents.links.extend(inner.links);
        contents.ignored_folders.extend(inner.ignored_folders);
        contents.ignored_notes.extend(inner.ignored_notes);
    }
    contents
}

fn with_stamp(mut entry: Entry, child: &DirEntry, stamped_at: Option<i128>) -> Entry {
    if let Some(now) = stamped_at
        && entry.path().is_markdown()
        && let Ok(metadata) = child.metadata()
    {
        entry.set_stamp(Stamp::of(&metadata), now);
    }
    entry
}
