//! Tells git to merge floppy's files with floppy.

use floppy_model::{Location, QUOTA_FILE, ROUTER_FILE, RelPath};

use crate::files::add_lines;
use crate::{Error, Holder, Site, StatusFile, escape_glob};

const KEY: &str = "merge.floppy.driver";

impl Site {
    /// The lines of `.gitattributes` that send this repository's indexes, records and status files to the driver.
    pub fn merge_attributes(&self, holder: &Holder) -> Vec<String> {
        let mut patterns = Vec::new();
        for (prefix, dir) in holder.mounts() {
            let names: &[&str] = if prefix.is_empty() {
                &[ROUTER_FILE, "**/INDEX.md", QUOTA_FILE, "consolidate.toml"]
            } else {
                &["**/NOW.md"]
            };
            patterns.extend(names.iter().map(|name| {
                format!("{}/{name}", escape_glob(dir)).trim_start_matches('/').to_owned()
            }));
        }
        let status = self.status_location(StatusFile::Project);
        patterns.extend(
            status.and_then(|location| holder.path_of(&location)).map(|path| escape_glob(&path)),
        );
        let line = |pattern: String| match pattern.contains([' ', '\t', '"']) {
            true => {
                format!("\"/{}\" merge=floppy", pattern.replace('\\', r"\\").replace('"', "\\\""))
            }
            false => format!("/{pattern} merge=floppy"),
        };
        // Each project that joins a store adds its own lines there.
        let ignores = (holder.holding() != crate::Holding::Code)
            .then(|| "/.gitignore merge=union".to_owned());
        patterns.into_iter().map(line).chain(ignores).collect()
    }

    /// Sets the driver up in this clone alone. It changes no tracked file.
    pub fn install_merge_driver(&self, holder: &Holder) -> Result<(), Error> {
        let Some(dir) = holder.project.common_dir() else { return Ok(()) };
        add_lines(&dir.join("info/attributes"), &self.merge_attributes(holder))
            .map_err(Error::blame_git_dir)?;
        // A driver that cannot start would leave one side in place with no markers, so git's own is the last resort.
        let program =
            self.environment.program.to_string_lossy().replace('\'', r"'\''").replace('%', "%%");
        let command = format!(
            "f='{program}'; command -v \"$f\" >/dev/null || f=floppy; if command -v \"$f\" >/dev/null; then \"$f\" merge-driver -- %O %A %B %P; else git merge-file %A %O %B; fi"
        );
        if holder.git().setting(KEY)?.as_ref() != Some(&command) {
            holder.git().run(&["config", KEY, &command])?;
        }
        Ok(())
    }

    /// Whether git would call the driver for this repository's files.
    pub fn has_merge_driver(&self, holder: &Holder) -> bool {
        let file = holder
            .path_of(&Location::Memory(RelPath::fixed(ROUTER_FILE)))
            .or_else(|| holder.path_of(&self.status_location(StatusFile::Project)?));
        let is_sent = |path: String| {
            holder.git().attribute("merge", &path).is_ok_and(|driver| driver == "floppy")
        };
        matches!(holder.git().setting(KEY), Ok(Some(_))) && file.is_none_or(is_sent)
    }
}
