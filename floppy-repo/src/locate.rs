//! Finds the memory for a working directory, in every layout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use floppy_model::{Config, Layout, RelPath, Text};

use crate::absent::read_tracked_text;
use crate::files::real_path;
use crate::personal::{Layered, PersonalFile, STORE_KEYS};
use crate::renames::Renames;
use crate::trust::Trust;
use crate::{Claim, Environment, Error, Origin, Project, Site, auto_memory};

impl Site {
    /// The project's floppy memory, or else its Claude Code auto-memory.
    pub fn find(environment: &Environment) -> Result<Self, Error> {
        Self::of_project(environment, None, false)?.or_auto_memory()
    }

    /// Any folder of notes.
    pub fn folder(environment: &Environment, dir: &Path) -> Result<Self, Error> {
        Self::of_folder(environment, dir, Origin::Folder, false)
    }

    /// Where the project's floppy memory is or would be, following every claim so that
    /// [`Site::grant`] can record them. `config` stands in for the file, if given.
    pub fn trusting(environment: &Environment, config: Option<Text>) -> Result<Self, Error> {
        Self::of_project(environment, config, true)
    }

    /// As [`Site::find`], or with `dir` as [`Site::folder`], but following every claim.
    pub fn find_trusting(environment: &Environment, dir: Option<&Path>) -> Result<Self, Error> {
        if let Some(dir) = dir {
            return Self::of_folder(environment, dir, Origin::Folder, true);
        }
        let site = Self::trusting(environment, None)?;
        if site.config_text.is_some() { Ok(site) } else { site.or_auto_memory() }
    }

    /// The project's Claude Code auto-memory, whether or not it also has a floppy memory.
    pub fn auto_memory(&self) -> Option<Self> {
        let dir = auto_memory::find(&self.environment, &self.project, &self.trust)?;
        Self::of_folder(&self.environment, &dir, Origin::AutoMemory, self.trust.is_granting()).ok()
    }

    fn or_auto_memory(self) -> Result<Self, Error> {
        let has_files = self.dir.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        if self.allows_dir() && has_files {
            return Ok(self);
        }
        if let Some(claim) = self.untrusted().first().filter(|_| !self.trust.is_granting()) {
            return Err(Error::Untrusted(claim.to_string()));
        }
        if RelPath::below(self.project.root(), &self.dir)
            .is_some_and(|dir| self.project.leaves_out(&dir))
        {
            return Err(Error::NotCheckedOut(self.dir));
        }
        if self.config_text.is_some()
            || self.project.root().join(self.config().memory_dir()).is_symlink()
        {
            return Err(Error::MissingMemory(self.dir));
        }
        match self.auto_memory() {
            // A claim in the host's project settings is the project's, so its record must be too.
            Some(found) if !self.untrusted().is_empty() => {
                Ok(Self { trust: self.trust.with_own(&found.dir), ..found })
            }
            Some(found) => Ok(found),
            None => Err(match self.untrusted().first() {
                Some(claim) => Error::Untrusted(claim.to_string()),
                None => Error::NoMemory(self.project.root().to_owned()),
            }),
        }
    }

    fn of_folder(
        environment: &Environment,
        dir: &Path,
        origin: Origin,
        granting: bool,
    ) -> Result<Self, Error> {
        let real = real_path(&environment.cwd.join(dir));
        if !real.is_dir() {
            return Err(Error::NotAFolder(dir.to_owned()));
        }
        let project = Project::around(&environment.cwd);
        let files = PersonalFile::all(environment, &[&project, &Project::around(&real)]);
        let Layered { config, sources } = Layered::for_plain_folder(&files);
        Ok(Self {
            environment: environment.clone(),
            renames: Renames::of(&project),
            project,
            trust: Trust::new(environment, &real, vec![real.clone()], granting),
            layout: Layout::plain_with(config),
            dir: real,
            origin,
            config_text: None,
            personal_sources: sources,
            mounts: Vec::new(),
            common_home: None,
            has_cloned_config: OnceLock::new(),
            is_private_repo_committed: OnceLock::new(),
        })
    }

    fn of_project(
        environment: &Environment,
        config_text: Option<Text>,
        granting: bool,
    ) -> Result<Self, Error> {
        let project = Project::around(&environment.cwd);
        let files = PersonalFile::all(environment, &[&project]);
        let configured = |kept: &[&str]| {
            Self::configured_by(environment, &project, config_text.clone(), &files, kept, granting)
        };
        let site = configured(&[])?;
        // A later choice for all projects must not cut this one off from the stores that it uses.
        let folder = ["agents_memory_dir"];
        let both = [&STORE_KEYS[..], &folder].concat();
        for kept in [&STORE_KEYS[..], &folder, &both] {
            if kept.iter().any(|key| site.is_set_for_all_projects(key))
                && let Ok(as_before) = configured(kept)
                && (as_before.uses_private_store() || as_before.dir.is_dir() && !site.dir.is_dir())
            {
                return Ok(as_before);
            }
        }
        Ok(site)
    }

