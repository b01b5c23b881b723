//! The settings that only a person can make, and that no repository can make for them.

use std::path::PathBuf;

use floppy_model::{PERSONAL_KEYS, Settings, parse_switch};

use crate::{Error, Project, Site, read_text};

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
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match (key, parse_switch(value)) {
            ("hold_commands", Some(is_on)) => self.holds_commands = is_on,
            ("hold_commands", None) => return Err(format!("`{key}` must be `on` or `off`")),
            ("writes", Some(true)) => self.writes = Writes::On,
            ("writes", Some(false)) => self.writes = Writes::Off,
            ("writes", None) => {
                // Whatever was meant, this loses nothing and writes nothing unasked.
                self.writes = Writes::Review;
                if !value.eq_ignore_ascii_case("review") {
                    return Err(format!(
                        "`{key}` must be `on`, `review` or `off`, and counts as `review`"
                    ));
                }
            }
            _ => {
                let keys = PERSONAL_KEYS.join("` and `");
                return Err(format!("`{key}` is no personal setting; there are `{keys}`"));
            }
        }
        Ok(())
    }
}

impl Site {
    /// The person's own settings for this project.
    pub fn personal(&self) -> Personal {
        let mut personal = Personal::default();
        // The project's file comes last, and so wins.
        for file in self.personal_files(&mut personal.problems) {
            let text = read_text(&file).unwrap_or_else(|error| {
                personal.problems.push(error.to_string());
                None
            });
            for setting in Settings::parse(text.unwrap_or_default().as_str()).iter() {
                if let Err(problem) =
                    personal.set(&setting.key.to_lowercase(), bare(&setting.value))
                {
                    personal.problems.push(format!("{}: {problem}", file.display()));
                }
            }
        }
        personal
    }

    /// Hides the person's settings for this project from git, if there are any.
    pub fn exclude_personal(&self) -> Result<(), Error> {
        let has_file = self.project.root().join(LOCAL_FILE).exists();
        if has_file { self.exclude(LOCAL_FILE) } else { Ok(()) }
    }

    fn personal_files(&self, problems: &mut Vec<String>) -> Vec<PathBuf> {
        let mut files = vec![self.environment.config_home.join("floppy/config")];
        // Git does not copy the file into a linked work tree, so the main one's holds there too.
        let mut projects = vec![Project::around(self.project.main_root()), self.project.clone()];
        projects.dedup();
        for project in projects {
            let local = project.root().join(LOCAL_FILE);
            if !local.exists() {
                continue;
            }
            if is_cloned(&project) {
                problems.push(format!("{LOCAL_FILE} comes with the repository, so it is not read"));
            } else {
                files.push(local);
            }
        }
        files
    }
}

/// A clone can bring the file under another case, or through a link in its folder's place.
fn is_cloned(project: &Project) -> bool {
    let pathspec = format!(":(icase,literal){LOCAL_FILE}");
    project.root().join(".floppy").is_symlink()
        || project.git().is_ok_and(|git| !git.tracked(&pathspec).is_empty())
}

/// A one-word value without its quotes, and without a comment after it.
fn bare(value: &str) -> &str {
    let word = value.split('#').next().unwrap_or_default();
    word.trim().trim_matches(['"', '\''])
}
