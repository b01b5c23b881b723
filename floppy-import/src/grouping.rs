//! What a source's indexes say: each note's group and hook, and the facts written between the pointers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use floppy_edit::{definitions_for, states_a_rule};
use floppy_index::{Index, Load, Pointer, Tree};
use floppy_model::{Document, NoteType, RelPath, Role, first_words, lines, one_line, plain_text};

use crate::importer::is_instructions;
use crate::sections::Sections;
use crate::{Format, Skipped, Source};

/// One pointer to a note.
pub(crate) struct Mention {
    /// The index that has it, from which its links are read.
    pub(crate) index: RelPath,
    pub(crate) title: String,
    /// Markdown, with the lines that continue it.
    pub(crate) hook: String,
    /// Its offset in the index, if the source's tool loaded it at every start.
    pub(crate) loaded_at: Option<usize>,
    /// The words of the headings that it stands under.
    pub(crate) headings: Vec<String>,
    pub(crate) is_rule: bool,
}

/// The text of one section of an index that is not a pointer.
pub(crate) struct Prose {
    pub(crate) index: RelPath,
    /// What a later import knows it by.
    pub(crate) id: String,
    /// The words of its heading, or the file's name.
    pub(crate) name: String,
    /// The words of the headings above that, from the top.
    pub(crate) above: Vec<String>,
    /// Whether it stands under a heading about the person, at any level.
    pub(crate) is_personal: bool,
    /// Whether the source's tool loaded it at every start.
    pub(crate) is_loaded: bool,
    pub(crate) text: String,
    /// The definitions of the reference links in `text`.
    pub(crate) definitions: String,
    pub(crate) group: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Grouping {
    /// The titles of the folders that each listed note belongs in.
    pub(crate) groups: BTreeMap<RelPath, Vec<String>>,
    pub(crate) mentions: BTreeMap<RelPath, Vec<Mention>>,
    /// What the source's indexes say of its folders, by their titles.
    pub(crate) folder_lines: BTreeMap<Vec<String>, String>,
    pub(crate) prose: Vec<Prose>,
    /// The indexes and the long files of instructions, which become no notes themselves.
    pub(crate) indexes: BTreeSet<RelPath>,
    pub(crate) skipped: Vec<Skipped>,
}

/// A file's own folders, as far as they say what it is about. A date does not.
pub(crate) fn folders(format: Format, path: &RelPath) -> Vec<String> {
    let parts = format.importer().topic_dir(path).split('/');
    parts.filter(|part| part.contains(char::is_alphabetic)).map(str::to_owned).collect()
}

impl Grouping {
    /// `is_known` tells the ids that are notes already. What an earlier import cut one way stays so.
    pub(crate) fn of(source: &Source, is_known: &dyn Fn(&str) -> bool) -> Self {
        let memory = &source.memory;
        let mut grouping = Self::default();
        let tree = Tree::new(memory);
        let is_cut = |document: &Document| {
            is_long_instructions(document) && !is_known(document.path().as_str())
        };
        let unrouted = memory.files().iter().filter(|file| {
            (file.role() == Role::Index || file.document().is_some_and(is_cut))
                && tree.index(file.path().as_str()).is_none()
        });
        let unrouted: Vec<Index> =
            unrouted.filter_map(|file| Some(Index::new(memory, file.document()?))).collect();
        // A list with a description of its own is also a note, and stays one.
        let is_list = |index: &&Index| {
            memory.note(index.path().as_str()).is_none_or(|note| note.frontmatter().is_none())
        };
        let indexes: Vec<&Index> = tree
            .walk()
            .into_iter()
            .filter_map(|visit| tree.index(visit.index.path().as_str()))
            .chain(&unrouted)
            .filter(is_list)
            .collect();
        grouping.indexes = indexes.iter().map(|index| index.path().clone()).collect();
        for index in indexes {
            grouping.read(source, index, is_known);
        }
        grouping
    }

