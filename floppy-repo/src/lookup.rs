//! From a name that a person typed to the file that they meant.

use std::path::Path;

use floppy_edit::find_titled;
use floppy_model::{Document, File, INDEX_FILE, Memory, Note, RelPath, Unreadable};
use floppy_text::nearest;

use crate::files::real_path;
use crate::{Entry, Site, Workspace};

/// Why a name leads to no file, or not to a suitable one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// Nothing answers to it.
    #[error("no note is named `{name}`")]
    Unknown {
        /// What was typed.
        name: String,
        /// The slugs that are spelt much like it.
        similar: Vec<String>,
    },
    /// Several files answer to it.
    #[error("`{name}` could mean {}", first_few(paths))]
    Ambiguous {
        /// What was typed.
        name: String,
        /// Those files.
        paths: Vec<RelPath>,
    },
    /// It is the former slug of a note, where a current one is needed.
    #[error("`{name}` was replaced by `{}`", heir.stem())]
    Replaced {
        /// What was typed.
        name: String,
        /// The note that has taken its place.
        heir: RelPath,
    },
    /// The file has no text.
    #[error("cannot read `{path}`: {reason}")]
    Unreadable {
        /// The file.
        path: RelPath,
        /// Why.
        reason: Unreadable,
    },
    /// It is a note that a `.gitignore` hides.
    #[error("`{0}` is passed over, as a .gitignore hides it")]
    Ignored(RelPath),
    /// The file is an index or a status file, where a note is needed.
    #[error("`{0}` is not a note")]
    NotANote(RelPath),
}

fn first_few(paths: &[RelPath]) -> String {
    paths.iter().take(8).map(RelPath::as_str).collect::<Vec<_>>().join(", ")
}

/// The text file that a name leads to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Named<'a> {
    /// The file.
    pub file: &'a File,
    /// Its text.
    pub document: &'a Document,
    /// Whether the name is that of a note which this one has replaced.
    pub is_heir: bool,
}

impl<'a> Named<'a> {
    /// A file that was named by its path or its slug, unless it has no text.
    pub fn new(file: &'a File) -> Result<Self, NameError> {
        let path = file.path().clone();
        match (file.document(), file.unreadable()) {
            (Some(document), _) => Ok(Self { file, document, is_heir: false }),
            (None, Some(reason)) => Err(NameError::Unreadable { path, reason: reason.clone() }),
            (None, None) if path.is_markdown() => Err(NameError::Ignored(path)),
            (None, None) => {
                let reason = Unreadable::Access("it is not a markdown file".to_owned());
                Err(NameError::Unreadable { path, reason })
            }
        }
    }

    /// The file as a note.
    pub fn note(self) -> Result<&'a Note, NameError> {
        self.file.note().ok_or_else(|| NameError::NotANote(self.file.path().clone()))
    }
}

impl Site {
    /// The text file that `name` stands for.
    ///
    /// The first of these that matches decides: a path from the memory, the working directory or
    /// the project; a slug; whatever a wikilink may call a note; a title; a half, for its index;
    /// and the former slug of a note.
    pub fn find_file<'a>(&self, memory: &'a Memory, name: &str) -> Result<Named<'a>, NameError> {
        let mut paths = self.by_path_or_slug(memory.files().iter().map(File::path), name);
        if paths.is_empty() {
            paths = find_titled(memory, name).into_iter().map(|note| note.path()).collect();
        }
        let path = self.only_one(name, paths)?.cloned().or(RelPath::resolve(name, INDEX_FILE));
        if let Some(file) = path.and_then(|path| memory.file(path.as_str())) {
            return Named::new(file);
        }
        let heir = memory.heirs(name).first().and_then(|heir| memory.file(heir.path().as_str()));
        if let Some(heir) = heir {
            return Ok(Named { is_heir: true, ..Named::new(heir)? });
        }
        let last_part = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".md");
        let similar = nearest(last_part, memory.notes().map(Note::slug), 3);
        let similar = similar.into_iter().map(str::to_owned).collect();
        Err(NameError::Unknown { name: name.to_owned(), similar })
    }

    /// The note that `name` stands for, or that has taken its place.
    pub fn find_note<'a>(&self, memory: &'a Memory, name: &str) -> Result<&'a Note, NameError> {
        self.find_file(memory, name)?.note()
    }

    /// The note that `name` stands for. A former slug is refused, so that a write never lands on its heir.
    pub fn find_current_note<'a>(
        &self,
        memory: &'a Memory,
        name: &str,
    ) -> Result<&'a Note, NameError> {
        let named = self.find_file(memory, name)?;
        let note = named.note()?;
        if named.is_heir {
            return Err(NameError::Replaced { name: name.to_owned(), heir: note.path().clone() });
        }
        Ok(note)
    }

    /// The project's file or folder that `name` leads to, from the working directory or the project's top.
    pub fn find_project_file(&self, name: &str) -> Option<RelPath> {
        let root = self.project.root();
        let paths = [self.environment.cwd.join(name), root.join(name)];
        let found = paths.iter().find(|path| path.exists())?;
        RelPath::below(root, &real_path(found))
    }

    /// Those of `paths` that `name` is the path of, or else the slug of.
    ///
    /// What floppy prints as a slug must lead back to its note, even if another note is so named.
    fn by_path_or_slug<'a>(
        &self,
        paths: impl Iterator<Item = &'a RelPath> + Clone,
        name: &str,
    ) -> Vec<&'a RelPath> {
        let from = |base: &Path| self.locate(&base.join(name)).in_memory().cloned();
        let readings =
            [RelPath::new(name).ok(), from(&self.environment.cwd), from(self.project.root())];
        for reading in readings.iter().flatten() {
            if let Some(path) = paths.clone().find(|path| *path == reading) {
                return vec![path];
            }
        }
        paths.filter(|path| path.stem() == name && path.is_markdown()).collect()
    }

    /// The one path that is meant. A note that is true on this machine wins over those that are not.
    fn only_one<'a>(
        &self,
        name: &str,
        mut paths: Vec<&'a RelPath>,
    ) -> Result<Option<&'a RelPath>, NameError> {
        let place = self.place();
        let holds_here = |path: &&RelPath| self.layout.scope(path).holds_at(&place);
        if paths.iter().any(holds_here) {
            paths.retain(holds_here);
        }
        // A note for all of a person's projects must not hide one project's own.
        let is_own = |path: &&RelPath| !self.layout.scope(path).is_common_private();
        if paths.iter().any(is_own) {
            paths.retain(is_own);
        }
        if paths.len() > 1 {
            let paths = paths.into_iter().cloned().collect();
            return Err(NameError::Ambiguous { name: name.to_owned(), paths });
        }
        Ok(paths.pop())
    }
}

impl Workspace {
    /// Reads only the file whose path or slug is `name`, which is the one that [`Site::find_file`] gives.
    ///
    /// `None` means that it takes the whole memory to tell what the name stands for.
    pub fn read_named(&self, name: &str) -> Result<Option<File>, NameError> {
        let site = self.site();
        let listing = self.listing();
        let paths = site.by_path_or_slug(listing.entries().iter().map(Entry::path), name);
        let entry = site.only_one(name, paths)?.and_then(|path| listing.entry(path));
        Ok(entry.map(|entry| entry.read(site.layout())))
    }
}
