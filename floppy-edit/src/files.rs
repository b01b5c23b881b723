//! Writes, moves and deletes files by path, whatever they hold.
//!
//! A text is stored as it is given. In a floppy memory the index follows; in a plain folder, only
//! a move touches another file, and only its links' targets.

use std::collections::BTreeMap;

use floppy_index::Tree;
use floppy_model::{Note, Plan, RelPath, Splice, Text, splice};

use crate::adopt::with_name;
use crate::fields::with_items;
use crate::relink::{Relink, is_renamed};
use crate::relocate::former_names;
use crate::repairs::Fate;
use crate::{EditError, Editor, pointer_for};

/// Files and their bytes, which a memory does not hold for an attachment.
pub type FileBytes = BTreeMap<RelPath, Vec<u8>>;

impl Editor<'_> {
    /// Gives a file new text, or creates it if `current` is `None`.
    pub fn write_file(
        &mut self,
        path: &RelPath,
        current: Option<&Text>,
        text: &str,
    ) -> Result<(), EditError> {
        let bytes = current.map_or_else(|| text.into(), |current| current.encode(text));
        // An attachment is never parsed, so nothing else would notice that it is no longer text.
        Text::decode(bytes).map_err(|reason| EditError::Unreadable(path.clone(), reason))?;
        let keeps_index = !self.memory().layout().is_plain();
        if keeps_index && self.memory().note(path.as_str()).is_some() {
            return self.overwrite(path, text);
        }
        let mut step = Plan::new();
        step.write(path, current, text);
        self.all_or_none(|editor| {
            editor.apply(step)?;
            match editor.memory().note(path.as_str()) {
                Some(note) if keeps_index => editor.ensure_pointer(pointer_for(note)),
                _ => Ok(()),
            }
        })
    }

    /// Deletes files, and in a floppy memory their pointers.
    ///
    /// Other links to them stay, since deleting a file and creating it again is one way to replace it.
    pub fn delete_files(&mut self, files: FileBytes) -> Result<(), EditError> {
        let mut step = Plan::new();
        if !self.memory().layout().is_plain() {
            let tree = Tree::new(self.memory());
            for index in tree.indexes().iter().filter(|index| !files.contains_key(index.path())) {
                let dangling = index
                    .sole_entries()
                    .filter(|entry| entry.target().is_some_and(|file| files.contains_key(file)));
                let removals = dangling.map(|entry| Splice::new(entry.item(), ""));
                let text = index.document().text();
                step.write(index.path(), Some(text), &splice(text.as_str(), removals));
            }
        }
        for (path, bytes) in files {
            step.change((&path).into(), Some(bytes), None);
        }
        self.apply(step)
    }

    /// Moves the file or folder `from` to `to`, and repairs the links. `files` are those that move.
    pub fn move_files(
        &mut self,
        from: &RelPath,
        to: &RelPath,
        files: FileBytes,
    ) -> Result<(), EditError> {
        let memory = self.memory();
        let tree = Tree::new(memory);
        let mut fates = BTreeMap::new();
        let mut attachments = Plan::new();
        let mut pointers = BTreeMap::new();
        for (old, bytes) in files {
            let rest = old.inside(from.as_str()).unwrap_or_default();
            let new = RelPath::resolve(to.as_str(), rest).ok_or(EditError::Missing(old.clone()))?;
            if memory.file(new.as_str()).is_some_and(|file| *file.path() == new) {
                return Err(EditError::Occupied(new));
            }
            if memory.document(old.as_str()).is_none() {
                attachments.change((&old).into(), Some(bytes.clone()), None);
                attachments.change((&new).into(), None, Some(bytes));
                attachments.mark_moved((&old).into(), &(&new).into());
            }
            let note = memory.note(old.as_str());
            let carried = note.and_then(|note| self.carried_pointer_in(&tree, note, &new));
            pointers.insert(new.clone(), carried);
            fates.insert(old, Fate::Moved(new));
        }
        let renamed_note = memory.note(from.as_str()).cloned();
        let is_plain = memory.layout().is_plain();
        let relink = Relink { memory, fates, line_max: self.line_max(), leaves_pointers: is_plain };
        let relinked = relink.plan(&self.statuses);
        self.all_or_none(|editor| {
            editor.apply(relinked)?;
            editor.apply(attachments)?;
            if let Some(old) = &renamed_note {
                editor.follow_file_name(old, to)?;
            }
            if is_plain {
                return Ok(());
            }
            let mut lacking = Vec::new();
            for orphan in Tree::new(editor.memory()).orphans() {
                if let Some(carried) = pointers.remove(orphan.path()) {
                    lacking.extend(carried.or(editor.files_notes.then(|| pointer_for(orphan))));
                }
            }
            editor.point(lacking)
        })
    }

    /// Brings the frontmatter of a note that has moved to `to` in line. One that has none gets none.
    fn follow_file_name(&mut self, old: &Note, to: &RelPath) -> Result<(), EditError> {
        let Some(moved) = self.memory().note(to.as_str()).cloned() else { return Ok(()) };
        if moved.frontmatter().is_none() || moved.slug() == old.slug() {
            return Ok(());
        }
        let mut text = moved.as_str().to_owned();
        if is_renamed(self.memory(), old, to) {
            text = with_name(&moved, old.slug(), moved.slug());
        }
        if !self.memory().layout().is_plain() {
            text = with_items(&text, &moved, "replaces", &former_names(old, &moved), moved.slug());
        }
        self.rewrite(&moved, &text)
    }
}