    fn read(&mut self, source: &Source, index: &Index, is_known: &dyn Fn(&str) -> bool) {
        let is_to_a_note = |entry: &&Pointer| {
            entry.target().is_some_and(|target| {
                source.memory.note(target.as_str()).is_some() && !self.indexes.contains(target)
            })
        };
        let entries: Vec<&Pointer> = index.sole_entries().filter(is_to_a_note).collect();
        let sections = Sections::new(source.format, index, &entries);
        let loaded = loaded_bytes(source.format, index);
        let mut taken = Vec::new();
        for entry in entries {
            if !sections.holds_secret(entry.item()) {
                self.read_entry(source, &sections, entry, loaded);
                taken.push(entry.item());
            }
        }
        for entry in index.sole_entries().filter(|entry| !sections.holds_secret(entry.item())) {
            let is_below = |target: &&RelPath| {
                self.indexes.contains(*target) && target.dir() != index.path().dir()
            };
            if let Some(target) =
                entry.target().filter(is_below).filter(|_| !entry.hook().is_empty())
            {
                let folder = folders(source.format, target);
                self.folder_lines.entry(folder).or_insert_with(|| plain_text(entry.hook()));
            }
        }
        taken.extend(self.read_personal_lines(source, &sections, &taken));
        taken.sort_by_key(|item| item.start);
        let texts = self.section_texts(&sections, &taken);
        self.read_prose(source.format, &sections, texts, loaded, is_known);
    }

    fn read_entry(&mut self, source: &Source, sections: &Sections, entry: &Pointer, loaded: usize) {
        let Some(target) = entry.target() else { return };
        let path = sections.index.path();
        let text = sections.index.document().as_str();
        let item = entry.item();
        let section = sections.at(item.start);
        let before = first_words(&text[item.start..entry.link().span().start]).unwrap_or_default();
        let before = before.trim_matches(|c: char| c.is_whitespace() || "-*|.".contains(c));
        let after = text[entry.hook_span().start..item.end].trim().trim_end_matches('|');
        let loaded_at = Some(item.start).filter(|start| *start < loaded);
        let note = source.memory.note(target.as_str());
        let headings = sections.trail_words(section);
        let is_rule = loaded_at.is_some() && states_a_rule(&text[entry.line()], &headings, note);
        self.mentions.entry(target.clone()).or_default().push(Mention {
            index: path.clone(),
            title: entry.title().to_owned(),
            hook: one_line(&format!("{before} {after}")),
            loaded_at,
            headings,
            is_rule,
        });
        let mut group = folders(source.format, target);
        // A note in a folder of its own is grouped already.
        if target.dir() == path.dir() {
            group.extend(sections.group(section));
        }
        self.groups.entry(target.clone()).or_insert(group);
    }

    /// Makes one private note of the other lines that link to a note about a person, and gives their places.
    ///
    /// Such a line says what the note does, so it must not be shared with the rest of its section.
    fn read_personal_lines(
        &mut self,
        source: &Source,
        sections: &Sections,
        taken: &[Range<usize>],
    ) -> Vec<Range<usize>> {
        let document = sections.index.document();
        let path = document.path();
        let mut spans = Vec::new();
        for link in document.links() {
            let line = document.text().whole_line(link.span().start);
            let note = source.memory.linked_note(path, link);
            if note.is_some_and(|note| source.format.note_type(note) == NoteType::User)
                && !taken.iter().any(|item| item.contains(&line.start))
                && !sections.holds_secret(line.clone())
                && !sections.is_personal(sections.at(line.start))
            {
                spans.push(line);
            }
        }
        spans.dedup();
        if let Some(first) = spans.first() {
            self.prose.push(Prose {
                index: path.clone(),
                id: format!("{path}#(about the user)"),
                name: "About the user".to_owned(),
                above: Vec::new(),
                is_personal: true,
                is_loaded: first.start < loaded_bytes(source.format, sections.index),
                text: spans.iter().map(|line| &document.as_str()[line.clone()]).collect(),
                definitions: String::new(),
                group: Vec::new(),
            });
        }
        spans
    }

    /// Each section's lines, but for its heading and the entries at `taken`.
    fn section_texts(&mut self, sections: &Sections, taken: &[Range<usize>]) -> Vec<String> {
        let document = sections.index.document();
        let mut texts = vec![String::new(); sections.len()];
        for (number, (start, line)) in (1..).zip(lines(document.as_str())) {
            let section = sections.at(start);
            let is_heading = sections.heading(section).is_some_and(|own| start < own.content_start);
            let next_taken = taken.get(taken.partition_point(|item| item.end <= start));
            let is_taken = next_taken.is_some_and(|item| item.contains(&start));
            if sections.holds_secret(start..start + line.len()) {
                let place = format!("{}:{number}", document.path());
                self.skipped.push(Skipped::new(place, "this line holds a secret"));
            } else if !is_taken && !is_heading {
                texts[section].extend([line, "\n"]);
            }
        }
        texts
    }

