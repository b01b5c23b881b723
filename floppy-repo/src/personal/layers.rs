//! Lays a person's settings over a project's config.

use std::collections::BTreeMap;
use std::path::PathBuf;

use floppy_model::Config;

use super::PersonalFile;

/// These are about a person or their machine, so the user's own config wins over a project's.
const OWN_KEYS: [&str; 3] = ["machine_key", "workplace_key", "statuses_personal"];

/// So are these, which name a private store. They yield where the project's own is in use.
pub(crate) const STORE_KEYS: [&str; 2] = ["private_repo", "workplace_memory_dir"];

/// The settings in force.
#[derive(Clone, Debug)]
pub(crate) struct Layered {
    pub(crate) config: Config,
    /// The file of each value that a person has set.
    pub(crate) sources: BTreeMap<&'static str, PathBuf>,
}

impl Layered {
    /// `project` under `files`. The user's own config is not asked for the keys in `kept`.
    pub(crate) fn new(project: Config, files: &[PersonalFile], kept: &[&str]) -> Self {
        let mut layered = Self { config: project, sources: BTreeMap::new() };
        for file in files {
            let values = file.config_values().values;
            // Telling whether it is cloned takes a process, which a hook can do without.
            if values.is_empty() || file.is_cloned() {
                continue;
            }
            for (key, value) in values {
                let value = match file.is_for_all_projects() {
                    true if kept.contains(&key) => None,
                    true if layered.config.has_line(key) => layered.against_project(key, value),
                    _ => Some(value),
                };
                if let Some(value) = value {
                    layered.config = layered.config.with(key, &value);
                    layered.sources.insert(key, file.path.clone());
                }
            }
        }
        layered
    }

    /// What a value for all projects comes to where the project has its own. Either can switch a thing off.
    fn against_project(&self, key: &str, value: String) -> Option<String> {
        match (key, self.config.get(key)) {
            ("hooks_off", Some(projects)) => Some(format!("{projects},{value}")),
            ("hooks_off", None) => Some(value),
            ("commit_push", _) if value == "never" => Some(value),
            _ if OWN_KEYS.contains(&key) || STORE_KEYS.contains(&key) => Some(value),
            _ => None,
        }
    }

    /// Only the settings that mean something in a plain folder.
    pub(crate) fn for_plain_folder(files: &[PersonalFile]) -> Self {
        let mut all = Self::new(Config::default(), files, &[]);
        all.sources.retain(|key, _| *key == "hooks_off");
        let config = match all.config.get("hooks_off") {
            Some(hooks) => Config::default().with("hooks_off", hooks),
            None => Config::default(),
        };
        Self { config, ..all }
    }
}
