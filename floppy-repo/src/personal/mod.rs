//! A person's settings, among them those that no repository can make for them.

mod file;
mod layers;

use std::path::PathBuf;

pub(crate) use file::PersonalFile;
use file::bare;
use floppy_model::{Config, PERSONAL_KEYS, Settings, clip, parse_switch};
pub(crate) use layers::{Layered, STORE_KEYS};

use crate::{Error, Project, Site};

pub(crate) const LOCAL_FILE: &str = ".floppy/config.local";

/// What becomes of a write to the memory. It is the person's consent, and no security boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Writes {
    /// It is made.
    #[default]
    On,
    /// An agent's waits for the person's approval.
    Review,
    /// It is refused.
    Off,
}

/// What `.floppy/config.local` says, or else the user's own config.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Personal {
    /// Whether a command that a note has a trigger for is held once, so that the note is read first.
    pub holds_commands: bool,
    /// What becomes of a write.
    pub writes: Writes,
    /// What is wrong with either file, each with its path.
    pub problems: Vec<String>,
}

impl Personal {
    /// Takes the settings of one file, and gives what is wrong with it.
    fn read(&mut self, text: &str) -> Vec<String> {
        let mut problems = Vec::new();
        for setting in Settings::parse(text).iter() {
            let word = setting.value.split('#').next().unwrap_or_default();
            problems.extend(self.set(&setting.key.to_lowercase(), bare(word)).err());
        }
        for line in text.lines().map(bare).filter(|line| !line.is_empty() && !line.contains('=')) {
            let problem = format!("`{}` is not a `key=value` line", clip(line, 60));
            let is_on_writes = line.to_lowercase().contains("write");
            problems.push(if is_on_writes { self.doubt_writes(&problem) } else { problem });
        }
        problems
    }

    /// Whatever was meant, `review` loses nothing and writes nothing unasked.
    fn doubt_writes(&mut self, problem: &str) -> String {
        self.writes = Writes::Review;
        format!("{problem}, so `writes` counts as `review`")
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match (key, parse_switch(value)) {
            ("hold_commands", Some(is_on)) => self.holds_commands = is_on,
            ("hold_commands", None) => return Err(format!("`{key}` must be `on` or `off`")),
            ("writes", Some(true)) => self.writes = Writes::On,
            ("writes", Some(false)) => self.writes = Writes::Off,
            ("writes", None) if value.eq_ignore_ascii_case("review") => {
                self.writes = Writes::Review
            }
            _ if Config::KEYS.contains(&key) => {}
            _ if key.contains("write") => {
                return Err(
                    self.doubt_writes("the line must be `writes=` with `on`, `review` or `off`")
                );
            }
            _ => {
                let keys = PERSONAL_KEYS.join("` and `");
                return Err(format!(
                    "`{key}` is no personal setting; there are `{keys}`, and the keys of {}",
                    Config::PATH
                ));
            }
        }
        Ok(())
    }
}

impl Site {
    /// The person's own settings for this project.
    pub fn personal(&self) -> Personal {
        let mut personal = Personal::default();
        for file in self.personal_files() {
            if file.is_cloned() {
                let problem = format!("{LOCAL_FILE} comes with the repository, so it is not read");
                personal.problems.push(problem);
                continue;
            }
            let mut problems = match &file.text {
                Ok(text) => personal.read(text.as_str()),
                Err(Error::Unreadable { reason, .. }) if file.path.is_file() => {
                    vec![personal.doubt_writes(&format!("it cannot be read ({reason})"))]
                }
                Err(error) => vec![error.to_string()],
            };
            problems.extend(file.config_values().problems);
            let place = file.path.display();
            personal.problems.extend(problems.iter().map(|it| format!("{place}: {it}")));
        }
        personal
    }

    /// The file that the value of a setting comes from, unless it is the default.
    pub fn source_of(&self, key: &str) -> Option<PathBuf> {
        if PERSONAL_KEYS.contains(&key) {
            let mut files = self.personal_files().into_iter().rev();
            return files.find(|file| file.has(key) && !file.is_cloned()).map(|file| file.path);
        }
        let project = self.config().has_line(key).then(|| self.project.root().join(Config::PATH));
        self.personal_sources.get(key).cloned().or(project)
    }

    /// Whether the value of a key of the config comes from the user's own config.
    pub(crate) fn is_set_for_all_projects(&self, key: &str) -> bool {
        self.personal_sources.get(key) == Some(&self.environment.user_config())
    }

    /// Hides the person's settings for this project from git, if there are any.
    pub fn exclude_personal(&self) -> Result<(), Error> {
        let has_file = self.project.root().join(LOCAL_FILE).exists();
        if has_file { self.exclude_any_personal() } else { Ok(()) }
    }

    /// As [`Site::exclude_personal`], also for a file that is yet to be written.
    pub fn exclude_any_personal(&self) -> Result<(), Error> {
        self.exclude(LOCAL_FILE)
    }

    fn personal_files(&self) -> Vec<PersonalFile> {
        if self.layout().is_plain() {
            // `--dir` can name the memory of a project from outside it.
            PersonalFile::all(&self.environment, &[&self.project, &Project::around(self.dir())])
        } else {
            PersonalFile::all(&self.environment, &[&self.project])
        }
    }
}
