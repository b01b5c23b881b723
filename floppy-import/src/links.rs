//! Leads the links of a source to the places that its notes get in the memory.

use std::collections::BTreeMap;

use floppy_model::{Document, Link, LinkKind, Memory, Note, RelPath, Splice, splice};

use crate::{LinkedFile, Source};

/// The folder of a scope to which attachments are copied.
const ATTACHMENTS: &str = "attachments";

/// Where the source's notes are in the memory.
pub(crate) struct Relinker<'a> {
    source: &'a Source,
    target: &'a Memory,
    /// The source's notes by the names that only its own format has for them.
    link_names: BTreeMap<&'a str, &'a Note>,
    /// From a note's path in the source to its path in the memory.
    pub(crate) homes: BTreeMap<RelPath, RelPath>,
    files: &'a BTreeMap<String, LinkedFile>,
    /// The attachments that are linked, by their paths in the memory, each with its path in the source.
    pub(crate) attachments: BTreeMap<RelPath, &'a str>,
}

impl<'a> Relinker<'a> {
    pub(crate) fn new(
        source: &'a Source,
        target: &'a Memory,
        files: &'a BTreeMap<String, LinkedFile>,
    ) -> Self {
        let importer = source.format.importer();
        let named =
            source.memory.notes().filter_map(|note| Some((importer.link_name(note)?, note)));
        Self {
            source,
            target,
            link_names: named.collect(),
            homes: BTreeMap::new(),
            files,
            attachments: BTreeMap::new(),
        }
    }

    /// `text`, which was in the source's file `from`, as it reads in the note `to`.
    ///
    /// `dead` gets the target of each link that leads nowhere, and so becomes plain text.
    pub(crate) fn relinked(
        &mut self,
        text: &str,
        from: &RelPath,
        to: &RelPath,
        dead: &mut Vec<String>,
    ) -> String {
        let document = Document::parse(from.clone(), text.into());
        let mut splices = Vec::new();
        for link in document.links() {
            let note = self.linked_note(from, link);
            if let Some(home) = note.and_then(|note| self.homes.get(note.path())) {
                splices.push(self.led_to(text, link, to, home));
            } else if let Some(path) = self.path_to_file(from, link, to) {
                splices.push(led_to_file(text, link, &path));
            } else if promises_a_file(link) && !self.leads_into_target(link) {
                dead.push(link.target().to_owned());
                splices.push(as_text(text, link));
            }
        }
        splice(text, splices)
    }

