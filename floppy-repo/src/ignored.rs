//! The files of a memory that git would pass over, so that they would never be committed.

use floppy_model::{Location, RelPath, Role};

use crate::git::{checked, list_input, text_of};
use crate::{Error, Git, Holder, Site, StatusFile, Watch, literal};

/// A file that is meant to be committed, and that git ignores.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ignored {
    /// The file.
    pub location: Location,
    /// The rule that hides it, as `FILE:LINE:PATTERN`.
    pub rule: String,
}

impl Site {
    /// The notes, indexes, records and status file that exist, and that git ignores.
    pub fn ignored_files(&self, holders: &[Holder]) -> Result<Vec<Ignored>, Error> {
        let mut found = Vec::new();
        for holder in holders {
            let mut pathspecs: Vec<String> = holder.mounts().map(|(_, dir)| literal(dir)).collect();
            let status = self.status_location(StatusFile::Project);
            pathspecs.extend(
                status.and_then(|status| holder.path_of(&status)).map(|path| literal(&path)),
            );
            if pathspecs.is_empty() {
                continue;
            }
            let listed = holder.git().ignored_paths(&pathspecs)?;
            let paths = listed.iter().filter_map(|path| RelPath::new(path).ok());
            found.extend(self.ignored_among(holder, paths)?);
        }
        Ok(found)
    }

    /// Those of these files that are meant to be committed, and that git ignores. They need not exist.
    pub fn would_ignore(&self, locations: &[&Location]) -> Result<Vec<Ignored>, Error> {
        let mut found = Vec::new();
        if self.layout.is_plain() || locations.is_empty() {
            return Ok(found);
        }
        for holder in &self.holders() {
            let paths = locations
                .iter()
                .filter_map(|location| RelPath::new(&holder.path_of(location)?).ok());
            found.extend(self.ignored_among(holder, paths)?);
        }
        Ok(found)
    }

    fn ignored_among(
        &self,
        holder: &Holder,
        paths: impl Iterator<Item = RelPath>,
    ) -> Result<Vec<Ignored>, Error> {
        let watcher = self.watcher(holder);
        let is_meant = |path: &RelPath| {
            let is_asset = holder
                .location_of(path)
                .in_memory()
                .is_some_and(|path| self.layout.role(path) == Role::Asset);
            watcher(path) == Watch::Memory && !is_asset && path.inside(".floppy").is_none()
        };
        let meant: Vec<RelPath> = paths.filter(is_meant).collect();
        let rules = holder.git().ignore_rules(&meant)?;
        Ok(rules
            .into_iter()
            .map(|(path, rule)| Ignored { location: holder.location_of(&path), rule })
            .collect())
    }
}

impl Git {
    /// The files on disk that match these pathspecs, and that git neither tracks nor would add.
    pub(crate) fn ignored_paths(&self, pathspecs: &[String]) -> Result<Vec<String>, Error> {
        let mut command =
            vec!["ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--"];
        command.extend(pathspecs.iter().map(String::as_str));
        Ok(self.run(&command)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Those of these paths that git neither tracks nor would add, each with the rule that says so.
    pub(crate) fn ignore_rules(&self, paths: &[RelPath]) -> Result<Vec<(RelPath, String)>, Error> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let command = ["check-ignore", "--verbose", "-z", "--stdin"];
        let output =
            self.output(&command, &list_input(paths.iter().map(|path| format!("./{path}")), 0))?;
        if output.status.code() == Some(1) {
            return Ok(Vec::new());
        }
        let printed = text_of(&checked(&command, output)?);
        let mut rules = Vec::new();
        for record in printed.split_terminator('\0').collect::<Vec<_>>().chunks_exact(4) {
            if let [file, line, pattern, path] = record
                && !pattern.starts_with('!')
                && let Ok(path) = RelPath::new(path)
            {
                rules.push((path, format!("{file}:{line}:{pattern}")));
            }
        }
        Ok(rules)
    }
}
