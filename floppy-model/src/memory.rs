//! A snapshot of a whole memory.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::graph::LinkGraph;
use crate::names::NameTables;
use crate::path::last_part;
use crate::resolver::Resolver;
use crate::{Config, Document, File, Layout, Link, Note, PathError, Plan, ROUTER_FILE, RelPath};

/// An immutable snapshot of a memory. Everything in it comes in path order.
#[derive(Clone, Debug)]
pub struct Memory {
    layout: Layout,
    files: Vec<File>,
    names: NameTables,
    link_graph: OnceLock<LinkGraph>,
}

impl Memory {
    /// Gathers files that were parsed with `layout`. Of two with one path, the first is kept.
    pub fn new(layout: Layout, files: impl IntoIterator<Item = File>) -> Self {
        let mut files: Vec<File> = files.into_iter().collect();
        files.sort_by(|a, b| a.path().cmp(b.path()));
        files.dedup_by(|a, b| a.path() == b.path());
        Self { layout, files, names: NameTables::default(), link_graph: OnceLock::new() }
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
        let mut written = Vec::new();
        let mut changed_positions = BTreeSet::new();
        for change in plan.changes() {
            let Some(path) = change.location().in_memory() else { continue };
            changed_positions.extend(self.files.binary_search_by_key(&path, File::path));
            if let Some(bytes) = change.after() {
                written.push(File::parse(&self.layout, path.clone(), Ok(bytes.to_vec())));
            }
        }
        let mut files = Vec::with_capacity(self.files.len() + written.len());
        for (position, file) in self.files.iter().enumerate() {
            if !changed_positions.contains(&position) {
                files.push(file.clone());
            }
        }
        files.append(&mut written);
        Self::new(self.layout.clone(), files)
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
        self.names.file(&self.files, path)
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

    /// What follows this memory's links, and writes new ones.
    pub fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.layout, &self.files, &self.names)
    }

    /// The note that a wikilink to `name` at the root would lead to.
    pub fn find(&self, name: &str) -> Option<&Note> {
        self.candidates("", name).into_iter().next()
    }

    /// The notes that `name` can mean in the folder `dir`, nearest first. [`Resolver`] has the rules.
    pub fn candidates(&self, dir: &str, name: &str) -> Vec<&Note> {
        self.resolver().files_named(dir, name).into_iter().filter_map(File::note).collect()
    }

    /// The notes that record `name` among those they replace.
    pub fn heirs(&self, name: &str) -> Vec<&Note> {
        let heirs = self.names.with_former_name(&self.files, last_part(name));
        heirs.into_iter().filter_map(File::note).collect()
    }

    /// The file that a link in the file `from` leads to.
    pub fn linked_file(&self, from: &RelPath, link: &Link) -> Option<&File> {
        self.resolver().file(from.dir(), link)
    }

    /// The note that a link in the file `from` leads to.
    pub fn linked_note(&self, from: &RelPath, link: &Link) -> Option<&Note> {
        self.linked_file(from, link)?.note()
    }

    /// Which files link to which. It is built on the first call, and then kept.
    pub fn link_graph(&self) -> &LinkGraph {
        self.link_graph.get_or_init(|| {
            let mut links = Vec::new();
            for (from, file) in self.files.iter().enumerate() {
                let Some(document) = file.document() else { continue };
                for link in document.links() {
                    if let Some(target) = self.linked_file(file.path(), link)
                        && let Some(to) = self.names.position(&self.files, target.path().as_str())
                    {
                        links.push((from, to));
                    }
                }
            }
            LinkGraph::new(self.files.iter().map(|file| file.path().clone()).collect(), links)
        })
    }
}
