//! Puts new pointers into an index.

use std::collections::BTreeMap;

use floppy_model::{
    Heading, Link, Memory, NoteType, RelPath, Role, Splice, Text, one_line, splice,
};

use crate::{Index, Pointer, clip_markdown, fit_hook};

/// A pointer to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewPointer {
    target: RelPath,
    title: String,
    hook: Hook,
    note_type: Option<NoteType>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Hook {
    Text(String),
    Markdown(String),
}

impl NewPointer {
    /// A pointer to `target`, with a title and a hook in plain text.
    pub fn new(target: RelPath, title: &str, hook: &str) -> Self {
        Self { target, title: title.to_owned(), hook: Hook::Text(hook.to_owned()), note_type: None }
    }

    /// A pointer to `target` with the title and hook that `old` has.
    pub fn like(target: RelPath, old: &Pointer) -> Self {
        Self::new(target, old.title(), "").with_markdown(old.hook())
    }

    /// The same with a hook that is already markdown. A plain folder keeps all of it.
    pub fn with_markdown(self, hook: &str) -> Self {
        Self { hook: Hook::Markdown(one_line(hook)), ..self }
    }

    /// The same, going to the section that holds notes of this type.
    pub fn among(self, note_type: Option<NoteType>) -> Self {
        Self { note_type, ..self }
    }

    /// The same, leading to another file.
    pub fn leading_to(self, target: RelPath) -> Self {
        Self { target, ..self }
    }

    /// The same with another title.
    pub fn titled(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    /// Its link's text.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The file that it leads to.
    pub fn target(&self) -> &RelPath {
        &self.target
    }

    /// Its line in an index in the folder `dir`, in `max` characters unless the path alone is longer.
    pub fn line(&self, dir: &str, max: usize) -> String {
        const TITLE_CHARS_MAX: usize = 64;
        const HOOK_CHARS_MIN: usize = 4;
        let destination = Link::destination(&self.target.relative_to(dir));
        let room = max.saturating_sub("- []()".len() + destination.chars().count());
        // No escape is needed for what a title can do without.
        let title = self.title.replace(['[', ']', '`', '\\', '<', '>'], "");
        let title = fit_hook(&title, (room / 2).clamp(1, TITLE_CHARS_MAX));
        let room = room.saturating_sub(title.chars().count() + " — ".chars().count());
        let hook = match &self.hook {
            _ if room < HOOK_CHARS_MIN => String::new(),
            Hook::Text(text) => fit_hook(text, room),
            Hook::Markdown(markdown) => clip_markdown(markdown, room),
        };
        format!("- [{title}]({destination}){}{hook}", if hook.is_empty() { "" } else { " — " })
    }
}

/// The list entries under one heading.
#[derive(Default)]
struct Section<'a> {
    title: String,
    entries: Vec<&'a Pointer<'a>>,
    /// How many entries lead to notes of each type. `None` counts indexes and untyped notes.
    types: BTreeMap<Option<NoteType>, usize>,
    indexes: usize,
    /// Whether it stands under no heading but the index's title.
    is_opening: bool,
}

