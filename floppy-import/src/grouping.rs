//! What a source's indexes say: each note's group and hook, and the facts written between the pointers.

use std::collections::BTreeMap;

use floppy_index::{Index, Tree};
use floppy_model::{Document, INDEX_FILE, RelPath, Role, first_words, lines};
use floppy_text::find_secrets;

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
        let (document, path): (&Document, _) = (index.document(), index.path());
        let text = document.as_str();
        let headings = document.outline();
        let section_of =
            |offset: usize| headings.partition_point(|heading| heading.section.start <= offset);
        let title =
            |section: usize| section.checked_sub(1).map_or("", |at| headings[at].title.as_str());
        let secrets: Vec<_> = find_secrets(text).into_iter().map(|secret| secret.span).collect();
        let is_secret = |span: std::ops::Range<usize>| {
            secrets.iter().any(|secret| secret.start < span.end && span.start < secret.end)
        };
        let entries: Vec<_> = index
            .sole_entries()
            .filter(|entry| {
                entry.target().is_some_and(|target| {
                    source.memory.note(target.as_str()).is_some() && !self.indexes.contains(target)
                })
            })
            .collect();
        let has_sections = entries
            .iter()
            .any(|entry| section_of(entry.line().start) != section_of(entries[0].line().start));
        let own =
            (!index.is_router() && path.file_name() != INDEX_FILE).then(|| path.stem().to_owned());
        let group = |dirs: Vec<String>, section: usize| {
            let is_named = has_sections
                && section > 0
                && (section > 1
                    || headings[0].level > 1
                    || headings.iter().filter(|heading| heading.level == 1).count() > 1);
            dirs.into_iter()
                .chain(own.clone())
                .chain(is_named.then(|| title(section).to_owned()))
                .collect::<Vec<_>>()
        };
        let mut taken = Vec::new();
        for (entry, target) in entries
            .iter()
            .filter(|entry| !is_secret(entry.item()))
            .filter_map(|entry| Some((entry, entry.target()?)))
        {
            let (item, link) = (entry.item(), entry.link().span());
            let before = first_words(&text[item.start..link.start]).unwrap_or_default();
            let before = before.trim_matches(|c: char| c.is_whitespace() || "-*|.".contains(c));
            let hook = format!(
                "{before} {}",
                text[entry.hook_span().start..item.end].trim().trim_end_matches('|')
            );
            self.mentions.entry(target.clone()).or_default().push(Mention {
                index: path.clone(),
                title: entry.title().to_owned(),
                hook: floppy_model::one_line(&hook),
            });
            // A note in a folder of its own is grouped already.
            let dirs = folders(source.format, target);
            let folders =
                if target.dir() == path.dir() { group(dirs, section_of(item.start)) } else { dirs };
            self.groups.entry(target.clone()).or_insert(folders);
            taken.push(item);
        }
        let mut sections: BTreeMap<usize, String> = BTreeMap::new();
        for (number, (start, line)) in (1..).zip(lines(text)) {
            let section = section_of(start);
            let is_heading = section > 0 && start < headings[section - 1].content_start;
            let is_taken = taken
                .get(taken.partition_point(|item| item.end <= start))
                .is_some_and(|item| item.contains(&start));
            match is_secret(start..start + line.len()) {
                true => self
                    .skipped
                    .push(Skipped::new(format!("{path}:{number}"), "this line holds a secret")),
                false if is_taken || is_heading => {}
                false => *sections.entry(section).or_default() += &format!("{line}\n"),
            }
        }
        sections.retain(|_, text| text.contains(char::is_alphanumeric));
        let listing: std::collections::BTreeSet<usize> = entries
            .iter()
            .filter(|_| has_sections)
            .map(|entry| section_of(entry.line().start))
            .collect();
        let unused = (2..=headings.len())
            .filter(|section| !listing.contains(section) && !sections.contains_key(section));
        self.skipped.extend(unused.map(|section| {
            Skipped::new(
                format!("{path}#{}", floppy_text::mask_secrets(title(section))),
                "this heading groups no note of its own",
            )
        }));
        for (section, text) in sections {
            let heading = floppy_text::mask_secrets(title(section)).into_owned();
            let is_personal = match headings[..section].last() {
                Some(own) => headings[..section].iter().any(|above| {
                    above.section.contains(&own.section.start) && is_personal_heading(&above.title)
                }),
                None => is_personal_heading(path.stem()),
            };
            self.prose.push(Prose {
                index: path.clone(),
                heading,
                is_personal,
                text: text.trim_matches('\n').to_owned(),
                group: group(folders(source.format, path), section),
            });
        }
    }
}
