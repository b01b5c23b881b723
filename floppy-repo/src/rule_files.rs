//! Finds the files of instructions that a project gives its agents.

use floppy_model::{Location, RelPath};

use crate::files::files_below;
use crate::trust::is_in;
use crate::{Error, Origin, Site, real_path};

/// What opens the block that `setup` writes into a file of instructions.
pub const SETUP_OPEN: &str = "<!-- floppy:setup -->";
/// What closes it.
pub const SETUP_CLOSE: &str = "<!-- /floppy:setup -->";
/// What marks a file that `setup` wrote whole. One without it is the user's, and is left alone.
pub const OWN_FILE_MARK: &str = "Written by `floppy setup`. Delete this line to keep your changes.";

/// Hosts read these in any folder.
const IN_ANY_FOLDER: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const FILES: [&str; 5] = [
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
];
/// Each markdown file below one of these is a rule, a skill or a part of a skill.
const FOLDERS: [&str; 13] = [
    ".claude/rules",
    ".cursor/rules",
    ".windsurf/rules",
    ".github/instructions",
    ".clinerules",
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".cursor/skills",
    ".gemini/skills",
    ".github/skills",
    ".opencode/skills",
    ".windsurf/skills",
];

impl Site {
    /// The project's rule files and skills, each once, by their paths in the project.
    ///
    /// They are only those that every clone has and that are no part of the memory. So a file that
    /// git ignores is left out, and so is a symlink that leads out of the project or into the memory.
    pub fn rule_files(&self) -> Result<Vec<RelPath>, Error> {
        let root = self.project().root();
        // A folder that was named from elsewhere may be another project's memory.
        if self.origin() == Origin::Folder && !self.dir().starts_with(root) {
            return Ok(Vec::new());
        }
        let mut names = Vec::from_iter(IN_ANY_FOLDER.into_iter().chain(FILES).map(str::to_owned));
        for folder in FOLDERS {
            let dir = real_path(&root.join(folder));
            if !is_in(&dir, root) {
                continue;
            }
            let below = files_below(&dir).into_iter().map(|path| format!("{folder}/{path}"));
            names.extend(below.filter(|name| name.ends_with(".md") || name.ends_with(".mdc")));
        }
        let git = self.project().git().ok();
        let is_rule =
            |name: &String| IN_ANY_FOLDER.iter().any(|it| name.ends_with(&format!("/{it}")));
        names.extend(git.iter().flat_map(|git| git.tracked("*/[ACG]*.md")).filter(is_rule));

        let mut paths = Vec::new();
        for name in names {
            let real = real_path(&root.join(name));
            if real.is_file()
                && is_in(&real, root)
                && let Location::Project(path) = self.locate(&real)
                && !paths.contains(&path)
            {
                paths.push(path);
            }
        }
        if let Some(git) = git {
            let ignored = git.ignore_rules(&paths)?;
            paths.retain(|path| ignored.iter().all(|(other, _)| other != path));
        }
        Ok(paths)
    }
}
