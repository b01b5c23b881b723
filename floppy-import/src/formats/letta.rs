//! A Letta MemFS: memory blocks as files, at the top or in a folder `memory`.

use floppy_model::{File, Memory, Note, ROUTER_FILE, RelPath};

use crate::importer::{Importer, Sign, has_fields};
use crate::personal::{has_personal_type, looks_personal};

pub(super) struct Letta;

impl Importer for Letta {
    fn recognise(&self, folder: &Memory) -> Option<Sign> {
        // Its root layout has a `MEMORY.md` like Claude Code's, but its notes have no `name`.
        let is_block =
            |note: &Note| matches!(note.slug(), "persona" | "human") && note.name().is_none();
        if folder.notes().any(is_block) && has_fields(folder, &["description"]) {
            return Some(Sign::NoteNames);
        }
        if folder.notes().any(|note| in_store(note.path()).starts_with("system/")) {
            return Some(Sign::Folder);
        }
        None
    }

    fn exclusion(&self, file: &File) -> Option<&'static str> {
        if in_store(file.path()).starts_with("skills/") {
            return Some("it is a skill, and no note");
        }
        None
    }

    fn topic_dir<'a>(&self, path: &'a RelPath) -> &'a str {
        floppy_model::parent_dir(in_store(path))
    }

    fn always_loads(&self, path: &RelPath) -> bool {
        in_store(path).starts_with("system/") || in_store(path) == ROUTER_FILE
    }

    fn has_type_prefixes(&self) -> bool {
        true
    }

    /// The `human` block is about the person, whatever type it has been given.
    fn is_about_a_person(&self, note: &Note) -> bool {
        has_personal_type(note) || looks_personal(note)
    }
}

/// A file's path from the top of the store.
fn in_store(path: &RelPath) -> &str {
    path.inside("memory").unwrap_or(path.as_str())
}
