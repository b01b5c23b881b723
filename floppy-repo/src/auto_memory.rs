//! Where Claude Code keeps a repository's auto-memory.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{real_path, text_at};
use crate::host_folder::{NAME_MAX, folder_name};
use crate::rival::rival;
use crate::trust::Trust;
use crate::{Environment, Project};

/// The folder where the host keeps its sessions for the work tree at `root`.
pub(crate) fn project_dir(environment: &Environment, root: &Path) -> PathBuf {
    let name = folder_name(root);
    let projects = environment.claude_dir.join("projects");
    if name.len() <= NAME_MAX {
        return projects.join(name);
    }
    let entries = fs::read_dir(&projects).into_iter().flatten().flatten();
    let mut cut =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&name[..NAME_MAX]));
    match (cut.next(), cut.next()) {
        (Some(only), None) => only.path(),
        _ => projects.join(name),
    }
}

/// The folder that the host's settings name in place of the usual one.
pub(crate) fn chosen_dir(
    environment: &Environment,
    project: &Project,
    trust: &Trust,
) -> Option<PathBuf> {
    let setting = |file: PathBuf| {
        let settings: serde_json::Value =
            serde_json::from_str(text_at(&file)?.ok()?.as_str()).ok()?;
        let dir = settings["autoMemoryDirectory"].as_str()?;
        (dir.starts_with("~/") || Path::new(dir).is_absolute())
            .then(|| real_path(&environment.expand(project.root(), dir)))
    };
    let in_project = ["settings.local.json", "settings.json"].into_iter();
    in_project
        .filter_map(|name| setting(project.root().join(".claude").join(name)))
        .find(|dir| project.root() == environment.home || trust.allows_detour(dir))
        .or_else(|| setting(environment.claude_dir.join("settings.json")))
}

/// The auto-memory folder of `project`, if it exists.
pub(crate) fn find(environment: &Environment, project: &Project, trust: &Trust) -> Option<PathBuf> {
    let chosen = chosen_dir(environment, project, trust);
    let usual = [project.main_root(), project.root()].into_iter().filter_map(|root| {
        let dir = project_dir(environment, root).join("memory");
        // Behind another project's link is that project's own memory.
        (!dir.is_symlink() || rival(&dir, root).is_none()).then_some(dir)
    });
    chosen.into_iter().chain(usual).find(|dir| dir.is_dir())
}
