//! What every command starts from.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use floppy_model::{Date, Location, Memory, Text, Unreadable};
use floppy_repo::{Environment, Origin, Past, Site, StatusFile};
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::Failure;

/// One command's surroundings: where it runs, on which memory, and what it has to say aside.
#[derive(Debug)]
pub struct Session {
    environment: Environment,
    dir: Option<PathBuf>,
    dry_run: bool,
    today: Date,
    site: OnceLock<Site>,
    past: OnceLock<Past>,
    notices: Mutex<Vec<String>>,
}

impl Session {
    /// A session on the plain folder `dir`, or else on the memory of the working directory.
    pub fn new(environment: Environment, dir: Option<PathBuf>) -> Self {
        let today = today();
        Self {
            environment,
            dir,
            dry_run: false,
            today,
            site: OnceLock::new(),
            past: OnceLock::new(),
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
        self.past().and_then(|past| past.date).unwrap_or(self.today)
    }

    /// Makes it read the memory as it was at a date or a revision, if one is given.
    pub fn look_back(&self, when: Option<&str>) -> Result<(), Failure> {
        let Some(when) = when else { return Ok(()) };
        let past = self.site()?.past(when)?;
        past.commit.iter().for_each(|commit| {
            self.notice(format!(
                "this is the memory at commit {}, of {}",
                commit.short(),
                commit.date
            ))
        });
        self.past.get_or_init(|| past);
        Ok(())
    }

    pub(crate) fn past(&self) -> Option<&Past> {
        self.past.get()
    }

    /// The status files that are kept outside the memory, the project's first.
    pub(crate) fn statuses(&self, site: &Site) -> Vec<(Location, Result<Text, Unreadable>)> {
        match self.past() {
            Some(past) => past
                .statuses
                .iter()
                .map(|(location, text)| (location.clone(), Ok(text.clone())))
                .collect(),
            None => {
                let all = [StatusFile::Project, StatusFile::Personal]
                    .into_iter()
                    .filter_map(|which| site.status(which));
                all.filter(|(location, _)| location.in_memory().is_none()).collect()
            }
        }
    }

    /// Where it runs.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The plain folder that was asked for.
    pub fn dir(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    /// The memory's place on disk.
    pub fn site(&self) -> Result<&Site, Failure> {
        if let Some(site) = self.site.get() {
            return Ok(site);
        }
        let site = match &self.dir {
            Some(dir) => Site::folder(&self.environment, dir)?,
            None => Site::find(&self.environment)?,
        };
        Ok(self.site.get_or_init(|| site))
    }

    /// The site of a floppy memory, for a `command` that a plain folder has no use for.
    pub(crate) fn floppy_site(&self, command: &str) -> Result<&Site, Failure> {
        let site = self.site()?;
        if site.layout().is_plain() {
            let message = format!(
                "`{command}` needs a floppy memory, and {} is a plain folder",
                site.dir().display()
            );
            return Err(Failure::usage(message, "`floppy init` starts one in a repository"));
        }
        Ok(site)
    }

    /// The site and everything in it.
    pub fn load(&self) -> Result<(&Site, Memory), Failure> {
        self.site()
            .map(|site| (site, self.past().map_or_else(|| site.load(), |past| past.memory.clone())))
    }

    /// Says something beside the result.
    pub fn notice(&self, notice: impl Into<String>) {
        let (mut notices, notice) =
            (self.notices.lock().unwrap_or_else(PoisonError::into_inner), notice.into());
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    /// Everything that was said beside the result.
    pub fn notices(&self) -> Vec<String> {
        let site = self.site.get();
        let fallback = site.filter(|site| site.origin() == Origin::AutoMemory).map(|site| {
            format!(
                "no floppy memory here, so this is Claude Code's auto-memory at {}",
                site.dir().display()
            )
        });
        let said = self.notices.lock().unwrap_or_else(PoisonError::into_inner).clone();
        fallback.into_iter().chain(site.and_then(untrusted_notice)).chain(said).collect()
    }

    /// Whether the config has a value that is not what it seems.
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

    /// A command line that works on this session's memory.
    pub fn command(&self, words: &str) -> String {
        match &self.dir {
            Some(dir) => format!("floppy {words} --dir {}", shell_word(&dir.to_string_lossy())),
            None => format!("floppy {words}"),
        }
    }
}

pub(crate) fn untrusted_notice(site: &Site) -> Option<String> {
    let claims: Vec<String> = site.untrusted().iter().map(ToString::to_string).collect();
    (!claims.is_empty())
        .then(|| format!("ignored until you run `floppy trust`: {}", claims.join(", ")))
}

/// `word` as a shell reads it back, for a command that is meant to be pasted.
pub fn shell_word(word: &str) -> String {
    let is_bare =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:@+,=".contains(c));
    if is_bare { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Today's date in UTC.
pub fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}
