//! The record of the models that a person has chosen.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::published::{FILES, PUBLISHED};
use crate::{Error, Model, checksum};

/// The models in use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installed {
    /// The one that makes vectors.
    pub embedder: Option<Choice>,
    /// The one that scores a text against a query.
    pub reranker: Option<Choice>,
}

/// A model's folder, and its files as they were when it was chosen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The folder.
    pub folder: PathBuf,
    files: [KnownFile; 3],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct KnownFile {
    sha256: String,
    stamp: Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    size: u64,
    modified: SystemTime,
}

impl Installed {
    /// Reads the record. With no such file, nothing is installed.
    pub fn read(path: &Path) -> Result<Self, Error> {
        match fs::read(path) {
            Ok(json) => serde_json::from_slice(&json).map_err(|error| Error::unusable(path, error)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Error::io(path)(error)),
        }
    }

    /// Replaces the record in one step.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(self).map_err(|error| Error::unusable(path, error))?;
        let folder = path.parent().unwrap_or(path);
        let written = fs::create_dir_all(folder).and_then(|()| {
            let mut new = tempfile::NamedTempFile::new_in(folder)?;
            new.write_all(&json)?;
            new.persist(path)?;
            Ok(())
        });
        written.map_err(Error::io(path))
    }
}

impl Choice {
    /// The model in `folder`, as its files are now.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let known = |name| {
            let path = folder.join(name);
            Ok(KnownFile { stamp: Stamp::of(&path)?, sha256: checksum::of_file(&path)? })
        };
        let [config, tokenizer, weights] = FILES.map(known);
        Ok(Self { folder: folder.to_owned(), files: [config?, tokenizer?, weights?] })
    }

    /// The repository of the published model that has these files, or else the folder.
    pub fn name(&self) -> String {
        let checksums = self.files.each_ref().map(|file| file.sha256.as_str());
        match PUBLISHED.iter().find(|known| known.files.map(|(_, sum)| sum) == checksums) {
            Some(known) => known.repository.to_owned(),
            None => self.folder.display().to_string(),
        }
    }

    /// What tells this model from any other, wherever its files lie.
    pub fn id(&self) -> String {
        self.files.iter().map(|file| file.sha256.as_str()).collect()
    }

    /// Opens the model, unless its files have changed. Only one with a new size or time is read to find out.
    pub fn open(&self) -> Result<Model, Error> {
        self.compare(|path, known| Ok(Stamp::of(path)? != known.stamp))?;
        Model::open(&self.folder)
    }

    /// Reads every file whole, and fails if one has changed.
    pub fn verify(&self) -> Result<(), Error> {
        self.compare(|_, _| Ok(true))
    }

    fn compare(
        &self,
        is_doubtful: impl Fn(&Path, &KnownFile) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        for (name, known) in FILES.into_iter().zip(&self.files) {
            let path = self.folder.join(name);
            if is_doubtful(&path, known)? && checksum::of_file(&path)? != known.sha256 {
                return Err(Error::unusable(&path, "it has changed since it was installed"));
            }
        }
        Ok(())
    }
}

impl Stamp {
    fn of(path: &Path) -> Result<Self, Error> {
        let metadata = path.metadata().map_err(Error::io(path))?;
        Ok(Self { size: metadata.len(), modified: metadata.modified().map_err(Error::io(path))? })
    }
}
