//! A host's files, as they would be after the edits so far.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use floppy_model::{Location, Plan, RelPath, Text};
use floppy_ops::{Failure, FailureKind};
use floppy_repo::Site;
use floppy_settings::Syntax;
use serde_json::Value;

/// Edits that are not yet written. Each file is read once, when it is first needed.
#[derive(Clone)]
pub(crate) struct Draft<'a> {
    site: &'a Site,
    files: BTreeMap<PathBuf, File>,
}

#[derive(Clone)]
struct File {
    on_disk: Option<Text>,
    /// `None` if there is to be no file.
    drafted: Option<String>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(site: &'a Site) -> Self {
        Self { site, files: BTreeMap::new() }
    }

    /// The file's text, if there is such a file.
    pub(crate) fn text(&mut self, path: &Path) -> Result<Option<&str>, Failure> {
        Ok(self.file(path)?.drafted.as_deref())
    }

    /// Gives the file new text, or with `None` deletes it.
    pub(crate) fn replace(&mut self, path: &Path, text: Option<String>) -> Result<(), Failure> {
        self.file(path)?.drafted = text;
        Ok(())
    }

    /// The value under `keys` in a settings file, or null.
    pub(crate) fn setting(&mut self, path: &Path, keys: &[&str]) -> Result<Value, Failure> {
        setting_in(self.text(path)?, path, keys)
    }

    /// Edits a settings file. A missing one starts as `blank`, and one that is left as `blank` goes.
    pub(crate) fn edit_settings(
        &mut self,
        path: &Path,
        blank: &str,
        edit: impl FnOnce(Syntax, &str) -> Result<String, floppy_settings::Error>,
    ) -> Result<(), Failure> {
        let old = self.text(path)?.filter(|text| !text.trim().is_empty()).unwrap_or(blank);
        let new = edit(syntax_of(path), old).map_err(|error| unusable(path, error))?;
        if new == old {
            return Ok(());
        }
        let is_blank = new.split_whitespace().eq(blank.split_whitespace());
        self.replace(path, if is_blank { None } else { Some(new) })
    }

    /// Whether the file is on disk, and is to go.
    pub(crate) fn deletes(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|file| file.on_disk.is_some() && file.drafted.is_none())
    }

    /// The files whose text is not the one on disk.
    pub(crate) fn changed(&self) -> Vec<PathBuf> {
        let changed = self.files.iter().filter(|(_, file)| file.is_changed());
        changed.map(|(path, _)| path.clone()).collect()
    }

    pub(crate) fn plan(&self) -> Plan {
        let mut plan = Plan::new();
        for (path, file) in self.files.iter().filter(|(_, file)| file.is_changed()) {
            let location = location_of(self.site, path);
            match (&file.drafted, &file.on_disk) {
                (Some(new), old) => plan.write(location, old.as_ref(), new),
                (None, Some(old)) => plan.delete(location, old),
                (None, None) => {}
            }
        }
        plan
    }

    fn file(&mut self, path: &Path) -> Result<&mut File, Failure> {
        match self.files.entry(path.to_owned()) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(place) => {
                let on_disk = self.site.read(&location_of(self.site, path))?;
                let drafted = on_disk.as_ref().map(|text| text.as_str().to_owned());
                Ok(place.insert(File { on_disk, drafted }))
            }
        }
    }
}

impl File {
    fn is_changed(&self) -> bool {
        self.drafted.as_deref() != self.on_disk.as_ref().map(Text::as_str)
    }
}

/// The value under `keys` in a settings file on disk, or null if there is none or the file is damaged.
pub(crate) fn read_setting(path: &Path, keys: &[&str]) -> Value {
    let text = floppy_repo::read_text(path).ok().flatten();
    setting_in(text.as_ref().map(Text::as_str), path, keys).unwrap_or_default()
}

/// The text of a settings file that has nothing in it.
pub(super) fn blank_of(path: &Path) -> &'static str {
    match syntax_of(path) {
        Syntax::Json => "{}\n",
        Syntax::Toml => "",
    }
}

fn setting_in(text: Option<&str>, path: &Path, keys: &[&str]) -> Result<Value, Failure> {
    match text.filter(|text| !text.trim().is_empty()) {
        Some(text) => syntax_of(path).get(text, keys).map_err(|error| unusable(path, error)),
        None => Ok(Value::Null),
    }
}

fn syntax_of(path: &Path) -> Syntax {
    if path.extension().is_some_and(|ending| ending == "toml") {
        Syntax::Toml
    } else {
        Syntax::Json
    }
}

fn location_of(site: &Site, path: &Path) -> Location {
    match RelPath::below(site.project().root(), path) {
        Some(inside) => Location::Project(inside),
        None => Location::Outside(path.to_owned()),
    }
}

fn unusable(path: &Path, error: floppy_settings::Error) -> Failure {
    let message = format!("{}: {error}", path.display());
    Failure::new(FailureKind::Config, message, "correct that file; nothing was changed")
        .caused_by(error)
}
