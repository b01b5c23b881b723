//! What a settings file was before the set-up, where taking the wiring out would not give that back.
//!
//! Removal takes away each table and file that it leaves empty, since it cannot see whether the
//! set-up made them. If the user had an empty one before, the old text is kept here.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::fingerprint;
use floppy_ops::Failure;
use floppy_repo::{Environment, Error};
use serde::{Deserialize, Serialize};

use crate::wiring::Draft;

#[derive(Serialize, Deserialize)]
struct Original {
    /// The fingerprint of what removal gives, or `None` if it deletes the file.
    bare: Option<String>,
    text: String,
}

/// One record for each such file, in floppy's state folder.
pub(super) struct Originals {
    dir: PathBuf,
    /// The records to write, and with `None` those to delete.
    unsaved: Vec<(PathBuf, Option<Original>)>,
}

impl Originals {
    pub(super) fn new(environment: &Environment) -> Self {
        Self { dir: environment.state_dir.join("setup"), unsaved: Vec::new() }
    }

    /// Notes the files that `wired` changes. `bare` is that draft after a removal, and `untouched`
    /// is what is on disk after one.
    pub(super) fn note(
        &mut self,
        wired: &Draft,
        bare: &mut Draft,
        untouched: &mut Draft,
    ) -> Result<(), Failure> {
        // A file that a removal would change has been wired before, and is no original.
        let wired_before = untouched.changed();
        for file in wired.changed().into_iter().filter(|file| !wired_before.contains(file)) {
            let original = match (untouched.text(&file)?, bare.text(&file)?) {
                (Some(text), bare) if bare != Some(text) => {
                    Some(Original { bare: bare.map(print_of), text: text.to_owned() })
                }
                // Another wiring of the same file may have left a record.
                (Some(_), _) => continue,
                (None, _) => None,
            };
            self.unsaved.push((self.record_of(&file), original));
        }
        Ok(())
    }

    /// Gives each file of a removal its original text, unless someone has changed the file since.
    pub(super) fn restore(&mut self, draft: &mut Draft) -> Result<(), Failure> {
        for file in draft.changed() {
            let record = self.record_of(&file);
            let Ok(bytes) = fs::read(&record) else { continue };
            let Ok(original) = serde_json::from_slice::<Original>(&bytes) else { continue };
            if original.bare == draft.text(&file)?.map(print_of) {
                draft.replace(&file, Some(original.text))?;
                self.unsaved.push((record, None));
            }
        }
        Ok(())
    }

    pub(super) fn save(self) -> Result<(), Failure> {
        for (path, original) in self.unsaved {
            let saved = match original {
                Some(original) => write(&self.dir, &path, &original),
                None if path.exists() => fs::remove_file(&path),
                None => Ok(()),
            };
            saved.map_err(|source| Error::Io { action: "write", path, source })?;
        }
        Ok(())
    }

    fn record_of(&self, file: &Path) -> PathBuf {
        self.dir.join(fingerprint(file.as_os_str().as_encoded_bytes()) + ".json")
    }
}

fn print_of(text: &str) -> String {
    fingerprint(text.as_bytes())
}

/// Settings may hold a key, and a temporary file is one that only its owner can read.
fn write(dir: &Path, path: &Path, original: &Original) -> std::io::Result<()> {
    fs::create_dir_all(dir)?;
    let file = tempfile::NamedTempFile::new_in(dir)?;
    serde_json::to_writer(file.as_file(), original)?;
    file.persist(path)?;
    Ok(())
}
