//! Where each imported note goes.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::{EditError, Shelves, Slug, folder_line, index_limit};
use floppy_index::{Index, NewPointer, escape};
use floppy_model::{INDEX_FILE, Memory, Note, NoteType, Plan, RelPath, name_key, parent_dir};
use floppy_topics::{Limit, Subject, arrange, spelled};

use crate::Source;
use crate::item::Item;

/// Hands out paths that no note has.
pub(crate) struct Placer<'a> {
    memory: &'a Memory,
    source: &'a Source,
    taken: BTreeSet<String>,
    /// For each slug that was wanted twice, the last number that it got.
    numbers: BTreeMap<String, usize>,
    shelves: Shelves<'a>,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(memory: &'a Memory, source: &'a Source) -> Self {
        let stems = memory
            .files()
            .iter()
            .map(|file| file.path().stem())
            .chain(memory.notes().filter_map(Note::name));
        let taken = stems.map(name_key).collect();
        Self { memory, source, taken, numbers: BTreeMap::new(), shelves: Shelves::new(memory) }
    }

    /// Gives new items the groups that their source lacks, where an index would otherwise be too long.
    pub(crate) fn group<'i>(&self, new: impl Iterator<Item = &'i mut Item<'a>>)
    where
        'a: 'i,
    {
        let shared: Vec<&mut Item> = new.filter(|item| !self.is_personal(item)).collect();
        let subjects: Vec<Subject> =
            shared.iter().map(|item| Subject::of_note(&self.source.memory, &item.note)).collect();
        let given = shared.iter().map(|item| item.group.iter().take(2).cloned().collect());
        let limit = index_limit(self.memory);
        let router = self.memory.router().map(|router| Index::new(self.memory, router));
        let listed = router.map_or(0, |router| router.entries().count());
        // If the router is nearly full already, it is split afterwards.
        let top = Limit {
            full: limit.full.saturating_sub(listed).max(limit.size / 3),
            size: limit.size.saturating_sub(listed).max(limit.size / 3),
        };
        let shelves =
            arrange(self.memory.config().language(), &subjects, given.collect(), top, limit);
        for (item, shelf) in shared.into_iter().zip(shelves) {
            item.group = shelf;
        }
    }

    pub(crate) fn place(&mut self, item: &Item, wanted: &Slug) -> Result<RelPath, EditError> {
        let is_taken = |slug: &str| self.taken.contains(&name_key(slug));
        // A name that is taken gets its folder's name before it, and then a number after it.
        let mut base = wanted.clone();
        if is_taken(wanted.as_str())
            && let Some(folder) = item.group.last()
            && let Ok(qualified) = Slug::new(&format!(" {folder} {wanted}"))
        {
            base = qualified;
        }
        let mut slug = base.to_string();
        while is_taken(&slug) {
            let number = self.numbers.entry(base.to_string()).or_insert(1);
            *number += 1;
            slug = format!("{base}-{number}");
        }
        self.taken.insert(name_key(&slug));
        let dir = if self.is_personal(item) {
            self.memory.config().private_dir().to_owned()
        } else {
            self.shelves.dir(&item.group)
        };
        RelPath::resolve(&dir, &format!("{slug}.md")).ok_or(EditError::BadSlug(slug))
    }

    /// Gives each new folder an index in `plan` and a pointer among `pointers`, which lead to the notes.
    ///
    /// `lines` are what the source says of its own folders.
    pub(crate) fn add_indexes(
        &self,
        lines: &BTreeMap<Vec<String>, String>,
        plan: &mut Plan,
        pointers: &mut Vec<NewPointer>,
    ) -> Result<(), EditError> {
        let mut lookup = self.shelves.clone();
        let lines: BTreeMap<String, &String> =
            lines.iter().map(|(titles, line)| (lookup.dir(titles), line)).collect();
        let mut entries: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (dir, title) in self.shelves.new_folders() {
            entries.entry(parent_dir(dir).to_owned()).or_default().push(title.clone());
        }
        for pointer in pointers.iter() {
            entries
                .entry(pointer.target().dir().to_owned())
                .or_default()
                .push(pointer.title().to_owned());
        }
        for (dir, title) in self.shelves.new_folders() {
            let index =
                RelPath::resolve(dir, INDEX_FILE).ok_or_else(|| EditError::BadHalf(dir.clone()))?;
            let entries = entries.remove(dir).unwrap_or_default();
            let inside = pointers.iter().filter(|pointer| pointer.target().inside(dir).is_some());
            let title = &spelled(title, &Vec::from_iter(inside.map(NewPointer::title)));
            let line = lines.get(dir).map_or_else(
                || folder_line(self.memory, dir, title, &entries),
                ToString::to_string,
            );
            plan.write(&index, None, &format!("# {}\n", escape(title)));
            pointers.push(NewPointer::new(index, title, &line));
        }
        Ok(())
    }

    fn is_personal(&self, item: &Item) -> bool {
        self.source.format.note_type(&item.note) == NoteType::User
    }
}
