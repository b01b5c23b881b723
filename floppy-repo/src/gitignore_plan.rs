//! Plans the lines that floppy adds to `.gitignore` and `.gitattributes`.

use std::path::{Path, PathBuf};

use floppy_model::{Location, Plan, RelPath, Text};

use crate::files::{read_text, real_path};
use crate::{Error, Holding, Project, Site, escape_glob};

impl Site {
    /// Adds to `plan` the rules that keep the private and common scopes out of git.
    pub fn plan_ignoring_unshared(&self, plan: &mut Plan) -> Result<(), Error> {
        let config = self.config();
        let is_in_home = config.memory_dir().starts_with(['~', '$']);
        if let Ok(link) = RelPath::new(config.memory_dir())
            && self.is_external()
            && !is_in_home
        {
            self.plan_ignoring(plan, &self.project, &link, "")?;
        }
        let holder = Project::around(&self.dir);
        for (scope, ending) in [(config.private_dir(), ""), ("common", "/")] {
            if let Some(path) = RelPath::below(holder.root(), &self.dir.join(scope)) {
                self.plan_ignoring(plan, &holder, &path, ending)?;
            }
        }
        Ok(())
    }

    /// Repeats this branch's rules for the private and common scopes for the whole clone.
    ///
    /// Those scopes stay on disk when a branch from before the memory is checked out, whose `.gitignore` lacks them.
    pub fn exclude_unshared(&self) -> Result<(), Error> {
        let root = self.project.root();
        for (scope, ending) in [(self.config().private_dir(), ""), ("common", "/")] {
            let dir = self.dir.join(scope);
            let Some(path) = RelPath::below(root, &dir).filter(|_| dir.exists()) else { continue };
            let rule = ignore_rule(&path, ending);
            let rules = read_text(&root.join(".gitignore"))?.unwrap_or_default();
            if rules.as_str().lines().any(|line| line.trim() == rule) {
                self.exclude(&rule)?;
            }
        }
        Ok(())
    }

    /// Adds to `plan` the rules that keep these symlinks out of git.
    pub fn plan_ignoring_links(&self, plan: &mut Plan, links: &[PathBuf]) -> Result<(), Error> {
        for link in links {
            let Some(dir) = link.parent() else { continue };
            let holder = Project::around(dir);
            let real = real_path(dir).join(link.file_name().unwrap_or_default());
            if let Some(path) = RelPath::below(holder.root(), &real) {
                self.plan_ignoring(plan, &holder, &path, "")?;
            }
        }
        Ok(())
    }

    /// Adds to `plan` the attributes that send the project's memory files to the merge driver.
    pub fn plan_merge_attributes(&self, plan: &mut Plan) -> Result<(), Error> {
        for holder in self.holders().iter().filter(|holder| holder.holding() == Holding::Code) {
            let file = holder.git().root().join(".gitattributes");
            for line in self.merge_attributes(holder) {
                self.plan_line(plan, &file, &line)?;
            }
        }
        Ok(())
    }

    /// Adds `/path` and `ending` to the `.gitignore` of `holder`, unless git already ignores the path.
    fn plan_ignoring(
        &self,
        plan: &mut Plan,
        holder: &Project,
        path: &RelPath,
        ending: &str,
    ) -> Result<(), Error> {
        let Ok(git) = holder.git() else { return Ok(()) };
        if git.matches_ignore_rule(&format!("{path}{ending}"))? {
            return Ok(());
        }
        self.plan_line(plan, &holder.root().join(".gitignore"), &ignore_rule(path, ending))
    }

    /// Appends a line to a file, as the plan has it so far, unless the line is there.
    fn plan_line(&self, plan: &mut Plan, file: &Path, line: &str) -> Result<(), Error> {
        let location = match RelPath::below(self.project.root(), file) {
            Some(path) => Location::Project(path),
            None => Location::Outside(file.to_owned()),
        };
        let planned = plan.get(&location).and_then(|change| change.after());
        let current = match planned.and_then(|bytes| Text::decode(bytes.to_vec()).ok()) {
            Some(text) => Some(text),
            None => self.read(&location)?,
        };
        let text = current.clone().unwrap_or_default();
        if !text.as_str().lines().any(|known| known.trim() == line) {
            plan.write(location, current.as_ref(), &text.appended(line, 1));
        }
        Ok(())
    }
}

fn ignore_rule(path: &RelPath, ending: &str) -> String {
    format!("/{}{ending}", escape_glob(path.as_str()))
}
