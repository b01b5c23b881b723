//! `env`.

use std::fmt;

use floppy_model::{Config, PERSONAL_KEYS};
use floppy_repo::{Site, Writes};
use serde::{Serialize, Serializer};

use crate::{Failure, Outcome, Session};

/// The settings in force as `FLOPPY_*` variables, each followed by the one that names its source.
#[derive(Debug)]
pub struct Variables(Vec<(String, String)>);

/// The settings in force, and where each came from.
pub fn env(session: &Session) -> Result<Variables, Failure> {
    let site = session.site()?;
    session.notice_config_problems(site);
    let personal = site.personal();
    for problem in personal.problems {
        session.notice(problem);
    }
    let writes = match personal.writes {
        Writes::Review => "review",
        Writes::Off => "off",
        _ => "on",
    };
    let holds = if personal.holds_commands { "on" } else { "off" };
    let mut values = site.variables();
    values.insert("FLOPPY_WRITES".to_owned(), writes.to_owned());
    values.insert("FLOPPY_HOLD_COMMANDS".to_owned(), holds.to_owned());

    let mut variables = Vec::new();
    for (name, value) in values {
        let key = name.trim_start_matches("FLOPPY_").to_lowercase();
        variables.push((name, value));
        if Config::KEYS.contains(&key.as_str()) || PERSONAL_KEYS.contains(&key.as_str()) {
            variables.push((format!("FLOPPY_FROM_{}", key.to_uppercase()), source(site, &key)));
        }
    }
    Ok(Variables(variables))
}

/// The file that a setting's value comes from, or `default`.
fn source(site: &Site, key: &str) -> String {
    let follows_project_key = key.ends_with("_project_key") && !site.config().has_line(key);
    let Some(file) = site.source_of(if follows_project_key { "project_key" } else { key }) else {
        return "default".to_owned();
    };
    file.strip_prefix(site.project().root()).unwrap_or(&file).display().to_string()
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl fmt::Display for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.0 {
            writeln!(f, "{name}={value}")?;
        }
        Ok(())
    }
}

impl Outcome for Variables {}
