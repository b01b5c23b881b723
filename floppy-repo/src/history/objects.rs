//! Trees and blobs, read without a checkout.

use std::collections::HashMap;

use floppy_model::{Document, File, Layout, Memory, RelPath, Role, Text, Unreadable};
use floppy_quota::Usage;
use gix::bstr::ByteSlice;
use gix::objs::{CommitRefIter, Data, Find, Kind, TreeRefIter};
use gix::traverse::tree::{Recorder, breadthfirst};
use gix::{ObjectId, oid};
use rayon::prelude::*;

use crate::trees::{Database, damaged, parse_id};
use crate::{Error, Git};

/// A repository's object database.
pub struct Objects {
    database: Database,
    /// The size of each note that was measured, so that a walk through history reads each once.
    sizes: HashMap<ObjectId, usize>,
}

impl Git {
    /// Its objects.
    pub fn objects(&self) -> Objects {
        Objects { database: Database::open(self), sizes: HashMap::new() }
    }
}

/// What a commit has at a path. A symlink or a submodule counts as nothing.
enum Found {
    File(ObjectId),
    Folder(ObjectId),
    Nothing,
}

impl Objects {
    /// The bytes of a blob.
    pub fn blob(&self, id: &str) -> Result<Vec<u8>, Error> {
        self.database.read(&parse_id(id)?)
    }

    /// The bytes of the file at `path` in `commit`, if there is one.
    pub fn file(&mut self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, Error> {
        match self.find(commit, path)? {
            Found::File(id) => self.database.read(&id).map(Some),
            Found::Folder(_) | Found::Nothing => Ok(None),
        }
    }

    /// The size of the corpus in the folder `dir` of `commit`.
    pub fn usage(&mut self, commit: &str, dir: &str, layout: &Layout) -> Result<Usage, Error> {
        let mut usage = Usage::default();
        for (path, id) in self.below(commit, dir, "")? {
            if layout.role(&path) == Role::Note
                && let Some(half) = layout.half(&path)
            {
                usage.add(half, self.size(id)?);
            }
        }
        Ok(usage)
    }

    /// The path and the blob of each note in the folder `dir` of `commit`.
    pub(crate) fn notes(
        &self,
        commit: &str,
        dir: &str,
        layout: &Layout,
    ) -> Result<Vec<(RelPath, String)>, Error> {
        let files = self.below(commit, dir, "")?.into_iter();
        let notes = files.filter(|(path, _)| layout.role(path) == Role::Note);
        Ok(notes.map(|(path, id)| (path, id.to_string())).collect())
    }

    /// The folder `dir` of `commit`, parsed as the part of a memory that is under `prefix`.
    ///
    /// A file of `on_disk` whose bytes hash to the same blob is taken from there, and is not read again.
    pub(crate) fn files(
        &self,
        commit: &str,
        dir: &str,
        prefix: &str,
        layout: &Layout,
        on_disk: Option<&Memory>,
    ) -> Result<Vec<File>, Error> {
        let listed = self.below(commit, dir, prefix)?;
        let unchanged = |(path, id): &(RelPath, ObjectId)| {
            on_disk?.file(path.as_str()).filter(|file| is_blob(file, id)).cloned()
        };
        let known: Vec<Option<File>> = listed.par_iter().map(unchanged).collect();
        let mut files = Vec::with_capacity(listed.len());
        let mut contents = Vec::new();
        for ((path, id), known) in listed.into_iter().zip(known) {
            if let Some(file) = known {
                files.push(file);
            } else if layout.role(&path) == Role::Asset {
                contents.push((path, Ok(Vec::new())));
            } else {
                let bytes = self.database.read(&id);
                contents.push((path, bytes.map_err(|error| Unreadable::Access(error.to_string()))));
            }
        }
        files.par_extend(contents.into_par_iter().map(|(path, it)| File::parse(layout, path, it)));
        Ok(files)
    }

    fn size(&mut self, note: ObjectId) -> Result<usize, Error> {
        if let Some(size) = self.sizes.get(&note) {
            return Ok(*size);
        }
        let size = Text::decode(self.database.read(&note)?).map_or(0, |text| text.size());
        self.sizes.insert(note, size);
        Ok(size)
    }

    /// Every regular file below `dir` that is not hidden, by its path under `prefix`.
    fn below(
        &self,
        commit: &str,
        dir: &str,
        prefix: &str,
    ) -> Result<Vec<(RelPath, ObjectId)>, Error> {
        let Found::Folder(top) = self.find(commit, dir)? else { return Ok(Vec::new()) };
        let bytes = self.database.read(&top)?;
        let tree = TreeRefIter::from_bytes(&bytes, top.kind());
        let mut recorder = Recorder::default();
        breadthfirst(tree, breadthfirst::State::default(), Trees(&self.database), &mut recorder)
            .map_err(|_| damaged(format!("{top}, or one below it,")))?;
        let mut files = Vec::new();
        for entry in recorder.records {
            let name = entry.filepath.to_str_lossy();
            let is_hidden = name.starts_with('.') || name.contains("/.");
            if entry.mode.is_blob()
                && !is_hidden
                && let Some(path) = RelPath::resolve(prefix, &name)
            {
                files.push((path, entry.oid));
            }
        }
        Ok(files)
    }

    fn find(&self, commit: &str, path: &str) -> Result<Found, Error> {
        let id = parse_id(commit)?;
        let bytes = self.database.read(&id)?;
        let top =
            CommitRefIter::from_bytes(&bytes, id.kind()).tree_id().map_err(|_| damaged(id))?;
        let mut found = Found::Folder(top);
        // gix's look-up by path takes a damaged tree for an empty one, so this goes name by name.
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Found::Folder(tree) = found else { return Ok(Found::Nothing) };
            found = self.child(tree, name)?;
        }
        Ok(found)
    }

