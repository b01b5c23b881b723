//! What a source's indexes say: each note's group and hook, and the facts written between the pointers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use floppy_index::{Index, Pointer, Tree};
use floppy_model::{Heading, INDEX_FILE, RelPath, Role, first_words, lines, one_line};
use floppy_text::{find_secrets, mask_secrets};

use crate::personal::is_personal_heading;
use crate::{Format, Skipped, Source};

/// One pointer to a note.
pub(crate) struct Mention {
    /// The index that has it, from which its links are read.
    pub(crate) index: RelPath,
    pub(crate) title: String,
    /// Markdown, with the lines that continue it.
    pub(crate) hook: String,
}

/// The text of one section of an index that is not a pointer.
pub(crate) struct Prose {
    pub(crate) index: RelPath,
    pub(crate) heading: String,
    /// Whether it stands under a heading about the person, at any level.
    pub(crate) is_personal: bool,
    pub(crate) text: String,
    pub(crate) group: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Grouping {
    /// The titles of the folders that each listed note belongs in.
    pub(crate) groups: BTreeMap<RelPath, Vec<String>>,
    pub(crate) mentions: BTreeMap<RelPath, Vec<Mention>>,
    pub(crate) prose: Vec<Prose>,
    /// The indexes, which become no notes themselves.
    pub(crate) indexes: Vec<RelPath>,
    pub(crate) skipped: Vec<Skipped>,
}

/// A file's own folders, as far as they say what it is about.
pub(crate) fn folders(format: Format, path: &RelPath) -> Vec<String> {
    let parts = format.importer().topic_dir(path).split('/');
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

impl Grouping {
    pub(crate) fn of(source: &Source) -> Self {
        let memory = &source.memory;
        let mut grouping = Self::default();
        let tree = Tree::new(memory);
        let unrouted = memory.files().iter().filter(|file| {
            file.role() == Role::Index && tree.index(file.path().as_str()).is_none()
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
            grouping.read(source, index);
        }
        grouping
    }

    fn read(&mut self, source: &Source, index: &Index) {
        let is_to_a_note = |entry: &&Pointer| {
            entry.target().is_some_and(|target| {
                source.memory.note(target.as_str()).is_some() && !self.indexes.contains(target)
            })
        };
        let entries: Vec<&Pointer> = index.sole_entries().filter(is_to_a_note).collect();
        let sections = Sections::new(index, &entries);
        let mut taken = Vec::new();
        for entry in entries {
            if !sections.holds_secret(entry.item()) {
                self.read_entry(source.format, &sections, entry);
                taken.push(entry.item());
            }
        }
        self.read_prose(source.format, &sections, &taken);
    }

    fn read_entry(&mut self, format: Format, sections: &Sections, entry: &Pointer) {
        let Some(target) = entry.target() else { return };
        let path = sections.index.path();
        let text = sections.index.document().as_str();
        let item = entry.item();
        let before = first_words(&text[item.start..entry.link().span().start]).unwrap_or_default();
        let before = before.trim_matches(|c: char| c.is_whitespace() || "-*|.".contains(c));
        let after = text[entry.hook_span().start..item.end].trim().trim_end_matches('|');
        self.mentions.entry(target.clone()).or_default().push(Mention {
            index: path.clone(),
            title: entry.title().to_owned(),
            hook: one_line(&format!("{before} {after}")),
        });
        let mut group = folders(format, target);
        // A note in a folder of its own is grouped already.
        if target.dir() == path.dir() {
            group.extend(sections.group(sections.at(item.start)));
        }
        self.groups.entry(target.clone()).or_insert(group);
    }

    /// Gathers each section's lines, but for its heading and the entries at `taken`.
    fn read_prose(&mut self, format: Format, sections: &Sections, taken: &[Range<usize>]) {
        let path = sections.index.path();
        let mut texts: BTreeMap<usize, String> = BTreeMap::new();
        for (number, (start, line)) in (1..).zip(lines(sections.index.document().as_str())) {
            let section = sections.at(start);
            let is_heading = sections.heading(section).is_some_and(|own| start < own.content_start);
            let next_taken = taken.get(taken.partition_point(|item| item.end <= start));
            let is_taken = next_taken.is_some_and(|item| item.contains(&start));
            if sections.holds_secret(start..start + line.len()) {
                self.skipped
                    .push(Skipped::new(format!("{path}:{number}"), "this line holds a secret"));
            } else if !is_taken && !is_heading {
                *texts.entry(section).or_default() += &format!("{line}\n");
            }
        }
        texts.retain(|_, text| text.contains(char::is_alphanumeric));
        for section in 2..=sections.headings.len() {
            if !sections.listing.contains(&section) && !texts.contains_key(&section) {
                let place = format!("{path}#{}", mask_secrets(sections.title(section)));
                self.skipped.push(Skipped::new(place, "this heading groups no note of its own"));
            }
        }
        for (section, text) in texts {
            self.prose.push(Prose {
                index: path.clone(),
                heading: mask_secrets(sections.title(section)).into_owned(),
                is_personal: sections.is_personal(section),
                text: text.trim_matches('\n').to_owned(),
                group: [folders(format, path), sections.group(section)].concat(),
            });
        }
    }
}

/// The sections of one index. Section 0 is the text before the first heading.
struct Sections<'a> {
    index: &'a Index<'a>,
    headings: &'a [Heading],
    secrets: Vec<Range<usize>>,
    /// The sections that list notes. It is empty if only one does, since that groups nothing.
    listing: BTreeSet<usize>,
}

impl<'a> Sections<'a> {
    fn new(index: &'a Index, entries: &[&Pointer]) -> Self {
        let document = index.document();
        let secrets =
            find_secrets(document.as_str()).into_iter().map(|secret| secret.span).collect();
        let mut sections =
            Self { index, headings: document.outline(), secrets, listing: BTreeSet::new() };
        let listing: BTreeSet<usize> =
            entries.iter().map(|entry| sections.at(entry.line().start)).collect();
        if listing.len() > 1 {
            sections.listing = listing;
        }
        sections
    }

    /// The section that holds the byte at `offset`.
    fn at(&self, offset: usize) -> usize {
        self.headings.partition_point(|heading| heading.section.start <= offset)
    }

    fn heading(&self, section: usize) -> Option<&Heading> {
        self.headings.get(section.checked_sub(1)?)
    }

    fn title(&self, section: usize) -> &str {
        self.heading(section).map_or("", |heading| &heading.title)
    }

    fn holds_secret(&self, span: Range<usize>) -> bool {
        self.secrets.iter().any(|secret| secret.start < span.end && span.start < secret.end)
    }

    /// The titles of the folders that a section adds: the index's own name, and its heading.
    fn group(&self, section: usize) -> Vec<String> {
        let mut group = Vec::new();
        let path = self.index.path();
        if !self.index.is_router() && path.file_name() != INDEX_FILE {
            group.push(path.stem().to_owned());
        }
        if !self.listing.is_empty() && section > 0 && !self.is_own_title(section) {
            group.push(self.title(section).to_owned());
        }
        group
    }

    /// Whether a section's heading is the first, and the only one of the top level.
    fn is_own_title(&self, section: usize) -> bool {
        section == 1
            && self.headings[0].level == 1
            && self.headings[1..].iter().all(|heading| heading.level > 1)
    }

    /// Whether a section stands under a heading about the person, at any level.
    fn is_personal(&self, section: usize) -> bool {
        let Some(own) = self.heading(section) else {
            return is_personal_heading(self.index.path().stem());
        };
        let is_above = |heading: &&Heading| heading.section.contains(&own.section.start);
        self.headings[..section]
            .iter()
            .filter(is_above)
            .any(|above| is_personal_heading(&above.title))
    }
}
