//! A snapshot of a whole memory.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::graph::LinkGraph;
use crate::names::{NameTable, loose_keys, name_key};
use crate::path::without_md;
use crate::{
    Config, Document, Header, Layout, Link, LinkKind, Note, PathError, Plan, ROUTER_FILE, RelPath,
    Role, Text, Unreadable,
};

/// One file of a memory, parsed. Files are independent, so they can be parsed in parallel.
#[derive(Clone, Debug)]
pub struct File {
    path: RelPath,
    role: Role,
    content: Arc<Content>,
}

#[derive(Debug)]
enum Content {
    Note(Note),
    Text(Document),
    Unread(Option<Unreadable>),
}

impl File {
    /// Parses a file from its bytes, or records why there are none.
    pub fn parse(layout: &Layout, path: RelPath, bytes: Result<Vec<u8>, Unreadable>) -> Self {
        let role = layout.role(&path);
        let content = match bytes {
            Ok(_) if role == Role::Asset => Content::Unread(None),
            bytes => match bytes.and_then(Text::decode) {
                Err(reason) => Content::Unread(Some(reason)),
                Ok(text) => match Document::parse(path.clone(), text) {
                    document if *document.header() == Header::TooLarge => {
                        Content::Unread(Some(Unreadable::FrontmatterTooLarge))
                    }
                    document if role == Role::Note => {
                        let scope = layout.scope(document.path());
                        Content::Note(Note::new(document, scope))
                    }
                    document => Content::Text(document),
                },
            },
        };
        Self { path, role, content: Arc::new(content) }
    }

    /// Its path in the memory.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// What it is for.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The note, if it is one and could be read.
    pub fn note(&self) -> Option<&Note> {
        match &*self.content {
            Content::Note(note) => Some(note),
            _ => None,
        }
    }

    /// Its text, unless it is an asset or could not be read.
    pub fn document(&self) -> Option<&Document> {
        match &*self.content {
            Content::Note(note) => Some(note),
            Content::Text(document) => Some(document),
            Content::Unread(..) => None,
        }
    }

    /// Why it could not be read.
    pub fn unreadable(&self) -> Option<&Unreadable> {
        match &*self.content {
            Content::Unread(reason) => reason.as_ref(),
            _ => None,
        }
    }
}

/// An immutable snapshot of a memory. Everything in it comes in path order.
#[derive(Clone, Debug)]
pub struct Memory {
    layout: Layout,
    files: Vec<File>,
    by_path: OnceLock<HashMap<RelPath, usize>>,
    by_name: OnceLock<NameTable>,
    by_stem: OnceLock<NameTable>,
    by_loose_name: OnceLock<NameTable>,
    by_former_name: OnceLock<NameTable>,
    link_graph: OnceLock<LinkGraph>,
}

impl Memory {
    /// Gathers files that were parsed with `layout`. Of two with one path, the first is kept.
    pub fn new(layout: Layout, files: impl IntoIterator<Item = File>) -> Self {
        let mut files: Vec<File> = files.into_iter().collect();
        files.sort_by(|a, b| a.path().cmp(b.path()));
        files.dedup_by(|a, b| a.path() == b.path());
        Self {
            layout,
            files,
            by_path: OnceLock::new(),
            by_name: OnceLock::new(),
            by_stem: OnceLock::new(),
            by_loose_name: OnceLock::new(),
            by_former_name: OnceLock::new(),
            link_graph: OnceLock::new(),
        }
    }