    fn child(&self, tree: ObjectId, name: &str) -> Result<Found, Error> {
        let bytes = self.database.read(&tree)?;
        for entry in TreeRefIter::from_bytes(&bytes, tree.kind()) {
            let entry = entry.map_err(|_| damaged(tree))?;
            if entry.filename.to_str_lossy() != name {
                continue;
            }
            if entry.mode.is_tree() {
                return Ok(Found::Folder(entry.oid.to_owned()));
            }
            if entry.mode.is_blob() {
                return Ok(Found::File(entry.oid.to_owned()));
            }
        }
        Ok(Found::Nothing)
    }
}

/// Whether `file` holds exactly the bytes of the blob `id`.
fn is_blob(file: &File, id: &oid) -> bool {
    let Some(text) = file.document().map(Document::text) else { return false };
    let hash = || gix::objs::compute_hash(id.kind(), Kind::Blob, text.as_str().as_bytes());
    text.is_plain_utf8() && hash().is_ok_and(|hash| hash == id)
}

/// Lets gix walk through trees, including those that a partial clone has to fetch.
struct Trees<'a>(&'a Database);

impl Find for Trees<'_> {
    fn try_find<'a>(&self, id: &oid, buffer: &'a mut Vec<u8>) -> gix::Result<Option<Data<'a>>> {
        *buffer = self.0.read(id).map_err(gix::Error::from_error)?;
        Ok(Some(Data { kind: Kind::Tree, object_hash: id.kind(), data: buffer }))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use floppy_testing::Sandbox;

    use super::*;

    #[test]
    fn only_regular_files_are_found_and_hidden_ones_are_not_listed() {
        let sandbox = Sandbox::new("floppy");
        sandbox.write_tree("m", "=== a.md\nA.\n=== h/g/b.md\n=== .hidden/c.md\n=== h/.d.md\n");
        std::os::unix::fs::symlink("a.md", sandbox.dir.join("m/link.md")).unwrap();
        let head = sandbox.commit("Start").git(&["rev-parse", "HEAD"]);
        let mut objects = Git::at(&sandbox.dir).objects();

        let listed = objects.below(&head, "m", "private").unwrap();
        let paths: Vec<&str> = listed.iter().map(|(path, _)| path.as_str()).collect();
        assert_eq!(paths, ["private/a.md", "private/h/g/b.md"]);
        assert_eq!(objects.below(&head, "", "").unwrap().len(), 2);
        assert_eq!(objects.file(&head, "m/a.md").unwrap().unwrap(), b"A.\n");
        for path in ["", "m/h", "m/link.md", "m/a.md/below", "m/link.md/below", "nowhere/a.md"] {
            assert_eq!(objects.file(&head, path).unwrap(), None, "{path}");
        }
    }

    #[test]
    fn a_lost_tree_is_an_error_and_not_an_empty_folder() {
        let sandbox = Sandbox::new("floppy");
        let head = sandbox.write("m/h/a.md", "A.\n").commit("Start").git(&["rev-parse", "HEAD"]);
        let tree = sandbox.git(&["rev-parse", "HEAD:m/h"]);
        let file = format!(".git/objects/{}/{}", &tree[..2], &tree[2..]);
        std::fs::remove_file(sandbox.dir.join(file)).unwrap();
        let mut objects = Git::at(&sandbox.dir).objects();
        assert!(objects.below(&head, "m", "").is_err());
        assert!(objects.file(&head, "m/h/a.md").is_err());
    }
}