    /// The note of the source that a link means.
    fn linked_note(&self, from: &RelPath, link: &Link) -> Option<&'a Note> {
        let folder = &self.source.memory;
        if let Some(note) = folder.linked_note(from, link) {
            return Some(note);
        }
        if let Some(note) = self.link_names.get(link.target()) {
            return Some(note);
        }
        if link.kind() == LinkKind::Markdown && link.names_markdown() {
            return None;
        }
        // A link may start with the name of the source's own folder, or end as its file did.
        let path = link.target().trim_start_matches("memory://");
        if let Some((_, shorter)) = path.split_once('/')
            && let Some(note) = folder.find(shorter)
        {
            return Some(note);
        }
        folder.find(path.strip_suffix(".mdc")?)
    }

    /// The path from the note `to` to the file of the project, or the attachment, that a link means.
    fn path_to_file(&mut self, from: &RelPath, link: &Link, to: &RelPath) -> Option<String> {
        let (name, file) = self.files.get_key_value(&self.source.linked_path(from, link)?)?;
        match file {
            LinkedFile::InProject(path) => {
                let dir = RelPath::resolve(self.target.config().memory_dir(), to.dir())?;
                let end = if link.target().ends_with('/') { "/" } else { "" };
                Some(path.relative_to(dir.as_str()) + end)
            }
            LinkedFile::Attachment(_) => {
                let layout = self.target.layout();
                // Another source may have a file of the same name.
                let inside = format!("{ATTACHMENTS}/{}/{name}", self.source.key);
                let copy = RelPath::resolve(&layout.scope_dir(&layout.scope(to)), &inside)?;
                let path = copy.relative_to(to.dir());
                self.attachments.insert(copy, name);
                Some(path)
            }
        }
    }

    /// Whether a wikilink names a note that the memory has already.
    fn leads_into_target(&self, link: &Link) -> bool {
        link.kind() == LinkKind::Wiki && self.target.find(link.target()).is_some()
    }

    /// Makes a link in the note `to` lead to the note `home`.
    fn led_to(&self, text: &str, link: &Link, to: &RelPath, home: &RelPath) -> Splice {
        let label = link.label(text);
        let slug = home.stem();
        let is_private = |path| self.target.layout().scope(path).is_private();
        match link.kind() {
            // A path from one scope into the other would be dead in other clones.
            LinkKind::Markdown if is_private(home) != is_private(to) => {
                Splice::new(link.span(), format!("{label} ([[{slug}]])"))
            }
            LinkKind::Markdown => {
                Splice::new(link.target_span(), link.written_path(&home.relative_to(to.dir())))
            }
            // A title reads better than a slug, so it stays as the link's words.
            LinkKind::Wiki if label == link.target() && label.contains(' ') => {
                let embed = if link.is_embed() { "!" } else { "" };
                let end = link.fragment_span().unwrap_or(link.target_span()).end;
                let heading = &text[link.target_span().end..end];
                Splice::new(link.span(), format!("{embed}[[{slug}{heading}|{label}]]"))
            }
            _ => Splice::new(link.target_span(), slug),
        }
    }
}

/// Whether lint would report the link if it led nowhere.
fn promises_a_file(link: &Link) -> bool {
    link.kind() == LinkKind::Wiki || link.kind() == LinkKind::Markdown && link.names_markdown()
}

/// Makes a link lead to the file at `path`. Only a markdown link can name one outside the memory.
fn led_to_file(text: &str, link: &Link, path: &str) -> Splice {
    if link.kind() == LinkKind::Markdown {
        return Splice::new(link.target_span(), link.written_path(path));
    }
    let embed = if link.is_embed() { "!" } else { "" };
    let fragment = link.fragment().map(|name| format!("#{}", Link::destination(name)));
    let destination = Link::destination(path) + &fragment.unwrap_or_default();
    Splice::new(link.span(), format!("{embed}[{}]({destination})", link.label(text)))
}

/// Leaves a link's words, with its target after them if they do not say it.
fn as_text(text: &str, link: &Link) -> Splice {
    let label = link.label(text);
    let fragment = link.fragment().map(|name| format!("#{name}")).unwrap_or_default();
    if label.trim_matches('`') == link.target() {
        return Splice::new(link.span(), format!("{label}{fragment}"));
    }
    Splice::new(link.span(), format!("{label} ({}{fragment})", link.target()))
}

/// The text at `path` without the brackets of each link that still leads nowhere.
///
/// Making an inner link text can make a link of what was around it, so this goes on until none is left.
pub(crate) fn without_dead_links(memory: &Memory, path: &RelPath) -> Option<String> {
    let mut document = memory.document(path.as_str())?.clone();
    loop {
        let text = document.as_str();
        let mut splices = Vec::new();
        for link in document.links() {
            let leaves_memory = link.kind() == LinkKind::Markdown && link.path_from(path).is_none();
            if promises_a_file(link) && !leaves_memory && memory.linked_file(path, link).is_none() {
                let brackets: &[char] = if link.is_html() { &['<', '>'] } else { &['[', ']'] };
                splices.push(Splice::new(link.span(), text[link.span()].replace(brackets, " ")));
            }
        }
        let cleaned = splice(text, splices);
        if cleaned == text {
            return Some(cleaned);
        }
        document = Document::parse(path.clone(), cleaned.into());
    }
}
