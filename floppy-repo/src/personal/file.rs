//! The files that hold a person's settings.

use std::path::{Path, PathBuf};

use floppy_model::{Config, Settings, Text};

use super::LOCAL_FILE;
use crate::{Environment, Error, Project, read_text};

/// These say where one project's notes are. In the user's own config they would mix all projects' notes.
const PROJECT_KEYS: [&str; 7] = [
    "memory_dir",
    "memory_private_dir",
    "public_repo",
    "project_key",
    "memory_project_key",
    "workplace_project_key",
    "memory_repo_dir",
];

/// The user's own config, or a project's `.floppy/config.local`.
#[derive(Debug)]
pub(crate) struct PersonalFile {
    pub(crate) path: PathBuf,
    /// The work tree that it is in, unless it is for all projects.
    project: Option<Project>,
    pub(super) text: Result<Text, Error>,
}

/// What a personal file says about the keys of `.floppy/config`.
#[derive(Debug, Default)]
pub(super) struct ConfigValues {
    pub(super) values: Vec<(&'static str, String)>,
    pub(super) problems: Vec<String>,
}

impl ConfigValues {
    fn stop_sync(&mut self, reason: &str) {
        self.problems.push(format!("{reason}, so nothing is synced"));
        self.values.push(("commit_push", "never".to_owned()));
    }
}

impl PersonalFile {
    /// The files for `projects`, each before those that win over it.
    pub(crate) fn all(environment: &Environment, projects: &[&Project]) -> Vec<Self> {
        let mut owners: Vec<Project> = Vec::new();
        for project in projects {
            // Git does not copy the file into a linked work tree, so the main one's holds there too.
            owners.extend([Project::around(project.main_root()), (*project).clone()]);
        }
        let mut files = Vec::from_iter(Self::read(&environment.user_config(), None));
        for owner in owners {
            let path = owner.root().join(LOCAL_FILE);
            if files.iter().all(|file| file.path != path) {
                files.extend(Self::read(&path, Some(owner)));
            }
        }
        files
    }

    fn read(path: &Path, project: Option<Project>) -> Option<Self> {
        let text = read_text(path).transpose()?;
        Some(Self { path: path.to_owned(), project, text })
    }

    pub(super) fn is_for_all_projects(&self) -> bool {
        self.project.is_none()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        let Ok(text) = &self.text else { return false };
        Settings::parse(text.as_str()).iter().any(|setting| setting.key.eq_ignore_ascii_case(key))
    }

    /// A clone can bring the file under another case, or through a link or a submodule in its folder's place.
    pub(super) fn is_cloned(&self) -> bool {
        let Some(project) = &self.project else { return false };
        let pathspec = format!(":(icase,literal){LOCAL_FILE}");
        let folder = project.root().join(".floppy");
        folder.is_symlink()
            || folder.join(".git").exists()
            || project.git().is_ok_and(|git| !git.tracked(&pathspec).is_empty())
    }

    pub(super) fn config_values(&self) -> ConfigValues {
        let mut found = ConfigValues::default();
        let Ok(text) = &self.text else {
            if self.path.is_file() {
                found.stop_sync("it may forbid pushing");
            }
            return found;
        };
        let mut understood = String::new();
        for line in text.as_str().lines() {
            understood += &match line.split_once('=') {
                Some((key, value)) => format!("{}={}\n", key.to_lowercase(), bare(value)),
                None => format!("{line}\n"),
            };
        }
        let settings = Settings::parse(&understood);
        // `public_repo` is in doubt without a key, which another file may have.
        if settings.get("project_key").is_none() {
            understood += "project_key=any\n";
        }
        let config = Config::parse(&understood);
        let problems = config.problems();
        for setting in settings.iter() {
            let Some(key) = Config::KEYS.iter().find(|key| **key == setting.key) else { continue };
            let doubt = config.doubts().iter().find(|it| it.span.contains(&setting.span.start));
            let problem = problems.iter().find(|it| it.span.as_ref() == Some(&setting.span));
            if self.is_for_all_projects() && PROJECT_KEYS.contains(key) {
                found.problems.push(format!("`{key}` is about one project, and is not read here"));
            } else if let Some(doubt) = doubt {
                found.problems.push(format!("{}; {}", doubt.message, doubt.help));
            } else if let Some(problem) = problem {
                found.problems.push(problem.message.clone());
            } else {
                found.values.push((key, setting.value.clone()));
            }
        }
        if config.doubts().iter().any(|doubt| doubt.stops_sync) {
            found.stop_sync("a line that may govern pushing is in doubt");
        }
        found
    }
}

/// A value without its quotes, and without a comment after it.
pub(super) fn bare(value: &str) -> &str {
    let mut comments = value.match_indices('#').map(|(at, _)| at);
    let comment =
        comments.find(|at| value[..*at].is_empty() || value[..*at].ends_with([' ', '\t']));
    value[..comment.unwrap_or(value.len())].trim().trim_matches(['"', '\''])
}
