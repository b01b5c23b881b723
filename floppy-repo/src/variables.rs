//! The settings in force, as environment variables.

use std::collections::BTreeMap;
use std::path::Path;

use crate::{Side, Site, StatusFile};

/// The keys whose values are passed on as they are written.
const VERBATIM: [&str; 7] = [
    "public_repo",
    "private_repo",
    "project_key",
    "workplace_key",
    "statuses_regress_marks",
    "hooks_off",
    "default_branch",
];

impl Site {
    /// The `FLOPPY_*` variables that a status script receives.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let config = self.config();
        let root = self.project.root();
        let shown = |path: &Path| path.display().to_string();
        let clone_of = |side| match self.store_in_use(side) {
            Ok(Some(store)) => shown(store.clone_dir()),
            _ => String::new(),
        };
        let memory_dir =
            if self.layout.is_plain() { shown(&self.dir) } else { config.memory_dir().to_owned() };
        let personal = match self.status_location(StatusFile::Personal) {
            Some(location) => self.project_name(&location),
            None => String::new(),
        };
        let derived = [
            ("repo", shown(root)),
            ("memory_dir", memory_dir),
            ("memory_real", shown(&self.dir)),
            ("memory_external", u8::from(self.is_external()).to_string()),
            ("memory_private_dir", config.private_dir().to_owned()),
            ("memory_language", config.language().to_owned()),
            ("memory_project_key", config.public_key().unwrap_or_default().to_owned()),
            ("workplace_project_key", config.private_key().unwrap_or_default().to_owned()),
            (
                "agents_memory_dir",
                shown(&self.environment.expand(root, config.agents_memory_dir())),
            ),
            ("memory_repo_dir", clone_of(Side::Public)),
            ("workplace_memory_dir", clone_of(Side::Private)),
            ("machine_key", self.place().machine().to_owned()),
            ("index_chars_max", config.index_chars_max().to_string()),
            ("note_stale_days", config.note_stale_days().to_string()),
            ("statuses_now", config.status_file().to_owned()),
            ("statuses_now_chars_max", config.status_chars_max().to_string()),
            ("statuses_personal", personal),
            ("watched_dirs", config.watched_dirs().join(",")),
            ("watched_files", config.watched_files().join(",")),
            ("commit_push", if config.syncs() { "auto" } else { "never" }.to_owned()),
            ("branch_notes", config.get("branch_notes").unwrap_or("filed").to_owned()),
        ];
        let verbatim = VERBATIM.map(|key| (key, config.get(key).unwrap_or_default().to_owned()));
        let all = derived.into_iter().chain(verbatim);
        all.map(|(key, value)| (format!("FLOPPY_{}", key.to_uppercase()), value)).collect()
    }
}
