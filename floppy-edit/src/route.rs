//! Keeps the index leading to every note.

use std::collections::{BTreeMap, BTreeSet};

use floppy_index::{Index, NewPointer, Tree};
use floppy_model::{
    Document, INDEX_FILE, Memory, Note, Plan, ROUTER_FILE, RelPath, Role, Splice, dir_and_parents,
    parent_dir, splice,
};
use floppy_text::{ALLOW_MARKER, mask_secrets};

use crate::slug::{is_same, title_of};
use crate::{EditError, Editor};

/// The pointer that floppy writes for a note: its name or slug, then its description.
pub fn pointer_for(note: &Note) -> NewPointer {
    let name = note
        .value("title")
        .or(note.name())
        .filter(|name| (name.contains(' ') || !name.is_ascii()) && !is_same(name, note.slug()));
    titled(note, &name.map_or_else(|| title_of(note.slug()), str::to_owned))
}

pub(crate) fn titled(note: &Note, title: &str) -> NewPointer {
    NewPointer::new(note.path().clone(), &unmarked(title), &unmarked(note.summary()))
        .among(note.note_type())
}

/// Clipping could cut the marker off, and half a secret is no longer seen as one.
pub(crate) fn unmarked(text: &str) -> String {
    mask_secrets(&text.replace(ALLOW_MARKER, "")).into_owned()
}

/// The index file of the folder `dir`, if it has one.
pub(crate) fn index_of(memory: &Memory, dir: &str) -> Option<RelPath> {
    let names = if dir.is_empty() || memory.layout().is_plain() {
        [ROUTER_FILE, INDEX_FILE]
    } else {
        [INDEX_FILE, ROUTER_FILE]
    };
    let mut paths = names.into_iter().filter_map(|name| RelPath::resolve(dir, name));
    paths.find(|path| memory.files().binary_search_by_key(&path, |file| file.path()).is_ok())
}

/// Whether files in `dir` get pointers. A vault of notes with no router is left without one.
pub(crate) fn is_routed(memory: &Memory, path: &RelPath) -> bool {
    let mut above = dir_and_parents(path.dir());
    let has_router =
        |dir| index_of(memory, dir).is_some_and(|index| index.file_name() == ROUTER_FILE);
    let layout = memory.layout();
    layout.scope(path).is_corpus()
        && (!layout.is_plain() || memory.notes().next().is_none() || above.any(has_router))
}

/// The plan that adds `pointers`, with any index that they need and the pointers to those.
pub(crate) fn route(
    memory: &Memory,
    pointers: Vec<NewPointer>,
    line_max: usize,
) -> Result<Plan, EditError> {
    let mut by_dir: BTreeMap<String, Vec<NewPointer>> = BTreeMap::new();
    for pointer in pointers.into_iter().filter(|pointer| is_routed(memory, pointer.target())) {
        let dir = pointer.target().dir();
        let is_index = memory.layout().role(pointer.target()) == Role::Index;
        by_dir
            .entry(if is_index { parent_dir(dir) } else { dir }.to_owned())
            .or_default()
            .push(pointer);
    }
    let mut plan = Plan::new();
    // A folder sorts after its parent, so each index is written after all that it leads to.
    while let Some((dir, pointers)) = by_dir.pop_last() {
        if let Some(path) = index_of(memory, &dir) {
            let document =
                memory.document(path.as_str()).ok_or(EditError::Damaged(path.clone()))?;
            plan.write(
                &path,
                Some(document.text()),
                &Index::new(memory, document).with_pointers(memory, &pointers, line_max),
            );
            continue;
        }
        let name = dir.rsplit('/').next().filter(|name| !name.is_empty());
        let title = title_of(name.unwrap_or("memory"));
        let path = RelPath::resolve(&dir, name.map_or(ROUTER_FILE, |_| INDEX_FILE))
            .ok_or_else(|| EditError::BadHalf(dir.clone()))?;
        let stub =
            Document::parse(path.clone(), format!("# {}\n", floppy_index::escape(&title)).into());
        plan.write(
            &path,
            None,
            &Index::new(memory, &stub).with_pointers(memory, &pointers, line_max),
        );
        if let Some(name) = name {
            let pointer = NewPointer::new(
                path,
                &title,
                &format!("notes on {}", name.replace(['-', '_'], " ")),
            );
            by_dir.entry(parent_dir(&dir).to_owned()).or_default().push(pointer);
        }
    }
    Ok(plan)
}

impl Editor<'_> {
    /// Adds each pointer to the index of its folder, creating the indexes that this needs.
    pub fn point(&mut self, pointers: Vec<NewPointer>) -> Result<(), EditError> {
        self.apply(route(self.memory(), pointers, self.line_max())?)
    }

    /// Adds `pointer` unless some index already leads to its target.
    pub(crate) fn ensure_pointer(&mut self, pointer: NewPointer) -> Result<(), EditError> {
        let is_listed = Tree::new(self.memory()).listing(pointer.target()).next().is_some();
        if is_listed { Ok(()) } else { self.file(vec![pointer]) }
    }

    /// Adds the first pointers to some notes, unless notes are left unfiled.
    pub(crate) fn file(&mut self, pointers: Vec<NewPointer>) -> Result<(), EditError> {
        if self.files_notes { self.point(pointers) } else { Ok(()) }
    }

    /// Removes the index of `dir`, and the pointer to it, if a heading is all that the folder holds.
    pub(crate) fn prune(&mut self, dir: &str) -> Result<(), EditError> {
        let memory = self.memory();
        let mut inside = memory.files().iter().filter(|file| file.path().inside(dir).is_some());
        let (Some(index), None) = (inside.next().and_then(|file| file.document()), inside.next())
        else {
            return Ok(());
        };
        let words: Vec<&str> =
            index.as_str().lines().filter(|line| !line.trim().is_empty()).collect();
        if dir.is_empty()
            || index.path().file_name() != INDEX_FILE
            || words.len() > 1
            || words.len() != index.outline().len()
        {
            return Ok(());
        }
        let tree = Tree::new(memory);
        let mut step = Plan::new();
        let mut pointers = BTreeSet::new();
        for above in tree.listing(index.path()) {
            let lines: Vec<_> =
                above.sole_entries().filter(|entry| entry.target() == Some(index.path())).collect();
            pointers.extend(lines.iter().map(|entry| (above.path(), entry.link().span().start)));
            let text = splice(
                above.document().as_str(),
                lines.iter().map(|entry| Splice::new(entry.item(), "")),
            );
            step.write(above.path(), Some(above.document().text()), &text);
        }
        for document in memory.documents() {
            for link in document.links() {
                let target = memory.linked_file(document.path(), link);
                let is_pointer = pointers.contains(&(document.path(), link.span().start));
                if target.is_some_and(|file| file.path() == index.path()) && !is_pointer {
                    return Ok(());
                }
            }
        }
        step.delete(index.path(), index.text());
        self.apply(step)?;
        self.prune(parent_dir(dir))
    }
}