    /// The floppy memory of `project`. The user's own config is not asked for the keys in `kept`.
    fn configured_by(
        environment: &Environment,
        project: &Project,
        config_text: Option<Text>,
        files: &[PersonalFile],
        kept: &[&str],
        granting: bool,
    ) -> Result<Self, Error> {
        let own = vec![project.root().to_owned(), project.main_root().to_owned()];
        let trust =
            Trust::new(environment, project.common_dir().unwrap_or(project.root()), own, granting);
        let named = project.root().join(Config::PATH);
        let path = real_path(&named);
        let config_text = match config_text {
            None if trust.allows_route(&named, &path) => read_tracked_text(path)?,
            given => given,
        };
        let committed = Config::parse(config_text.as_ref().map_or("", Text::as_str));
        let Layered { config, sources } = Layered::new(committed, files, kept);
        check_names(&config, &sources)?;
        let dir = memory_dir(environment, project, &config, &trust);
        let mut site = Self {
            environment: environment.clone(),
            layout: Layout::floppy(config),
            origin: Origin::Floppy,
            personal_sources: sources,
            mounts: Vec::new(),
            common_home: None,
            has_cloned_config: OnceLock::new(),
            is_private_repo_committed: OnceLock::new(),
            renames: Renames::of(project),
            project: project.clone(),
            trust,
            dir,
            config_text,
        };
        site.mounts = site.borrowed_scopes();
        site.common_home = site.find_common_home();
        Ok(site)
    }

    /// The scopes that have no link in the memory folder, but are kept somewhere known.
    ///
    /// Git ignores them, so a linked work tree starts without them.
    fn borrowed_scopes(&self) -> Vec<(String, PathBuf)> {
        let config = self.config();
        let main = self.project.main_root().join(config.memory_dir());
        let is_linked = self.project.main_root() != self.project.root()
            && self.dir.starts_with(self.project.root());
        let view = config.private_key().filter(|_| config.get("private_repo").is_some());
        let view = view.map(|key| {
            views_dir(&self.environment, &self.project, config).join(key).join(config.private_dir())
        });
        let homes = [(config.private_dir(), view.filter(|view| view.is_dir())), ("common", None)];
        let borrowed = homes.into_iter().filter_map(|(name, view)| {
            let named = view.or_else(|| is_linked.then(|| main.join(name)))?;
            let home = real_path(&named);
            let is_absent = self.dir.join(name).symlink_metadata().is_err();
            let is_usual = RelPath::new(name).is_ok_and(|scope| self.is_usual_scope(&scope));
            let is_allowed = || {
                self.trust.allows_route(&named, &home)
                    && (is_usual || self.allows_configured(&home))
            };
            (is_absent && is_allowed()).then(|| (name.to_owned(), home))
        });
        borrowed.collect()
    }
}

pub(crate) fn views_dir(environment: &Environment, project: &Project, config: &Config) -> PathBuf {
    environment.expand(project.root(), config.agents_memory_dir())
}

fn memory_dir(
    environment: &Environment,
    project: &Project,
    config: &Config,
    trust: &Trust,
) -> PathBuf {
    let named = environment.expand(Path::new(""), config.memory_dir());
    let is_trusted =
        |url: &&str| !named.is_absolute() && trust.allows(Claim::Remote((*url).to_owned()));
    let (here, in_main) = (project.root().join(&named), project.main_root().join(&named));
    let dir = match config
        .public_key()
        .filter(|_| config.get("public_repo").filter(is_trusted).is_some())
    {
        Some(key) => views_dir(environment, project, config).join(key).join("shared"),
        None if here.symlink_metadata().is_err() && in_main.is_symlink() => in_main,
        None => here,
    };
    let real = real_path(&dir);
    // Made here so that the claim is known even if the folder is never opened.
    trust.allows_path(&real);
    real
}

/// These values become folder names.
fn check_names(config: &Config, sources: &BTreeMap<&str, PathBuf>) -> Result<(), Error> {
    let fault = |is_key: fn(&str) -> bool, message: String| match sources
        .iter()
        .find(|(key, _)| is_key(key))
    {
        Some((_, file)) => Error::Config(format!("as {} changes it, {message}", file.display())),
        None => Error::Config(message),
    };
    let private = config.private_dir();
    let is_name = private.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    if !is_name || matches!(private, "." | ".." | "common" | "shared") {
        let message = format!(
            "`memory_private_dir` is `{private}`, and must be a folder name of its own, made of letters, digits, `.`, `_` and `-`"
        );
        return Err(fault(|key| key == "memory_private_dir", message));
    }
    let escapes = |key: &&str| RelPath::new(key).is_err();
    match [config.public_key(), config.private_key()].into_iter().flatten().find(escapes) {
        Some(key) => {
            let message = format!("the project key `{key}` is not a folder name");
            Err(fault(|key| key.ends_with("project_key"), message))
        }
        None => Ok(()),
    }
}
