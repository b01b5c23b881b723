//! Splits a note at its headings.

use std::collections::BTreeSet;
use std::ops::Range;

use floppy_index::escape;
use floppy_model::{
    Anchors, BlockKind, Document, Frontmatter, Heading, Link, LinkKind, Note, Plan, RelPath,
    Splice, splice,
};

use crate::fields::require_header;
use crate::route::titled;
use crate::{EditError, Editor, Slug, first_sentence};

/// The fields that say which note this is or when it is shown, and so stay with it alone.
const OWN_KEYS: [&str; 11] = [
    "title",
    "original_title",
    "original_name",
    "aliases",
    "replaces",
    "pinned",
    "paths",
    "commands",
    "errors",
    "imported_from",
    "imported_rev",
];

/// The link and footnote definitions that `part` uses and lacks, which `document` has elsewhere.
pub fn definitions_for(document: &Document, part: &str) -> String {
    let is_definition = |kind| matches!(kind, BlockKind::LinkDefinition | BlockKind::Footnote);
    let mut definitions = String::new();
    for block in document.blocks().iter().filter(|block| is_definition(block.kind())) {
        let definition = document.as_str()[block.span()].trim_end();
        let label = definition.split_inclusive(']').next().unwrap_or_default();
        if part.to_lowercase().contains(&label.to_lowercase()) && !part.contains(definition) {
            definitions.extend(["\n", definition, "\n"]);
        }
    }
    definitions
}

impl Editor<'_> {
    /// Makes each of a note's top sections a note beside it, and gives their paths.
    ///
    /// The note keeps its opening and lists the new notes, so links to it stay true. A link to one
    /// of its headings follows that heading.
    pub fn split_note(&mut self, path: &RelPath) -> Result<Vec<RelPath>, EditError> {
        let note = self.note(path)?;
        require_header(&note)?;
        let (own_title, headings) = top_sections(&note);
        let Some(first) = headings.first() else { return Err(EditError::NoHeadings(path.clone())) };
        let mut step = Plan::new();
        let mut pointers = Vec::new();
        let mut parts: Vec<Note> = Vec::new();
        let mut list = String::new();
        let mut taken = BTreeSet::new();
        for heading in &headings {
            let title = format!("{own_title}: {}", heading.title);
            let slug = Slug::new(&format!(" {} {}", note.slug(), heading.title))?;
            let slug = slug.numbered(|slug| self.is_taken(slug) || taken.contains(slug));
            taken.insert(slug.to_string());
            let part = part_of(&note, heading, &slug, &title)?;
            step.write(part.path(), None, part.as_str());
            pointers.push(titled(&part, &title));
            list += &format!("- {}: [[{slug}]]\n", escape(&heading.title));
            parts.push(part);
        }
        let opening = note.as_str()[..first.section.start].trim_end();
        let rest = format!("\n\n{list}{}", definitions_for(&note, opening));
        step.write(
            path,
            Some(note.text()),
            &(opening.to_owned() + &note.text().with_newlines(&rest)),
        );
        self.all_or_none(|editor| {
            editor.apply(step)?;
            editor.follow_headings(path, &parts)?;
            editor.file(pointers)
        })?;
        Ok(parts.iter().map(|part| part.path().clone()).collect())
    }

    /// Leads each link to a heading of the note `whole` to the one of `parts` that has it now.
    fn follow_headings(&mut self, whole: &RelPath, parts: &[Note]) -> Result<(), EditError> {
        let memory = self.memory();
        let family = memory.note(whole.as_str()).into_iter().chain(parts);
        let anchors: Vec<(&RelPath, Anchors)> =
            family.map(|it| (it.path(), Anchors::of(it))).collect();
        let holder = |link: &Link| {
            let fragment = link.fragment()?;
            anchors.iter().find(|(_, anchors)| anchors.contains(fragment)).map(|(path, _)| *path)
        };
        let mut step = Plan::new();
        for document in memory.documents() {
            let dir = document.path().dir();
            let mut splices = Vec::new();
            for link in document.links().iter().filter(|link| link.fragment().is_some()) {
                if memory
                    .linked_file(document.path(), link)
                    .is_some_and(|file| file.path() == whole)
                    && let Some(part) = holder(link)
                {
                    let form = memory.resolver().form(dir, link, whole);
                    splices.extend(memory.resolver().retarget(document, link, dir, form, part));
                }
            }
            if let Some((_, own)) = anchors.iter().find(|(path, _)| *path == document.path()) {
                let is_lost = |link: &&Link| link.fragment().is_some_and(|it| !own.contains(it));
                for link in document.anchor_links().iter().filter(is_lost) {
                    let name = |part: &RelPath| match link.kind() {
                        LinkKind::Markdown => link.written_path(part.file_name()),
                        _ => part.stem().to_owned(),
                    };
                    splices.extend(
                        holder(link).map(|part| Splice::new(link.target_span(), name(part))),
                    );
                }
            }
            if !splices.is_empty() {
                step.write(
                    document.path(),
                    Some(document.text()),
                    &splice(document.as_str(), splices),
                );
            }
        }
        self.apply(step)
    }
}

/// What a note is called, and its sections of the highest level below that title.
fn top_sections(note: &Note) -> (String, Vec<&Heading>) {
    let mut headings = note.outline();
    let mut title = crate::pointer_for(note).title().to_owned();
    if let [first, others @ ..] = headings
        && first.section.end == note.as_str().len()
        && note.as_str()[note.body_start()..first.section.start].trim().is_empty()
    {
        title.clone_from(&first.title);
        headings = others;
    }
    let mut top: Vec<&Heading> = Vec::new();
    for heading in headings {
        if top.last().is_none_or(|last| last.section.end <= heading.section.start) {
            top.push(heading);
        }
    }
    (title, top)
}

/// The note for one section. It has the evidence and the date of the whole.
fn part_of(whole: &Note, heading: &Heading, slug: &Slug, title: &str) -> Result<Note, EditError> {
    let text_of = |span: Range<usize>| whole.as_str()[span].trim_end();
    let section = text_of(heading.section.clone());
    let definitions = definitions_for(whole, section);
    let content = text_of(heading.content_start..heading.section.end);
    let description = match first_sentence(&format!("{content}\n{definitions}")) {
        Some(sentence) => format!("{}: {sentence}", heading.title),
        None => title.to_owned(),
    };
    let mut header = whole.as_str()[..whole.header().end()].to_owned();
    for key in OWN_KEYS {
        header = Frontmatter::remove(&header, key);
    }
    for (key, value) in [("name", slug.as_str()), ("description", &description), ("title", title)] {
        header = Frontmatter::set(&header, key, value);
    }
    let body = format!("\n{section}\n\nPart of [[{}]].\n{definitions}", whole.slug());
    let path = RelPath::resolve(whole.path().dir(), &format!("{slug}.md"))
        .ok_or_else(|| EditError::BadSlug(slug.to_string()))?;
    let text = whole.text().with_newlines(&(header + &body));
    Ok(Note::new(Document::parse(path, text.into()), whole.scope().clone()))
}
