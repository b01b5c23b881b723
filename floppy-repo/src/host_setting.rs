//! The setting that tells Claude Code where its auto-memory is.
//!
//! The host treats a write through a symlink as one to a sensitive file, and asks for approval. It
//! does not ask if its settings name the real folder.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{Location, RelPath, Text};
use floppy_settings::Syntax;
use serde_json::Value;

use crate::error::At;
use crate::files::{real_path, replace};
use crate::{Error, Site};

const FILE: &str = ".claude/settings.local.json";
const KEY: &str = "autoMemoryDirectory";

/// `autoMemoryDirectory` in the personal settings of the main work tree, which all work trees get.
#[derive(Clone, Debug)]
pub struct HostSetting {
    file: PathBuf,
    text: Option<Text>,
    named: Option<PathBuf>,
    memory: PathBuf,
}

impl Site {
    /// Reads that setting.
    pub fn host_setting(&self) -> Result<HostSetting, Error> {
        let main_root = self.project.main_root();
        let file = main_root.join(FILE);
        let location = if main_root == self.project.root() {
            Location::Project(RelPath::fixed(FILE))
        } else {
            Location::Outside(file.clone())
        };
        let text = self.read(&location)?;
        let mut setting = HostSetting { file, text, named: None, memory: self.shared_dir() };
        let value = Syntax::Json.get(setting.json(), &[KEY]).map_err(|it| setting.unusable(it))?;
        setting.named = value.as_str().map(|dir| self.environment.expand(main_root, dir));
        Ok(setting)
    }

    /// Makes the setting name the memory, in a file that git ignores.
    pub fn name_memory_in(&self, setting: &HostSetting) -> Result<(), Error> {
        let dir = Value::from(setting.memory.to_string_lossy());
        let new = Syntax::Json.set(setting.json(), &[KEY], &dir);
        let new = new.map_err(|error| setting.unusable(error))?;
        self.exclude(&format!("/{FILE}"))?;
        let file = real_path(&setting.file);
        fs::create_dir_all(file.parent().unwrap_or(&file)).at("create the folder of", &file)?;
        replace(&file, &setting.text.clone().unwrap_or_default().encode(&new))
    }
}

impl HostSetting {
    /// The settings file.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The folder that it names, if it is set.
    pub fn named(&self) -> Option<&Path> {
        self.named.as_deref()
    }

    /// Whether it is set, and leads to the memory.
    pub fn leads_to_memory(&self) -> bool {
        self.named().is_some_and(|dir| real_path(dir) == real_path(&self.memory))
    }

    fn json(&self) -> &str {
        let text = self.text.as_ref().map(Text::as_str);
        text.filter(|text| !text.trim().is_empty()).unwrap_or("{}\n")
    }

    fn unusable(&self, error: floppy_settings::Error) -> Error {
        Error::HostSettings { file: self.file.clone(), reason: error.to_string() }
    }
}
