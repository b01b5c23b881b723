//! Lints a memory on disk, as `floppy lint` does.

use std::path::Path;
use std::sync::Arc;

use floppy_lint::{Findings, Levels, Linter, Surroundings};
use floppy_model::{Location, Memory, ROUTER_FILE, RelPath};

use crate::environment::today;
use crate::files::real_path;
use crate::{Environment, Error, Origin, Site, Snapshot, StatusFile, Workspace};

/// What `floppy lint` finds in a folder, with the rules of `linter`.
///
/// If `dir` is the top of a project that has a floppy memory, or is that memory's own folder, the
/// project's config, `lint.toml`, status files, heat log and cited code are all taken into account.
/// Any other folder is linted as a plain one, as with `floppy lint --dir`.
///
/// ```
/// use floppy_lint::Linter;
///
/// let notes = tempfile::tempdir()?;
/// std::fs::write(notes.path().join("MEMORY.md"), "- [Gone](gone.md)\n")?;
///
/// let findings = floppy_repo::lint_folder(notes.path(), Linter::new())?;
/// assert_eq!(findings.diagnostics()[0].rule(), "dangling-pointer");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lint_folder(dir: &Path, linter: Linter) -> Result<Findings, Error> {
    Workspace::open(&Environment::from_process()?, dir)?.lint(linter)
}

impl Workspace {
    /// The floppy memory whose project or folder is `dir`, or else `dir` as a plain folder.
    pub fn open(environment: &Environment, dir: &Path) -> Result<Self, Error> {
        let inside = environment.in_dir(dir)?;
        let real = real_path(&inside.cwd);
        let is_project_top = crate::Project::around(&real).root() == real;
        match Site::find(&inside) {
            Ok(site)
                if site.origin() == Origin::Floppy && (is_project_top || site.dir() == real) =>
            {
                Ok(Self::new(site))
            }
            // A memory that is there and cannot be used must not pass for a clean plain folder.
            Err(error) if is_project_top && !matches!(error, Error::NoMemory(_)) => Err(error),
            _ => Site::folder(environment, dir).map(Self::new),
        }
    }

    /// What `floppy lint` finds in this memory, with the rules of `linter` at the project's levels.
    pub fn lint(&self, linter: Linter) -> Result<Findings, Error> {
        self.site().lint(&self.snapshot(), linter)
    }
}

impl Site {
    /// As [`Workspace::lint`], for any snapshot of this memory.
    pub fn lint(&self, snapshot: &Snapshot, linter: Linter) -> Result<Findings, Error> {
        self.require_router(snapshot.memory())?;
        let linter = self.with_lint_levels(linter)?;
        Ok(linter.check(snapshot.memory(), &self.surroundings(snapshot)))
    }

    /// Refuses a floppy memory that has no `MEMORY.md`, since nothing in it could be judged.
    pub fn require_router(&self, memory: &Memory) -> Result<(), Error> {
        if self.layout.is_plain() || memory.file(ROUTER_FILE).is_some() {
            return Ok(());
        }
        Err(Error::NoRouter(self.dir.clone()))
    }

    /// `linter` at the levels that the project's `lint.toml` sets.
    pub fn with_lint_levels(&self, linter: Linter) -> Result<Linter, Error> {
        if self.layout.is_plain() {
            return Ok(linter);
        }
        let Some(text) = self.read(&Location::Project(RelPath::fixed(Levels::PATH)))? else {
            return Ok(linter);
        };
        let levels = Levels::parse(&text, &linter)?;
        Ok(linter.with_levels(levels))
    }

    /// What the rules need from outside the memory.
    ///
    /// Today's heat and code say nothing about a past snapshot, so they are left out for one.
    pub fn surroundings(&self, snapshot: &Snapshot) -> Surroundings {
        let mut around = Surroundings::new().with_today(snapshot.date().unwrap_or_else(today));
        if self.layout.is_plain() {
            return around;
        }
        if let Some(config) = self.config_text() {
            around = around.with_config(config.clone());
        }
        if self.status_location(StatusFile::Project).is_some() {
            around = around.with_statuses(snapshot.statuses().to_vec());
        }
        if !snapshot.is_past() {
            if let Ok(log) = self.heat() {
                around = around.with_heat(log);
            }
            let project = self.project.clone();
            around = around.with_code(move |path| project.code(path));
            let renames = Arc::clone(&self.renames);
            around = around.with_renames(move |path| renames.new_path(path));
        }
        let project = self.project.clone();
        around.with_project(move |path| project.has(path))
    }
}
