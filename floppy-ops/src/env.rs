//! `env`.

use std::collections::BTreeMap;
use std::fmt;

use floppy_repo::{Side, Site, StatusFile};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// The settings in force, as the `FLOPPY_*` variables that a status script receives.
#[derive(Debug, Serialize)]
pub struct Variables(pub(crate) BTreeMap<String, String>);

/// The settings in force.
pub fn env(session: &Session) -> Result<Variables, Failure> {
    let site = session.site()?;
    session.notice_config_problems(site);
    Ok(variables(site))
}

pub(crate) fn variables(site: &Site) -> Variables {
    let (config, root) = (site.config(), site.project().root());
    let path = |path: &std::path::Path| path.display().to_string();
    let given = |key| config.get(key).unwrap_or_default().to_owned();
    let clone = |side| {
        site.store(side).ok().flatten().map(|store| path(store.clone_dir())).unwrap_or_default()
    };
    let personal =
        site.status_location(StatusFile::Personal).map(|location| match location.in_memory() {
            Some(path) => format!("{}/{path}", config.memory_dir()),
            None => location.to_string(),
        });
    let derived = [
        ("repo", path(root)),
        (
            "memory_dir",
            if site.layout().is_plain() {
                path(site.dir())
            } else {
                config.memory_dir().to_owned()
            },
        ),
        ("memory_real", path(site.dir())),
        ("memory_external", u8::from(site.is_external()).to_string()),
        ("memory_private_dir", config.private_dir().to_owned()),
        ("memory_language", config.language().to_owned()),
        ("memory_project_key", config.public_key().unwrap_or_default().to_owned()),
        ("workplace_project_key", config.private_key().unwrap_or_default().to_owned()),
        ("agents_memory_dir", path(&site.environment().expand(root, config.agents_memory_dir()))),
        ("memory_repo_dir", clone(Side::Public)),
        ("workplace_memory_dir", clone(Side::Private)),
        ("machine_key", site.place().machine().to_owned()),
        ("index_chars_max", config.index_chars_max().to_string()),
        ("note_stale_days", config.note_stale_days().to_string()),
        ("statuses_now", config.status_file().to_owned()),
        ("statuses_now_chars_max", config.status_chars_max().to_string()),
        ("statuses_personal", personal.unwrap_or_default()),
        ("watched_dirs", config.watched_dirs().join(",")),
        ("watched_files", config.watched_files().join(",")),
        ("commit_push", if config.syncs() { "auto" } else { "never" }.to_owned()),
    ];
    let verbatim =
        ["public_repo", "private_repo", "project_key", "workplace_key", "statuses_regress_marks"]
            .map(|key| (key, given(key)));
    Variables(
        derived
            .into_iter()
            .chain(verbatim)
            .map(|(key, value)| (format!("FLOPPY_{}", key.to_uppercase()), value))
            .collect(),
    )
}

impl fmt::Display for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, value)| writeln!(f, "{name}={value}"))
    }
}

impl Outcome for Variables {}
