//! Turns one source note's text into a floppy note's.

use std::collections::BTreeMap;

use floppy_edit::{adopted, renamed};
use floppy_model::{
    Date, Document, Frontmatter, Header, Link, LinkKind, Memory, Note, NoteType, RelPath, Scope,
    Splice, days_between, splice,
};

/// Where the source's notes are in the memory.
pub(crate) struct Relinker<'a> {
    pub(crate) source: &'a Memory,
    pub(crate) target: &'a Memory,
    pub(crate) homes: BTreeMap<RelPath, RelPath>,
    /// The notes by their permalinks without the project's name.
    permalinks: BTreeMap<&'a str, &'a Note>,
}

pub(crate) fn parse(path: &RelPath, text: String) -> Note {
    Note::new(Document::parse(path.clone(), text.into()), Scope::default())
}

impl<'a> Relinker<'a> {
    pub(crate) fn new(source: &'a Memory, target: &'a Memory) -> Self {
        let permalinks = source
            .notes()
            .filter_map(|note| Some((note.value("permalink")?.split_once('/')?.1, note)));
        Self { source, target, homes: BTreeMap::new(), permalinks: permalinks.collect() }
    }

    /// `text`, which was in the source's file `from`, as it reads in the note `to`. `dead` gets each link that leads nowhere.
    pub(crate) fn relinked(
        &self,
        text: &str,
        from: &RelPath,
        to: &RelPath,
        dead: &mut Vec<String>,
    ) -> String {
        let (document, layout) = (Document::parse(from.clone(), text.into()), self.target.layout());
        let relink = |link: &Link| {
            let found = self
                .source
                .linked_note(from, link)
                .or_else(|| self.permalinks.get(link.target()).copied())
                .or_else(|| {
                    // Letta's links and basic-memory's permalinks may lack, or add, a first folder.
                    let shorter = link
                        .target()
                        .trim_start_matches("memory://")
                        .split_once('/')
                        .map(|(_, rest)| rest.to_owned());
                    let names = [
                        Some(format!("memory/{}", link.target())),
                        shorter,
                        link.target().strip_suffix(".mdc").map(str::to_owned),
                    ];
                    names
                        .into_iter()
                        .flatten()
                        .filter(|_| link.kind() != LinkKind::Markdown || !link.names_markdown())
                        .find_map(|name| self.source.find(&name))
                });
            let (home, label) =
                (found.and_then(|note| self.homes.get(note.path())), link.label(text));
            let is_hidden = home.is_some_and(|home| {
                layout.scope(home).is_private() != layout.scope(to).is_private()
            });
            match (link.kind(), home) {
                (LinkKind::Relation, home) => {
                    home.map(|home| Splice::new(link.target_span(), home.stem()))
                }
                (LinkKind::Markdown, Some(home)) if !is_hidden => Some(Splice::new(
                    link.target_span(),
                    Link::destination(&home.relative_to(to.dir())),
                )),
                (LinkKind::Markdown, Some(home)) => {
                    Some(Splice::new(link.span(), format!("{label} ([[{}]])", home.stem())))
                }
                (LinkKind::Markdown, None) if !link.names_markdown() => None,
                (LinkKind::Wiki, Some(home)) if label == link.target() && label.contains(' ') => {
                    let rest =
                        text[link.target_span().end..link.span().end].trim_end_matches([']', '\\']);
                    Some(Splice::new(link.span(), format!("[[{}{rest}|{label}]]", home.stem())))
                }
                (LinkKind::Wiki, Some(home)) => Some(Splice::new(link.target_span(), home.stem())),
                (LinkKind::Wiki, None) if self.target.find(link.target()).is_some() => None,
                _ => {
                    dead.push(link.target().to_owned());
                    let is_said = label.trim_matches('`') == link.target();
                    Some(Splice::new(
                        link.span(),
                        if is_said {
                            label.to_owned()
                        } else {
                            format!("{label} ({})", link.target())
                        },
                    ))
                }
            }
        };
        splice(text, document.links().iter().filter_map(relink).collect::<Vec<_>>())
    }
}

/// Takes the brackets off each link that still leads nowhere. Making an inner link text can make a link of what was around it.
pub(crate) fn without_dead_links(memory: &Memory, path: &RelPath) -> Option<String> {
    let mut document = memory.document(path.as_str())?.clone();
    let is_dead = |link: &&Link| {
        (link.kind() == LinkKind::Wiki
            || link.kind() == LinkKind::Markdown && link.names_markdown())
            && memory.linked_file(path, link).is_none()
    };
    let plain = |document: &Document, link: &Link| {
        Splice::new(link.span(), document.as_str()[link.span()].replace(['[', ']'], " "))
    };
    while let dead @ [_, ..] = &document
        .links()
        .iter()
        .filter(is_dead)
        .map(|link| plain(&document, link))
        .collect::<Vec<_>>()[..]
    {
        document = Document::parse(path.clone(), splice(document.as_str(), dead.to_vec()).into());
    }
    Some(document.as_str().to_owned())
}

/// The text of `note` with floppy's fields. Each value that gives way is kept under another key.
pub(crate) fn with_fields(
    note: &Note,
    slug: &str,
    note_type: NoteType,
    hook: Option<&str>,
    today: Option<Date>,
) -> String {
    let path = note.path();
    // A header that never closes is only text, and must not swallow the new one.
    let is_unclosed = *note.header() == Header::Unclosed;
    let mut text = if is_unclosed {
        format!("---\nname: {slug}\n---\n\n{}", note.as_str())
    } else {
        note.as_str().to_owned()
    };
    let is_dated =
        note.as_of().is_some_and(|date| today.is_none_or(|today| days_between(today, date) <= 1));
    let fields = [
        ("type", Some(note_type.as_str())),
        ("evidence", Some("read")),
        ("as_of", None),
        ("cites", None),
        ("replaces", None),
    ];
    for (key, new) in fields.into_iter().filter(|(key, _)| *key != "as_of" || !is_dated) {
        let old = note.values(key).join(", ");
        // A key that is there twice would come to light once the first is gone.
        while let Some(shorter) =
            Some(Frontmatter::remove(&text, key)).filter(|shorter| shorter.len() < text.len())
        {
            text = shorter;
        }
        text = new.iter().fold(text, |text, new| Frontmatter::set(&text, key, new));
        if !old.is_empty() && !new.is_some_and(|new| new.eq_ignore_ascii_case(&old)) {
            text = Frontmatter::set(&text, &format!("original_{key}"), &old);
        }
    }
    if let Some(hook) = hook
        .filter(|hook| !hook.is_empty() && note.description().or(note.value("abstract")).is_none())
    {
        text = Frontmatter::set(&text, "description", hook);
    }
    let text = adopted(&parse(path, text));
    let text = renamed(&parse(path, text), slug);
    let note = parse(path, text);
    // A strict YAML reader would cut or refuse these, as the source's own did.
    let text = ["name", "description"].iter().fold(note.as_str().to_owned(), |text, key| {
        note.value(key).map_or(text.clone(), |value| Frontmatter::set(&text, key, value))
    });
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    text.split_inclusive('\n')
        .flat_map(|line| [if is_marker(line) { " " } else { "" }, line])
        .collect()
}
