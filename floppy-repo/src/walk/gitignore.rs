//! The `.gitignore` files that apply to a plain folder.

use std::path::Path;
use std::sync::Arc;

use floppy_model::ROUTER_FILE;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::Project;
use crate::files::text_at;

/// A name that no rule would single out, so a rule that matches it matches every note.
const ANY_NOTE: &str = "any-note-at-all.md";

/// floppy itself has git ignore these folders of a memory, and they do hold notes.
const OWN_SCOPES: &str = "!/private/\n!/common/";

/// The rules in force in one folder, from the outermost file to the innermost.
#[derive(Clone, Default)]
pub(super) struct IgnoreRules(Vec<Arc<Gitignore>>);

impl IgnoreRules {
    /// The rules for the folder that was asked for: its own, and those above it in its repository.
    ///
    /// Rules that hide that whole folder only keep it out of git, and are dropped.
    pub(super) fn at_top(dir: &Path) -> Self {
        let project = Project::around(dir);
        let mut folders: Vec<&Path> =
            dir.ancestors().take_while(|folder| folder.starts_with(project.root())).collect();
        folders.reverse();

        let mut rules = Self::default();
        for folder in &folders {
            if rules.hides(folder, true) {
                // Git reads no rule below a folder that it ignores, so only the folder's own apply.
                rules = Self::default().entering(dir);
                break;
            }
            rules = rules.entering(folder);
        }
        let note = dir.join(ANY_NOTE);
        if rules.hides(&note, false) {
            rules.0.retain(|file| !file.matched(&note, false).is_ignore());
        }
        if dir.join(ROUTER_FILE).exists() {
            rules.add(dir, OWN_SCOPES);
        }
        rules
    }

    /// These rules and those of the `.gitignore` in `dir`, if it has one.
    pub(super) fn entering(&self, dir: &Path) -> Self {
        let mut rules = self.clone();
        let file = dir.join(".gitignore");
        // Git does not follow a `.gitignore` that is a symlink.
        if file.is_symlink() {
            return rules;
        }
        if let Some(Ok(text)) = text_at(&file) {
            rules.add(dir, text.as_str());
        }
        rules
    }

    fn add(&mut self, dir: &Path, text: &str) {
        let mut builder = GitignoreBuilder::new(dir);
        for line in text.lines() {
            // Git passes over a pattern that it cannot read, too.
            builder.add_line(None, line).ok();
        }
        self.0.extend(builder.build().map(Arc::new));
    }

    /// Whether they hide `path` itself. The folders above it are not looked at.
    pub(super) fn hides(&self, path: &Path, is_dir: bool) -> bool {
        for file in self.0.iter().rev() {
            let verdict = file.matched(path, is_dir);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}
