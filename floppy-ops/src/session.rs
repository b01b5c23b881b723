//! What every command starts from.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use floppy_heat::HeatLog;
use floppy_lint::{Findings, Linter};
use floppy_model::{Date, count};
use floppy_repo::{Environment, Error, Origin, Site, Snapshot, Workspace, Writes};

use crate::Failure;
use crate::models::Models;

/// One command's context: where it runs, on which memory, and what it has to say besides its result.
#[derive(Debug)]
pub struct Session {
    environment: Environment,
    dir: Option<PathBuf>,
    dry_run: bool,
    today: Date,
    workspace: OnceLock<Workspace>,
    past: OnceLock<Arc<Snapshot>>,
    models: OnceLock<Result<Models, String>>,
    has_written: AtomicBool,
    is_approved: AtomicBool,
    writes: OnceLock<Writes>,
    notices: Mutex<Vec<String>>,
}

impl Session {
    /// A session on the plain folder `dir`, or else on the memory of the working directory.
    pub fn new(environment: Environment, dir: Option<PathBuf>) -> Self {
        Self {
            environment,
            dir,
            dry_run: false,
            today: floppy_repo::today(),
            workspace: OnceLock::new(),
            past: OnceLock::new(),
            models: OnceLock::new(),
            has_written: AtomicBool::new(false),
            is_approved: AtomicBool::new(false),
            writes: OnceLock::new(),
            notices: Mutex::default(),
        }
    }

    /// The same, showing what it would write and writing nothing.
    pub fn with_dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Whether it writes nothing.
    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Today's date in UTC, or the day that it looks back to.
    pub fn today(&self) -> Date {
        self.past().and_then(Snapshot::date).unwrap_or(self.today)
    }

    /// Makes it read the memory as it was at a date or a revision, if one is given.
    pub fn look_back(&self, when: Option<&str>) -> Result<(), Failure> {
        let Some(when) = when else { return Ok(()) };
        let past = self.site()?.past(when)?;
        if let Some(commit) = &past.commit {
            let id = commit.short();
            self.notice(format!("this is the memory at commit {id}, of {}", commit.date));
        }
        self.past.get_or_init(|| Arc::new(past.into()));
        Ok(())
    }

    /// The memory that it looks back to, if it does.
    pub(crate) fn past(&self) -> Option<&Snapshot> {
        self.past.get().map(Arc::as_ref)
    }

    /// Where it runs.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The plain folder that was asked for.
    pub fn dir(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    /// The memory on disk.
    pub fn workspace(&self) -> Result<&Workspace, Failure> {
        if let Some(workspace) = self.workspace.get() {
            return Ok(workspace);
        }
        let site = match &self.dir {
            Some(dir) => Site::folder(&self.environment, dir)?,
            None => Site::find(&self.environment)?,
        };
        tracing::debug!(dir = %site.dir().display(), origin = ?site.origin(), "found the memory");
        Ok(self.workspace.get_or_init(|| Workspace::new(site)))
    }

    /// The models that are installed, or why their record cannot be used.
    pub(crate) fn models(&self) -> Result<&Models, &String> {
        self.models.get_or_init(|| Models::installed(&self.environment)).as_ref()
    }

    /// Whether it has taken the lock, and so may have changed notes.
    pub(crate) fn has_written(&self) -> bool {
        self.has_written.load(Ordering::Relaxed)
    }

    pub(crate) fn set_written(&self) {
        self.has_written.store(true, Ordering::Relaxed);
    }

    /// Lets its writes through under `writes=review`, since a person makes them or has said yes to them.
    pub fn take_as_approved(&self) {
        self.is_approved.store(true, Ordering::Relaxed);
    }

    /// What becomes of this session's writes.
    pub(crate) fn writes(&self, site: &Site) -> Writes {
        let setting = *self.writes.get_or_init(|| {
            let personal = site.personal();
            for problem in personal.problems {
                self.notice(problem);
            }
            personal.writes
        });
        let is_approved = self.is_approved.load(Ordering::Relaxed);
        if setting == Writes::Review && is_approved { Writes::On } else { setting }
    }

    /// The memory's folder, config and project.
    pub fn site(&self) -> Result<&Site, Failure> {
        Ok(self.workspace()?.site())
    }

    /// The site of a floppy memory, for a `command` that a plain folder has no use for.
    pub(crate) fn floppy_site(&self, command: &str) -> Result<&Site, Failure> {
        let site = self.site()?;
        if site.layout().is_plain() {
            let dir = site.dir().display();
            let message = format!("`{command}` needs a floppy memory, and {dir} is a plain folder");
            return Err(Failure::usage(message, "`floppy init` starts one in a repository"));
        }
        Ok(site)
    }

    /// The memory for a command that only reads: as it is now, or as it was if the session looks back.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>, Failure> {
        match self.past.get() {
            Some(past) => Ok(Arc::clone(past)),
            None => Ok(self.workspace()?.snapshot()),
        }
    }

    /// The linter for a command that must work whatever is broken, `lint.toml` included. It offers no fixes.
    pub(crate) fn lenient_linter(&self, site: &Site) -> Linter {
        let linter = site.with_lint_levels(Linter::new()).unwrap_or_else(|error| {
            self.notice(format!("{error}; the default levels apply"));
            Linter::new()
        });
        linter.without_fixes()
    }

