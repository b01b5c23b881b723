//! The settings that only a person can make, and that no repository can make for them.

use std::path::PathBuf;

use floppy_model::{Settings, parse_switch};

use crate::{Error, Site, read_text};

pub(crate) const LOCAL_FILE: &str = ".floppy/config.local";
const HOLD_KEY: &str = "hold_commands";

/// What `.floppy/config.local` says, or else the user's own config.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Personal {
    /// Whether a command that a note has a trigger for is held once, so that the note is read first.
    pub holds_commands: bool,
    /// What is wrong with either file, each with its path.
    pub problems: Vec<String>,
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
                let key = setting.key.to_lowercase();
                let problem = match (key.as_str(), parse_switch(bare(&setting.value))) {
                    (HOLD_KEY, Some(is_on)) => {
                        personal.holds_commands = is_on;
                        continue;
                    }
                    (HOLD_KEY, None) => format!("`{HOLD_KEY}` must be `on` or `off`"),
                    (key, _) => format!("`{key}` is no personal setting; there is `{HOLD_KEY}`"),
                };
                personal.problems.push(format!("{}: {problem}", file.display()));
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
        let local = self.project.root().join(LOCAL_FILE);
        if !local.exists() {
            return files;
        }
        // A clone can bring the file under another case, or through a link in its folder's place.
        let is_cloned = self.project.root().join(".floppy").is_symlink()
            || self
                .project
                .git()
                .is_ok_and(|git| !git.tracked(&format!(":(icase,literal){LOCAL_FILE}")).is_empty());
        if is_cloned {
            problems.push(format!("{LOCAL_FILE} comes with the repository, so it is not read"));
        } else {
            files.push(local);
        }
        files
    }
}

/// A one-word value without its quotes, and without a comment after it.
fn bare(value: &str) -> &str {
    let word = value.split('#').next().unwrap_or_default();
    word.trim().trim_matches(['"', '\''])
}