impl Index<'_> {
    /// Its text with `pointers` added, each in `line_max` characters.
    ///
    /// They go in path order within a section, so that two branches seldom touch the same line.
    pub fn with_pointers(
        &self,
        memory: &Memory,
        pointers: &[NewPointer],
        line_max: usize,
    ) -> String {
        let (text, sections) = (self.document().text(), self.sections(memory));
        let mut pointers: Vec<&NewPointer> = pointers.iter().collect();
        pointers.sort_by_key(|pointer| &pointer.target);
        let line = |pointer: &NewPointer| {
            let is_uncapped =
                memory.layout().is_plain() && matches!(pointer.hook, Hook::Markdown(_));
            pointer.line(self.path().dir(), if is_uncapped { usize::MAX } else { line_max })
        };
        // A new folder is no part of any section that lists only notes.
        let is_index = |pointer: &&NewPointer| memory.layout().role(&pointer.target) == Role::Index;
        let has_place = sections.iter().any(|section| section.indexes > 0 || section.is_opening);
        let (homeless, pointers): (Vec<&NewPointer>, _) = pointers
            .into_iter()
            .partition(|pointer| sections.is_empty() || !has_place && is_index(pointer));
        let homeless = homeless.into_iter().map(line).collect::<Vec<_>>().join("\n");
        if sections.is_empty() && self.ends_in_opening_or_bare_heading() {
            return text.appended(&homeless, 2);
        }
        let insertions = pointers.into_iter().filter_map(|pointer| {
            let is_index = is_index(&pointer);
            let entries = &sections
                .iter()
                .max_by_key(|section| section.fit(pointer.note_type, is_index))?
                .entries;
            let next = entries.partition_point(|entry| entry.target() <= Some(&pointer.target));
            let at = entries
                .get(next)
                .map(|entry| entry.line().start)
                .or(entries.last().map(|last| last.item().end))?;
            Some(Splice::new(at..at, line(pointer) + text.newline()))
        });
        let mut insertions: Vec<Splice> = insertions.collect();
        let end = text.as_str().len();
        if !text.as_str().ends_with('\n')
            && insertions.iter().any(|insertion| insertion.range.start == end)
        {
            insertions.insert(0, Splice::new(end..end, text.newline()));
        }
        insertions.extend(self.after_opening(&homeless));
        splice(text.as_str(), insertions)
    }

    /// Its text with `opening` added before its first section, and `sections` at its end.
    pub fn with_parts(&self, opening: &str, sections: &str) -> String {
        let text = splice(self.document().as_str(), self.after_opening(opening));
        if sections.is_empty() { text } else { Text::from(text).appended(sections, 2) }
    }

    /// Where its first section starts. What comes before stands under no heading but its title.
    fn opening_end(&self) -> usize {
        let first = self.document().outline().get(usize::from(self.title().is_some()));
        first.map_or(self.document().as_str().len(), |heading| heading.section.start)
    }

    /// Whether a line at its end would stand under no heading, or under one that waits for a list.
    fn ends_in_opening_or_bare_heading(&self) -> bool {
        let text = self.document().as_str();
        let is_bare = |last: &Heading| text[last.content_start..].trim().is_empty();
        self.opening_end() == text.len() || self.document().outline().last().is_some_and(is_bare)
    }

    /// The edit that adds `lines` to its opening. They continue a list of pointers that ends it.
    fn after_opening(&self, lines: &str) -> Option<Splice> {
        if lines.is_empty() {
            return None;
        }
        let text = self.document().text();
        let end = self.opening_end();
        let start = text.as_str()[..end].trim_end().len();
        let is_list = self.entries().any(|entry| entry.line().contains(&start.saturating_sub(1)));
        let before = match start {
            0 => "",
            _ if is_list && lines.starts_with("- [") => "\n",
            _ => "\n\n",
        };
        let after = if end < text.as_str().len() { "\n\n" } else { "\n" };
        let added = format!("{before}{}{after}", lines.trim_end());
        Some(Splice::new(start..end, text.with_newlines(&added)))
    }

    fn sections(&self, memory: &Memory) -> Vec<Section<'_>> {
        let text = self.document().as_str();
        let headings = self.document().outline();
        let opening_end = self.opening_end();
        let mut sections: BTreeMap<usize, Section> = BTreeMap::new();
        let listed = self
            .entries()
            .filter(|entry| !entry.is_in_table() && !text[entry.line()].starts_with([' ', '\t']));
        for entry in listed {
            let number =
                headings.partition_point(|heading| heading.section.start <= entry.line().start);
            let section = sections.entry(number).or_insert_with(|| Section {
                title: number
                    .checked_sub(1)
                    .map(|last| headings[last].title.to_lowercase())
                    .unwrap_or_default(),
                is_opening: entry.line().start < opening_end,
                ..Section::default()
            });
            section.entries.push(entry);
            match entry.target().and_then(|target| memory.note(target.as_str())) {
                Some(note) => *section.types.entry(note.note_type()).or_default() += 1,
                None => section.indexes += 1,
            }
        }
        sections.into_values().collect()
    }
}

impl Section<'_> {
    /// How well a new pointer belongs here. Of equals, the last section takes it.
    fn fit(&self, note_type: Option<NoteType>, is_index: bool) -> (bool, usize, usize) {
        if is_index {
            return (false, self.indexes, usize::from(self.is_opening));
        }
        let is_named = note_type.is_some_and(|kind| self.title.starts_with(kind.as_str()));
        (is_named, self.types.get(&note_type).copied().unwrap_or(0), self.types.values().sum())
    }
}