    /// The findings for a command that must work whatever is broken.
    pub fn findings(&self, site: &Site, snapshot: &Snapshot) -> Findings {
        self.notice_heat_problems(site);
        self.lenient_linter(site).check(snapshot.memory(), &site.surroundings(snapshot))
    }

    /// The heat log. Its damaged lines are named in a notice.
    pub(crate) fn heat(&self, site: &Site) -> Result<HeatLog, Error> {
        let log = site.heat()?;
        if let [first, ..] = log.damaged_lines() {
            let lines = count(log.damaged_lines().len(), "line");
            self.notice(format!(
                "the heat log has {lines} that are not `YYYY-MM-DD slug`, from line {first}; they are skipped"
            ));
        }
        Ok(log)
    }

    /// Logs reads for a command that has done its work even if the log cannot be written.
    pub fn log_heat(&self, site: &Site, slugs: &[&str]) {
        if self.dry_run {
            return;
        }
        match site.log_heat(self.today(), slugs) {
            Ok(()) => {}
            // In a host's sandbox every read would bring the same notice, and nobody there can act on it.
            Err(error @ (Error::StateReadOnly { .. } | Error::GitReadOnly(_))) => {
                tracing::debug!(%error, "the read was not logged as heat");
            }
            Err(error) => self.notice(format!("the read was not logged as heat: {error}")),
        }
    }

    /// Notes for `search --all-projects` that this memory is used, and hides the person's own files from git.
    pub fn record_use(&self) {
        let Some(site) = self.workspace.get().map(Workspace::site) else { return };
        // In a host's sandbox this fails each time, and nobody there can act on it.
        if !self.dry_run
            && let Err(error) =
                site.record_use().and(site.exclude_personal()).and(site.exclude_unshared())
        {
            tracing::debug!(%error, "the use of this memory was not recorded");
        }
    }

    /// Whether it has opened a memory. A folder that was only looked over, as by `lint --dir`, is none.
    pub(crate) fn has_used_a_memory(&self) -> bool {
        let site = self.workspace.get().map(Workspace::site);
        site.is_some_and(|site| site.origin() != Origin::Folder || site.state_path().exists())
    }

    /// A path for a file that a person or an agent fills in. Its folder is created, unless this is a dry run.
    pub(crate) fn draft_path(&self, name: &str) -> Result<PathBuf, Failure> {
        let site = self.site()?;
        let dir = if self.dry_run { site.state_path() } else { site.state_dir()? };
        Ok(dir.join(name))
    }

    /// Grants what the repository asks for, for a command that implies it, and names each claim.
    pub(crate) fn imply_trust(&self, site: &Site) -> Result<(), Failure> {
        if self.dry_run {
            for claim in site.claims() {
                self.notice(format!("would trust: {claim}"));
            }
            return Ok(());
        }
        for claim in site.grant()? {
            self.notice(format!("now trusted: {claim}"));
        }
        Ok(())
    }

    /// Says something beside the result. The same words are said only once.
    pub fn notice(&self, notice: impl Into<String>) {
        let notice = notice.into();
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    /// Everything that was said beside the result.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        if let Some(site) = self.workspace.get().map(Workspace::site) {
            if site.origin() == Origin::AutoMemory {
                let dir = site.dir().display();
                notices.push(format!(
                    "no floppy memory here, so this is Claude Code's auto-memory at {dir}"
                ));
            }
            notices.extend(untrusted_notice(site));
        }
        notices.extend_from_slice(&self.notices.lock().unwrap_or_else(PoisonError::into_inner));
        notices
    }

    /// Names the values of the config that are not what they seem.
    pub(crate) fn notice_config_problems(&self, site: &Site) {
        for problem in site.config().problems() {
            self.notice(format!(".floppy/config: {}; the default applies", problem.message));
        }
        for doubt in site.config().doubts().iter().filter(|doubt| doubt.stops_sync) {
            self.notice(format!(
                ".floppy/config: {}, so nothing is synced; {}",
                doubt.message, doubt.help
            ));
        }
    }

    /// Says what is wrong with the heat log that lint reads.
    pub(crate) fn notice_heat_problems(&self, site: &Site) {
        if !site.layout().is_plain()
            && let Err(error) = self.heat(site)
        {
            self.notice(error.to_string());
        }
    }

    /// Names the files of a plain folder that may hold notes, and are not read.
    pub(crate) fn notice_passed_over(&self, workspace: &Workspace) {
        if self.past().is_none() {
            for line in workspace.listing().passed_over().to_string().lines() {
                self.notice(line);
            }
        }
    }

    /// A command line that works on this session's memory.
    pub fn command(&self, words: &str) -> String {
        floppy_report::command_line(words, self.dir().map(Path::to_string_lossy).as_deref())
    }
}

pub(crate) fn untrusted_notice(site: &Site) -> Option<String> {
    let claims: Vec<String> = site.untrusted().iter().map(ToString::to_string).collect();
    if claims.is_empty() {
        return None;
    }
    Some(format!("ignored until you run `floppy trust`: {}", claims.join(", ")))
}
