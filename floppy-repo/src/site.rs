//! A memory's place on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use floppy_model::{
    Audience, Config, Layout, Location, Place, RelPath, Scope, Subject, Text, Unreadable, Validity,
    fingerprint,
};
use serde::Serialize;

use crate::absent::{read_tracked_text, tracked_text_at};
use crate::environment::key_of;
use crate::files::{create_private_dir, real_path, text_at};
use crate::renames::Renames;
use crate::trust::Trust;
use crate::{Claim, Environment, Error, Project, Side};

pub(crate) const STATUS_SCRIPT: &str = ".floppy/workstatus-project.sh";

/// The files of the project that floppy reads or writes by name. Any of them may be a symlink.
const PROJECT_FILES: [&str; 4] = ["AGENTS.md", ".gitignore", ".gitattributes", ".floppy/lint.toml"];

/// How a memory was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// It is the project's floppy memory.
    Floppy,
    /// It is a plain folder that was asked for.
    Folder,
    /// It is the project's Claude Code auto-memory.
    AutoMemory,
}

/// One of a floppy memory's two status files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusFile {
    /// The one that everyone shares.
    Project,
    /// The one for this person on this machine.
    Personal,
}

impl StatusFile {
    /// Both, the project's first.
    pub const ALL: [Self; 2] = [Self::Project, Self::Personal];
}

/// A memory that was found, and the project around it.
#[derive(Debug)]
#[doc(alias = "MemoryRoot")]
pub struct Site {
    pub(crate) environment: Environment,
    pub(crate) project: Project,
    pub(crate) trust: Trust,
    pub(crate) layout: Layout,
    pub(crate) dir: PathBuf,
    pub(crate) origin: Origin,
    pub(crate) config_text: Option<Text>,
    /// The file of each value of the config that the person has set.
    pub(crate) personal_sources: BTreeMap<&'static str, PathBuf>,
    /// Top-level folders of the memory that are kept elsewhere, with no link to them.
    pub(crate) mounts: Vec<(String, PathBuf)>,
    /// The real folder of the person's common-private notes, unless a link in the memory leads there.
    pub(crate) common_home: Option<PathBuf>,
    pub(crate) has_cloned_config: OnceLock<bool>,
    pub(crate) is_private_repo_committed: OnceLock<bool>,
    pub(crate) renames: Arc<Renames>,
}

impl Site {
    /// The memory folder's canonical path.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// How it was found.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Its conventions.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Its config, with the person's own settings laid over it.
    pub fn config(&self) -> &Config {
        self.layout.config()
    }

    /// The text of `.floppy/config`, if there is one.
    pub fn config_text(&self) -> Option<&Text> {
        self.config_text.as_ref()
    }

    /// Why nothing is pulled or pushed, if the config says so or may have meant to.
    pub fn sync_stopper(&self) -> Option<String> {
        let config = self.config();
        if let Some(doubt) = config.doubts().iter().find(|doubt| doubt.stops_sync) {
            return Some(format!(
                "{} is not understood: {}; {}",
                Config::PATH,
                doubt.message,
                doubt.help
            ));
        }
        if !config.syncs() {
            return Some("`commit_push` is `never`".to_owned());
        }
        let exists = self.project.root().join(Config::PATH).symlink_metadata().is_ok();
        (exists && self.config_text.is_none() && !self.layout.is_plain())
            .then(|| format!("{} is not trusted, and may forbid it", Config::PATH))
    }

    /// The work tree around the working directory.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The environment that it was found in.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Whether the memory folder is outside the project's work tree.
    pub fn is_external(&self) -> bool {
        !self.dir.starts_with(self.project.root())
    }

    /// This machine and its workplace.
    pub fn place(&self) -> Place {
        let machine = self.config().get("machine_key").unwrap_or(&self.environment.hostname);
        Place::new(machine, self.config().get("workplace_key"))
    }