    fn read_prose(
        &mut self,
        format: Format,
        sections: &Sections,
        mut texts: Vec<String>,
        loaded: usize,
        is_known: &dyn Fn(&str) -> bool,
    ) {
        let path = sections.index.path();
        let ids = section_ids(sections, &texts);
        let mut is_used: Vec<bool> = texts.iter().map(|text| has_words(text)).collect();
        for section in (1..sections.len()).rev() {
            let parent = sections.parent(section);
            is_used[section] |= sections.entries_in(section) > 0;
            is_used[parent] |= is_used[section];
            if !is_used[section] && !sections.trail(section).is_empty() {
                let place = format!("{path}#{}", sections.title(section));
                self.skipped.push(Skipped::new(place, "this heading groups no note of its own"));
            }
        }
        // For each section, the one whose note gets its text.
        let mut owners: Vec<usize> = (0..sections.len()).collect();
        for section in (1..sections.len()).filter(|it| is_used[*it]) {
            if let Some(heading) = sections.heading(section)
                && sections.is_detail(section)
                && !is_known(&ids[section])
            {
                owners[section] = owners[sections.parent(section)];
                let text = std::mem::take(&mut texts[section]);
                let marks = "#".repeat(heading.level);
                texts[owners[section]] += &format!("{marks} {}\n{text}", sections.title(section));
            }
        }
        for (section, text) in texts.iter().enumerate().filter(|(_, text)| has_words(text)) {
            if is_only_comments(text) {
                self.skipped.push(Skipped::new(&ids[section], "it holds only comments"));
                continue;
            }
            let mut above = sections.trail_words(section);
            let own_title = Some(sections.title(section)).filter(|title| !title.is_empty());
            let name = above.pop().or(own_title).unwrap_or_else(|| path.stem().to_owned());
            self.prose.push(Prose {
                index: path.clone(),
                id: ids[section].clone(),
                name,
                above,
                is_personal: sections.is_personal(section),
                is_loaded: sections.heading(section).map_or(0, |it| it.section.start) < loaded,
                definitions: definitions_for(sections.index.document(), text),
                text: text.trim_matches('\n').to_owned(),
                group: [folders(format, path), sections.group(section)].concat(),
            });
        }
    }
}

/// Whether a file such as `CLAUDE.md` holds too much for one note.
fn is_long_instructions(document: &Document) -> bool {
    const BYTES_MIN: usize = 1500;
    is_instructions(document.path())
        && document.body().len() >= BYTES_MIN
        && document.outline().len() > 1
}

/// How much of an index the source's tool loaded at every start.
fn loaded_bytes(format: Format, index: &Index) -> usize {
    let text = index.document().as_str();
    if !format.importer().always_loads(index.path()) {
        return 0;
    }
    Load::by_host(text).cut.filter(|_| index.is_router()).unwrap_or(text.len())
}

/// `FILE#HEADING` for each section, numbered where a heading comes again.
///
/// Those with text of their own are numbered first, as they were in earlier imports.
fn section_ids(sections: &Sections, texts: &[String]) -> Vec<String> {
    let mut order: Vec<usize> = (0..sections.len()).collect();
    order.sort_by_key(|section| !has_words(&texts[*section]));
    let mut times: BTreeMap<String, usize> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    let mut ids = vec![String::new(); sections.len()];
    for section in order {
        let first = one_line(&format!("{}#{}", sections.index.path(), sections.title(section)));
        let number = times.entry(first.clone()).or_default();
        loop {
            *number += 1;
            ids[section] = if *number == 1 { first.clone() } else { format!("{first} {number}") };
            if seen.insert(ids[section].clone()) {
                break;
            }
        }
    }
    ids
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

fn is_only_comments(text: &str) -> bool {
    let mut parts = text.split_inclusive("-->").map(str::trim);
    parts.all(|part| part.is_empty() || part.starts_with("<!--") && part.ends_with("-->"))
}
