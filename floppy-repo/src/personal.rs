//! The settings that only a person can make, and that no repository can make for them.

use std::path::PathBuf;

use floppy_model::{PERSONAL_KEYS, Settings, clip, parse_switch};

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
    /// Takes the settings of one file, and gives what is wrong with it.
    fn read(&mut self, text: &str) -> Vec<String> {
        let mut problems = Vec::new();
        for setting in Settings::parse(text).iter() {
            problems.extend(self.set(&setting.key.to_lowercase(), bare(&setting.value)).err());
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
            _ if key.contains("write") => {
                return Err(
                    self.doubt_writes("the line must be `writes=` with `on`, `review` or `off`")
                );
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
            let problems = match read_text(&file) {
                Ok(text) => personal.read(text.unwrap_or_default().as_str()),
                Err(Error::Unreadable { reason, .. }) if file.is_file() => {
                    vec![personal.doubt_writes(&format!("it cannot be read ({reason})"))]
                }
                Err(error) => vec![error.to_string()],
            };
            personal.problems.extend(problems.iter().map(|it| format!("{}: {it}", file.display())));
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
        let mut owners = vec![self.project.clone()];
        if self.layout().is_plain() {
            // `--dir` can name the memory of a project from outside it.
            owners.push(Project::around(self.dir()));
            owners.dedup();
        }
        // Git does not copy the file into a linked work tree, so the main one's holds there too.
        let with_main = |project: Project| [Project::around(project.main_root()), project];
        let mut projects: Vec<Project> = owners.into_iter().flat_map(with_main).collect();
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