    /// Where a status file is or would be. `None` in a plain folder, or if it is not trusted.
    pub fn status_location(&self, which: StatusFile) -> Option<Location> {
        if self.layout.is_plain() {
            return None;
        }
        let location = match (which, self.config().get("statuses_personal")) {
            (StatusFile::Project, _) => self.configured(self.config().status_file()),
            (StatusFile::Personal, Some(path)) => self.configured(path),
            (StatusFile::Personal, None) => {
                let validity = Validity::Machine(self.place().machine().to_owned());
                let scope =
                    Scope { audience: Audience::Private, subject: Subject::Project, validity };
                Location::Memory(RelPath::resolve(&self.layout.scope_dir(&scope), "NOW.md")?)
            }
        };
        let is_usual = match (which, &location) {
            (StatusFile::Project, _) => {
                self.config().status_file() == Config::default().status_file()
            }
            (StatusFile::Personal, Location::Memory(path)) => {
                self.is_usual_scope(path) || self.config().get("statuses_personal").is_none()
            }
            (StatusFile::Personal, _) => false,
        };
        let named = self.path_of(&location);
        let real = real_path(&named);
        let is_allowed =
            self.trust.allows_route(&named, &real) && (is_usual || self.allows_configured(&real));
        is_allowed.then_some(location)
    }

    /// A status file and its text, if it exists.
    pub fn status(&self, which: StatusFile) -> Option<(Location, Result<Text, Unreadable>)> {
        self.status_at(self.status_location(which)?)
    }

    /// Where the status files are or would be: the project's, the person's and this branch's.
    pub fn status_locations(&self) -> Vec<Location> {
        let usual = StatusFile::ALL.into_iter().filter_map(|which| self.status_location(which));
        usual.chain(self.own_branch_status()).collect()
    }

    /// The status files that exist outside the memory folder, the project's first.
    pub fn statuses_outside(&self) -> Vec<(Location, Result<Text, Unreadable>)> {
        let outside = self.status_locations().into_iter().filter(|it| it.in_memory().is_none());
        outside.filter_map(|location| self.status_at(location)).collect()
    }

    fn status_at(&self, location: Location) -> Option<(Location, Result<Text, Unreadable>)> {
        tracked_text_at(&real_path(&self.path_of(&location))).map(|text| (location, text))
    }

    /// The text of any file, or `None` if it does not exist. One that is not checked out is read from git.
    pub fn read(&self, location: &Location) -> Result<Option<Text>, Error> {
        read_tracked_text(self.reach(location)?)
    }

    /// The path of a location, which may lead through symlinks.
    pub fn path_of(&self, location: &Location) -> PathBuf {
        let (base, rest) = self.split(location);
        if rest.is_empty() { base.to_owned() } else { base.join(rest) }
    }

    /// The location of a path: in the memory if it is there by any route, else in the project, else outside.
    pub fn locate(&self, path: &Path) -> Location {
        let by_name = RelPath::below(&self.project.root().join(self.config().memory_dir()), path);
        let real = real_path(path);
        let private = self.config().private_dir();
        let scopes = ["", private, "common/shared", &self.common_private()].map(|scope| {
            let dir = RelPath::new(scope).map_or(self.dir.clone(), |scope| {
                real_path(&self.path_of(&Location::Memory(scope)))
            });
            RelPath::resolve(scope, RelPath::below(&dir, &real)?.as_str())
        });
        let in_home = self.common_home.as_ref().and_then(|home| {
            RelPath::resolve(&self.common_private(), RelPath::below(home, &real)?.as_str())
        });
        let by_place = scopes.into_iter().flatten().next().or(in_home);
        let in_memory = by_name.filter(|_| !self.layout.is_plain()).or(by_place);
        let in_project = || {
            RelPath::below(self.project.root(), path)
                .or_else(|| RelPath::below(self.project.root(), &real))
        };
        in_memory
            .map(Location::Memory)
            .or_else(|| in_project().map(Location::Project))
            .unwrap_or_else(|| Location::Outside(path.to_owned()))
    }

    /// A location as a person would type it: from the working directory if it is below that.
    pub fn display(&self, location: &Location) -> String {
        let path = self.path_of(location);
        let cwd = real_path(&self.environment.cwd);
        RelPath::below(&cwd, &path)
            .map_or_else(|| path.display().to_string(), |below| below.to_string())
    }

