//! Where each imported note goes.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::{EditError, Slug};
use floppy_index::DEPTH_MAX;
use floppy_model::{INDEX_FILE, Memory, Note, NoteType, RelPath, name_key};

/// Hands out paths that no note has.
pub(crate) struct Placer<'a> {
    memory: &'a Memory,
    taken: BTreeSet<String>,
    /// The folders that have no index yet, each with its title.
    pub(crate) new_folders: BTreeMap<String, String>,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(memory: &'a Memory) -> Self {
        let stems = memory
            .files()
            .iter()
            .map(|file| file.path().stem())
            .chain(memory.notes().filter_map(Note::name));
        Self { memory, taken: stems.map(name_key).collect(), new_folders: BTreeMap::new() }
    }

    pub(crate) fn place(
        &mut self,
        wanted: &Slug,
        group: &[String],
        note_type: NoteType,
    ) -> Result<RelPath, EditError> {
        let private = self.memory.config().private_dir();
        let is_taken = |slug: &str| self.taken.contains(&name_key(slug));
        // A name that is taken gets its folder's name before it, and then a number after it.
        let mut slug = wanted.clone();
        if is_taken(wanted.as_str())
            && let Some(folder) = group.last()
            && let Ok(qualified) = Slug::new(&format!(" {folder} {wanted}"))
        {
            slug = qualified;
        }
        let slug = slug.numbered(is_taken);
        self.taken.insert(name_key(slug.as_str()));
        let mut dir =
            if note_type == NoteType::User { format!("{private}/") } else { String::new() };
        for title in group.iter().take(if dir.is_empty() { DEPTH_MAX } else { 0 }) {
            // Beside Latin words, transliterated ideographs are only noise.
            let latin = title.replace(|c: char| c >= '\u{2e80}', " ");
            let Ok(name) =
                Slug::new(&format!(" {latin}")).or_else(|_| Slug::new(&format!(" {title}")))
            else {
                continue;
            };
            let name = name.as_str().split('-').take(4).collect::<Vec<_>>().join("-");
            let is_reserved = [
                private,
                "root",
                "common",
                "machines",
                "workplaces",
                "quota.lock",
                "consolidate.toml",
            ]
            .contains(&name.as_str());
            dir += &if is_reserved { format!("{name}-notes/") } else { format!("{name}/") };
            if self.memory.file(&format!("{dir}{INDEX_FILE}")).is_none() {
                self.new_folders
                    .entry(dir.trim_end_matches('/').to_owned())
                    .or_insert_with(|| floppy_text::mask_secrets(title).into_owned());
            }
        }
        RelPath::new(&format!("{dir}{slug}.md")).map_err(|_| EditError::BadSlug(slug.to_string()))
    }
}