    /// A memory made of paths and their texts.
    pub fn from_texts<P: AsRef<str>, T: Into<Vec<u8>>>(
        layout: Layout,
        texts: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Self, PathError> {
        let parse = |(path, text): (P, T)| {
            Ok(File::parse(&layout, RelPath::new(path.as_ref())?, Ok(text.into())))
        };
        let files: Vec<File> = texts.into_iter().map(parse).collect::<Result<_, _>>()?;
        Ok(Self::new(layout, files))
    }

    /// The memory as it would be once `plan` is applied.
    pub fn after(&self, plan: &Plan) -> Self {
        let kept =
            self.files.iter().filter(|file| plan.get(&file.path().into()).is_none()).cloned();
        let written = plan.changes().filter_map(|change| {
            let (path, bytes) = (change.location().in_memory()?, change.after()?);
            Some(File::parse(&self.layout, path.clone(), Ok(bytes.to_vec())))
        });
        Self::new(self.layout.clone(), kept.chain(written))
    }

    /// Its conventions.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Its config; all defaults for a plain folder.
    pub fn config(&self) -> &Config {
        self.layout.config()
    }

    /// Every file.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The file at `path`.
    pub fn file(&self, path: &str) -> Option<&File> {
        Some(&self.files[self.position(path)?])
    }

    fn position(&self, path: &str) -> Option<usize> {
        let table = || self.files.iter().map(|file| file.path.clone()).zip(0..).collect();
        self.by_path.get_or_init(table).get(path).copied()
    }

    /// Every note that could be read.
    pub fn notes(&self) -> impl Iterator<Item = &Note> + Clone {
        self.files.iter().filter_map(File::note)
    }

    /// The note at `path`.
    pub fn note(&self, path: &str) -> Option<&Note> {
        self.file(path)?.note()
    }

    /// Every text file that could be read, notes included.
    pub fn documents(&self) -> impl Iterator<Item = &Document> + Clone {
        self.files.iter().filter_map(File::document)
    }

    /// The text file at `path`.
    pub fn document(&self, path: &str) -> Option<&Document> {
        self.file(path)?.document()
    }

    /// The `MEMORY.md` at the root.
    pub fn router(&self) -> Option<&Document> {
        self.document(ROUTER_FILE)
    }

    /// The note that a wikilink to `name` at the root would lead to.
    pub fn find(&self, name: &str) -> Option<&Note> {
        self.candidates("", name).into_iter().next()
    }

    /// The notes that `name` can mean in the folder `dir`, nearest first.
    ///
    /// The first of these that matches decides: a note's name, its file stem, its
    /// path, and any of those ignoring letter case and `_` against `-`.
    pub fn candidates(&self, dir: &str, name: &str) -> Vec<&Note> {
        let by_name = || self.lookup(&self.by_name, name, |note| note.name().map(str::to_owned));
        let by_stem =
            || self.lookup(&self.by_stem, without_md(name), |note| [note.slug().to_owned()]);
        let by_path = || {
            let file = format!("{}.md", without_md(name));
            let found = [dir, ""]
                .into_iter()
                .find_map(|dir| self.note(RelPath::resolve(dir, &file)?.as_str()));
            Vec::from_iter(found)
        };
        let loosely = || self.lookup(&self.by_loose_name, &name_key(name), loose_keys);
        let rules: [&dyn Fn() -> _; 4] = [&by_name, &by_stem, &by_path, &loosely];
        let mut found =
            rules.iter().map(|rule| rule()).find(|found| !found.is_empty()).unwrap_or_default();
        found.sort_by_key(|note| note.path().dir() != dir);
        found
    }

    /// The notes that record `name` among those they replace.
    pub fn heirs(&self, name: &str) -> Vec<&Note> {
        let name = name_key(name.rsplit('/').next().unwrap_or(name));
        self.lookup(&self.by_former_name, &name, |note| note.replaces().into_iter().map(name_key))
    }

    /// The file that a link in the file `from` leads to.
    pub fn linked_file(&self, from: &RelPath, link: &Link) -> Option<&File> {
        if link.kind() == LinkKind::Markdown {
            return self.file(link.path_from(from)?.as_str());
        }
        if let Some(note) = self.linked_note(from, link) {
            return self.file(note.path().as_str());
        }
        // An index, an image or an unreadable note has no name, but is there.
        let names = [link.target().to_owned(), format!("{}.md", link.target())];
        let mut paths =
            [from.dir(), ""].into_iter().flat_map(|dir| names.iter().map(move |name| (dir, name)));
        paths.find_map(|(dir, name)| self.file(RelPath::resolve(dir, name)?.as_str()))
    }

    /// The note that a link in the file `from` leads to.
    pub fn linked_note(&self, from: &RelPath, link: &Link) -> Option<&Note> {
        match link.kind() {
            LinkKind::Markdown => self.note(link.path_from(from)?.as_str()),
            _ => self.candidates(from.dir(), link.target()).into_iter().next(),
        }
    }

    /// Which files link to which. It is built on the first call, and then kept.
    pub fn link_graph(&self) -> &LinkGraph {
        self.link_graph.get_or_init(|| {
            let mut links = Vec::new();
            for (from, file) in self.files.iter().enumerate() {
                let Some(document) = file.document() else { continue };
                for link in document.links() {
                    if let Some(target) = self.linked_file(file.path(), link)
                        && let Some(to) = self.position(target.path().as_str())
                    {
                        links.push((from, to));
                    }
                }
            }
            LinkGraph::new(self.files.iter().map(|file| file.path().clone()).collect(), links)
        })
    }

    fn lookup<'a, K: IntoIterator<Item = String>>(
        &'a self,
        table: &OnceLock<NameTable>,
        key: &str,
        keys: impl Fn(&'a Note) -> K,
    ) -> Vec<&'a Note> {
        let notes =
            || self.files.iter().enumerate().filter_map(|(at, file)| Some((at, file.note()?)));
        let positions = table.get_or_init(|| NameTable::new(notes(), keys)).get(key);
        positions.iter().filter_map(|position| self.files[*position].note()).collect()
    }
}
