//! Trees and blobs, read without a checkout.

use std::collections::HashMap;
use std::path::Path;

use floppy_model::{File, Layout, RelPath, Role, Text, Unreadable};
use floppy_quota::Usage;
use gix::ObjectId;
use gix::objs::{CommitRefIter, Find, TreeRefIter};
use rayon::prelude::*;

use crate::error::At;
use crate::{Error, Git, Project};

/// A repository's object database.
pub struct Objects {
    git: Git,
    database: Option<gix::odb::Handle>,
    /// The files below each tree that was listed, so that a walk through history lists only what changed.
    listed: HashMap<ObjectId, Vec<(String, ObjectId, bool)>>,
    sizes: HashMap<ObjectId, usize>,
}

impl Git {
    /// Its objects.
    pub fn objects(&self) -> Objects {
        let is_sha256 = matches!(self.setting("extensions.objectformat"), Ok(Some(format)) if format == "sha256");
        let hash = if is_sha256 { gix::hash::Kind::Sha256 } else { gix::hash::Kind::Sha1 };
        let project = Project::around(self.root());
        let database =
            project.common_dir().and_then(|dir| gix::odb::at(dir.join("objects"), hash).ok());
        Objects { git: self.clone(), database, listed: HashMap::new(), sizes: HashMap::new() }
    }
}

impl Objects {
    /// The bytes of a blob.
    pub fn blob(&self, id: &str) -> Result<Vec<u8>, Error> {
        self.read(parse(id)?, "blob")
    }

    /// The bytes of the file at `path` in `commit`, if there is one.
    pub fn file(&mut self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let found = self.find(commit, path)?.filter(|(_, is_tree)| !is_tree);
        found.map(|(id, _)| self.read(id, "blob")).transpose()
    }

    /// The size of the corpus in the folder `dir` of `commit`.
    pub fn usage(&mut self, commit: &str, dir: &str, layout: &Layout) -> Result<Usage, Error> {
        let mut usage = Usage::default();
        for (path, id) in self.below(commit, dir, "")? {
            if let Some(half) = layout.half(&path).filter(|_| layout.role(&path) == Role::Note) {
                if !self.sizes.contains_key(&id) {
                    self.sizes.insert(
                        id,
                        Text::decode(self.read(id, "blob")?).map_or(0, |text| text.size()),
                    );
                }
                usage.add(half, self.sizes[&id]);
            }
        }
        Ok(usage)
    }

    /// The folder `dir` of `commit`, parsed as the part of a memory that is under `prefix`.
    pub(crate) fn files(
        &mut self,
        commit: &str,
        dir: &str,
        prefix: &str,
        layout: &Layout,
    ) -> Result<Vec<File>, Error> {
        let listed = self.below(commit, dir, prefix)?;
        let contents: Vec<_> = listed
            .into_iter()
            .map(|(path, id)| {
                let bytes = if layout.role(&path) == Role::Asset {
                    Ok(Vec::new())
                } else {
                    self.read(id, "blob")
                };
                (path, bytes.map_err(|error| Unreadable::Access(error.to_string())))
            })
            .collect();
        Ok(contents.into_par_iter().map(|(path, bytes)| File::parse(layout, path, bytes)).collect())
    }

    /// Every regular file that is not hidden.
    fn below(
        &mut self,
        commit: &str,
        dir: &str,
        prefix: &str,
    ) -> Result<Vec<(RelPath, ObjectId)>, Error> {
        let top = self.find(commit, dir)?.filter(|(_, is_tree)| *is_tree);
        let (mut files, mut pending) =
            (Vec::new(), Vec::from_iter(top.map(|(id, _)| (prefix.to_owned(), id))));
        while let Some((folder, tree)) = pending.pop() {
            for (name, id, is_tree) in
                self.entries(tree)?.iter().filter(|(name, ..)| !name.starts_with('.'))
            {
                match RelPath::resolve(&folder, name) {
                    Some(path) if *is_tree => pending.push((path.to_string(), *id)),
                    Some(path) => files.push((path, *id)),
                    None => {}
                }
            }
        }
        Ok(files)
    }

    fn find(&mut self, commit: &str, path: &str) -> Result<Option<(ObjectId, bool)>, Error> {
        let id = parse(commit)?;
        let tree = CommitRefIter::from_bytes(&self.read(id, "commit")?, id.kind()).tree_id();
        let mut found = (tree.map_err(|_| damaged(commit))?, true);
        for part in path.split('/').filter(|part| !part.is_empty()) {
            let entries = if found.1 { self.entries(found.0)? } else { &[] };
            let Some((_, id, is_tree)) = entries.iter().find(|(name, ..)| name == part) else {
                return Ok(None);
            };
            found = (*id, *is_tree);
        }
        Ok(Some(found))
    }

    fn entries(&mut self, tree: ObjectId) -> Result<&[(String, ObjectId, bool)], Error> {
        if !self.listed.contains_key(&tree) {
            let bytes = self.read(tree, "tree")?;
            let all: Result<Vec<_>, _> = TreeRefIter::from_bytes(&bytes, tree.kind()).collect();
            let all = all.map_err(|_| damaged(&tree.to_string()))?.into_iter();
            let regular = all.filter(|entry| entry.mode.is_tree() || entry.mode.is_blob());
            let entries = regular.map(|entry| {
                (entry.filename.to_string(), entry.oid.to_owned(), entry.mode.is_tree())
            });
            self.listed.insert(tree, entries.collect());
        }
        Ok(&self.listed[&tree])
    }

    fn read(&self, id: ObjectId, kind: &str) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        if let Some(Ok(Some(object))) =
            self.database.as_ref().map(|database| database.try_find(&id, &mut bytes))
        {
            return Ok(object.data.to_vec());
        }
        // A partial clone fetches an object only when git asks for it.
        let output = self
            .git
            .command(&["cat-file", kind, &id.to_string()])
            .output()
            .at("run", Path::new("git"))?;
        if output.status.success() { Ok(output.stdout) } else { Err(damaged(&id.to_string())) }
    }
}

fn parse(id: &str) -> Result<ObjectId, Error> {
    ObjectId::from_hex(id.as_bytes()).map_err(|_| damaged(id))
}

fn damaged(id: &str) -> Error {
    Error::Git {
        command: "cat-file".to_owned(),
        output: format!("the object {id} is missing or damaged"),
    }
}