    /// A location as the project names it: from its top, and by the memory folder's name in the config.
    pub fn project_name(&self, location: &Location) -> String {
        match location.in_memory() {
            Some(path) => format!("{}/{path}", self.config().memory_dir().trim_end_matches('/')),
            None => location.to_string(),
        }
    }

    /// The claims that were made so far and are not granted. What they name was left alone.
    pub fn untrusted(&self) -> Vec<Claim> {
        self.trust.lacking()
    }

    /// Makes every claim that the repository has, and returns those not yet granted.
    pub fn claims(&self) -> Vec<Claim> {
        self.entries(false);
        if !self.layout.is_plain() {
            for which in [StatusFile::Project, StatusFile::Personal] {
                self.status_location(which);
            }
            for side in [Side::Public, Side::Private] {
                // Only the claims matter here, and they are made before any refusal.
                self.store_in_use(side).ok();
            }
            self.branches_with_status();
            self.own_branch_status();
            self.status_script();
            self.host_links();
            self.heat_path().ok();
            for name in PROJECT_FILES {
                self.reach(&Location::Project(RelPath::fixed(name))).ok();
            }
        }
        self.untrusted()
    }

    /// Grants [`Site::claims`], and returns them.
    pub fn grant(&self) -> Result<Vec<Claim>, Error> {
        let claims = self.claims();
        self.trust.grant().map(|()| claims)
    }

    /// The claims that were granted before this site was found.
    pub fn granted(&self) -> Vec<Claim> {
        self.trust.granted().iter().cloned().collect()
    }

    /// Takes back every grant, and returns them.
    pub fn revoke(&self) -> Result<Vec<Claim>, Error> {
        let claims = self.granted();
        self.trust.revoke().map(|()| claims)
    }

    /// The project's status script, if it has one and that content is trusted.
    pub fn status_script(&self) -> Option<PathBuf> {
        let path = self.project.root().join(STATUS_SCRIPT);
        let script = text_at(&path)?.ok()?;
        self.trust.allows(Claim::Script(fingerprint(script.as_str().as_bytes()))).then_some(path)
    }

    /// This memory's folder for what must be kept. It is created.
    pub fn state_dir(&self) -> Result<PathBuf, Error> {
        let dir = self.state_path();
        create_private_dir(&dir).map_err(|error| error.blame_state(&self.environment.state_dir))?;
        Ok(dir)
    }

    /// This memory's folder for what can be rebuilt. It is created.
    pub fn cache_dir(&self) -> Result<PathBuf, Error> {
        let dir = self.environment.cache_dir.join(key_of(&self.dir));
        create_private_dir(&dir).map(|()| dir)
    }

    /// When floppy last wrote to this memory from this machine.
    pub fn last_write(&self) -> Option<std::time::SystemTime> {
        self.state_path().join("journal").metadata().and_then(|metadata| metadata.modified()).ok()
    }

    /// Where [`Site::state_dir`] is, for a reader: it is not created.
    pub fn state_path(&self) -> PathBuf {
        self.environment.state_dir.join("memories").join(key_of(&self.dir))
    }

    /// The folder that a location counts from, and the rest of it.
    pub(crate) fn split<'a>(&'a self, location: &'a Location) -> (&'a Path, &'a str) {
        self.in_common_home(location).unwrap_or_else(|| self.split_in_project(location))
    }

    /// As [`Site::split`], as if the person had no folder for all their projects.
    pub(crate) fn split_in_project<'a>(&'a self, location: &'a Location) -> (&'a Path, &'a str) {
        match location {
            Location::Memory(path) => {
                let mounted = self.mounts.iter().find_map(|(name, home)| {
                    Some((
                        home.as_path(),
                        path.inside(name).or((path.as_str() == name).then_some(""))?,
                    ))
                });
                mounted.unwrap_or((&self.dir, path.as_str()))
            }
            Location::Project(path) => (self.project.root(), path.as_str()),
            Location::Outside(path) => (path, ""),
            _ => (&self.dir, ""),
        }
    }

    fn configured(&self, value: &str) -> Location {
        self.locate(&self.environment.expand(self.project.root(), value))
    }
}
