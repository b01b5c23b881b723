//! The sections of an index or of a long file of instructions.

use std::ops::Range;

use floppy_index::{Index, Pointer};
use floppy_model::{Heading, INDEX_FILE};
use floppy_text::{find_secrets, mask_secrets};
use floppy_topics::is_topic;

use crate::Format;
use crate::personal::is_personal_heading;

/// The sections of one file. Section 0 is the text before the first heading.
pub(crate) struct Sections<'a> {
    pub(crate) index: &'a Index<'a>,
    format: Format,
    headings: &'a [Heading],
    /// For each section, the one that it stands under.
    parents: Vec<usize>,
    secrets: Vec<Range<usize>>,
    /// Where its pointers to notes start.
    entries: Vec<usize>,
    /// The section whose heading is the file's own title.
    own_title: Option<usize>,
}

impl<'a> Sections<'a> {
    pub(crate) fn new(format: Format, index: &'a Index, entries: &[&Pointer]) -> Self {
        let document = index.document();
        let headings = document.outline();
        let mut parents = vec![0];
        for (number, heading) in headings.iter().enumerate() {
            let mut parent = number;
            while parent > 0 && headings[parent - 1].level >= heading.level {
                parent = parents[parent];
            }
            parents.push(parent);
        }
        // A heading that the format marks as an entry's is no title, even if it is the only one.
        let title =
            index.title().filter(|it| format.importer().heading_words(&it.title) == it.title);
        Self {
            index,
            format,
            headings,
            parents,
            secrets: find_secrets(document.as_str())
                .into_iter()
                .map(|secret| secret.span)
                .collect(),
            entries: entries.iter().map(|entry| entry.line().start).collect(),
            own_title: title.map(|_| 1),
        }
    }

    /// How many there are, section 0 included.
    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// The section that holds the byte at `offset`.
    pub(crate) fn at(&self, offset: usize) -> usize {
        self.headings.partition_point(|heading| heading.section.start <= offset)
    }

    pub(crate) fn heading(&self, section: usize) -> Option<&'a Heading> {
        self.headings.get(section.checked_sub(1)?)
    }

    pub(crate) fn title(&self, section: usize) -> String {
        mask_secrets(self.heading(section).map_or("", |heading| &heading.title)).into_owned()
    }

    pub(crate) fn holds_secret(&self, span: Range<usize>) -> bool {
        self.secrets.iter().any(|secret| secret.start < span.end && span.start < secret.end)
    }

    /// A section and those that it stands under, from the top, without the file's own title.
    pub(crate) fn trail(&self, section: usize) -> Vec<usize> {
        let upwards =
            std::iter::successors(Some(section), |it| (*it > 0).then(|| self.parents[*it]));
        let mut trail: Vec<usize> =
            upwards.filter(|it| *it > 0 && Some(*it) != self.own_title).collect();
        trail.reverse();
        trail
    }

    /// The words of each heading in a section's trail.
    pub(crate) fn trail_words(&self, section: usize) -> Vec<String> {
        let words = |it| self.format.importer().heading_words(&self.title(it)).to_owned();
        self.trail(section).into_iter().map(words).collect()
    }

    /// How many pointers to notes stand under a section's heading, at any depth.
    pub(crate) fn entries_in(&self, section: usize) -> usize {
        let Some(Heading { section, .. }) = self.heading(section) else { return 0 };
        let before = |offset: usize| self.entries.partition_point(|start| *start < offset);
        before(section.end) - before(section.start)
    }

    /// The titles of the folders that a section adds: the index's own name, and the topics that head it.
    pub(crate) fn group(&self, section: usize) -> Vec<String> {
        let mut group = Vec::new();
        let path = self.index.path();
        let is_named = !self.index.is_router() && path.file_name() != INDEX_FILE;
        if is_named && !self.entries.is_empty() && is_topic(path.stem()) {
            group.push(path.stem().to_owned());
        }
        for (above, words) in self.trail(section).into_iter().zip(self.trail_words(section)) {
            // A heading over every pointer groups nothing.
            let is_over_all =
                !self.entries.is_empty() && self.entries_in(above) == self.entries.len();
            if !is_over_all && is_topic(&words) {
                group.push(words);
            }
        }
        group
    }

    /// Whether a section stands under a heading about the person, at any level.
    pub(crate) fn is_personal(&self, section: usize) -> bool {
        let name = self.index.path().stem();
        let mut above =
            self.trail(section).into_iter().chain(self.own_title.filter(|_| section > 0));
        name.ends_with(".local")
            || section == 0 && is_personal_heading(name)
            || above.any(|above| is_personal_heading(&self.title(above)))
    }

    /// Whether a section is only a detail of the one above it, and no fact by itself.
    pub(crate) fn is_detail(&self, section: usize) -> bool {
        const BYTES_MAX: usize = 4000;
        let parent = self.parents[section];
        self.heading(section).is_some_and(|own| own.level >= 3)
            && self.heading(parent).is_some_and(|it| it.level >= 2 && it.section.len() <= BYTES_MAX)
            && self.entries_in(parent) == 0
            && self.is_personal(section) == self.is_personal(parent)
    }

    pub(crate) fn parent(&self, section: usize) -> usize {
        self.parents[section]
    }
}
