//! What floppy must know of another tool to read its memory.

use floppy_model::{File, Memory, Note, ROUTER_FILE, RelPath};

use crate::json::Object;
use crate::personal::{has_personal_type, looks_personal};
use crate::{Fact, Skipped, SourceError};

/// How sure a format is that a folder is its own, from the least sure to the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    /// It has a folder with one of the tool's names.
    Folder,
    /// It has the tool's index file.
    Index,
    /// It has notes with the tool's names.
    NoteNames,
    /// Its notes have the tool's fields.
    Fields,
}

/// The paths and texts of a store that was exported as one file.
pub(crate) type Export = Vec<(String, String)>;

/// One format. The defaults read any folder of markdown, so a format says only how it differs.
pub(crate) trait Importer {
    /// Its other names for `--from`.
    fn aliases(&self) -> &'static [&'static str] {
        &[]
    }

    /// How the path of the tool's own folder ends. That settles the format.
    fn homes(&self) -> &'static [&'static str] {
        &[]
    }

    /// The sign that a folder is in this format, if there is one.
    fn recognise(&self, _folder: &Memory) -> Option<Sign> {
        None
    }

    /// Why a file is not a live note.
    fn exclusion(&self, _file: &File) -> Option<&'static str> {
        None
    }

    /// A file of `folder` as floppy can read it, if the tool writes faulty ones or links of its own.
    fn repaired(&self, file: &File, _folder: &Memory) -> File {
        file.clone()
    }

    /// What a file says of the project at one of `roots`, if the tool keeps all projects in one folder.
    fn in_project(
        &self,
        file: &File,
        _roots: &[&str],
        _skipped: &mut Vec<Skipped>,
    ) -> Option<File> {
        Some(file.clone())
    }

    /// Whether the tool put this file before the agent at every start.
    fn always_loads(&self, path: &RelPath) -> bool {
        path.as_str() == ROUTER_FILE || path.depth() == 0 && is_instructions(path)
    }

    /// A heading without the label that the tool puts before each of its kind.
    fn heading_words<'a>(&self, title: &'a str) -> &'a str {
        title
    }

    /// The folders of `path` that say what its note is about.
    fn topic_dir<'a>(&self, path: &'a RelPath) -> &'a str {
        if self.is_loose() { "" } else { path.dir() }
    }

    /// Whether a file name such as `feedback_tabs.md` starts with its note's type.
    fn has_type_prefixes(&self) -> bool {
        false
    }

    /// Whether a note must be imported as private.
    fn is_about_a_person(&self, note: &Note) -> bool {
        // Whoever gave a note one of floppy's own shared types has already decided.
        has_personal_type(note) || note.note_type().is_none() && looks_personal(note)
    }

    /// A name by which the tool's links call a note, and which floppy's resolver does not know.
    fn link_name<'a>(&self, _note: &'a Note) -> Option<&'a str> {
        None
    }

    /// The files in `text`, if the tool can export its whole store as one file.
    fn read_export(&self, _text: &str) -> Option<Result<Export, SourceError>> {
        None
    }

    /// Whether it holds loose facts in JSON, and not notes that someone chose to write.
    fn is_loose(&self) -> bool {
        !self.item_keys().is_empty()
    }

    /// The keys under which its JSON has lists of items.
    fn list_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// The keys by which one of its JSON items is known, for messages.
    fn item_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// The facts in one JSON item, or why it is damaged. `None` if the item is not in this format.
    fn read_item(&self, _item: Object) -> Option<Result<Vec<Fact>, &'static str>> {
        None
    }

    /// Settles what only all the facts of a file can tell.
    fn finish_facts(&self, _facts: &mut [Fact]) {}
}

/// Whether one of the folder's notes has all these fields.
pub(crate) fn has_fields(folder: &Memory, keys: &[&str]) -> bool {
    folder.notes().any(|note| keys.iter().all(|key| note.field(key).is_some()))
}

/// Whether a file is one in which people write instructions for their agent.
pub(crate) fn is_instructions(path: &RelPath) -> bool {
    let names =
        ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", "copilot-instructions.md"];
    names.contains(&path.file_name())
}
