//! Everything that floppy takes from the process and the machine.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use floppy_model::{Date, fingerprint, parse_switch};
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::error::At;
use crate::{Error, Project};

/// The folders and the machine that floppy works in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Environment {
    /// Where the search for a project starts.
    pub cwd: PathBuf,
    /// The user's home.
    pub home: PathBuf,
    /// For what must be kept: trust, locks and the journal.
    pub state_dir: PathBuf,
    /// For what can be rebuilt.
    pub cache_dir: PathBuf,
    /// Claude Code's own folder.
    pub claude_dir: PathBuf,
    /// Codex's own folder.
    pub codex_dir: PathBuf,
    /// Gemini CLI's own folder.
    pub gemini_dir: PathBuf,
    /// Copilot CLI's own folder.
    pub copilot_dir: PathBuf,
    /// Where programs keep the user's settings.
    pub config_home: PathBuf,
    /// Where programs keep the user's data.
    pub data_home: PathBuf,
    /// The cache that all Hugging Face clients share.
    pub model_cache: PathBuf,
    /// The address that models are fetched from, unless fetching is switched off.
    pub model_hub: Option<String>,
    /// The machine's host name.
    pub hostname: String,
    /// The floppy binary, for git and hosts to call.
    pub program: PathBuf,
    /// The age at which a wrap lock is stale.
    pub lock_age_max: Duration,
    /// The index of the commit that is being made, as git names it to its hooks.
    pub git_index: Option<PathBuf>,
}

impl Environment {
    /// The default folders under `home`, whatever the process's variables say.
    pub fn new(cwd: &Path, home: &Path) -> Self {
        Self {
            cwd: cwd.to_owned(),
            home: home.to_owned(),
            state_dir: home.join(".local/state/floppy"),
            cache_dir: home.join(".cache/floppy"),
            claude_dir: home.join(".claude"),
            codex_dir: home.join(".codex"),
            gemini_dir: home.join(".gemini"),
            copilot_dir: home.join(".copilot"),
            config_home: home.join(".config"),
            data_home: home.join(".local/share"),
            model_cache: home.join(".cache/huggingface/hub"),
            model_hub: Some("https://huggingface.co".to_owned()),
            hostname: gethostname::gethostname().to_string_lossy().into_owned(),
            program: "floppy".into(),
            lock_age_max: Duration::from_secs(30 * 60),
            git_index: None,
        }
    }

    /// Reads `HOME`, `XDG_STATE_HOME`, `XDG_CACHE_HOME`, `XDG_CONFIG_HOME`, `XDG_DATA_HOME`,
    /// `CLAUDE_CONFIG_DIR`, `CODEX_HOME`, `GEMINI_CLI_HOME`, `COPILOT_HOME`, `HF_HUB_CACHE`,
    /// `HF_HOME`, `HF_ENDPOINT`, `HF_HUB_OFFLINE`, `WRAP_LOCK_MAX_AGE_MIN` and `GIT_INDEX_FILE`.
    pub fn from_process() -> Result<Self, Error> {
        let cwd = env::current_dir().at("find", Path::new("the working directory"))?;
        let home = env::home_dir().filter(|home| home.is_absolute()).unwrap_or_else(env::temp_dir);
        let defaults = Self::new(&cwd, &home);
        let dir = |name| env::var_os(name).map(PathBuf::from).filter(|dir| dir.is_absolute());
        let minutes = env::var("WRAP_LOCK_MAX_AGE_MIN")
            .ok()
            .and_then(|minutes| minutes.trim().parse::<u32>().ok());
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| text(name).map(|dir| defaults.expand(&cwd, &dir));
        let model_cache = path("HF_HUB_CACHE")
            .or_else(|| Some(path("HF_HOME")?.join("hub")))
            .or_else(|| Some(dir("XDG_CACHE_HOME")?.join("huggingface/hub")));
        let is_offline =
            text("HF_HUB_OFFLINE").is_some_and(|it| it == "1" || parse_switch(&it) == Some(true));
        Ok(Self {
            state_dir: dir("XDG_STATE_HOME")
                .map_or(defaults.state_dir.clone(), |dir| dir.join("floppy")),
            cache_dir: dir("XDG_CACHE_HOME")
                .map_or(defaults.cache_dir.clone(), |dir| dir.join("floppy")),
            claude_dir: path("CLAUDE_CONFIG_DIR").unwrap_or_else(|| defaults.claude_dir.clone()),
            model_cache: model_cache.unwrap_or_else(|| defaults.model_cache.clone()),
            model_hub: text("HF_ENDPOINT").or(defaults.model_hub.clone()).filter(|_| !is_offline),
            codex_dir: dir("CODEX_HOME").unwrap_or_else(|| defaults.codex_dir.clone()),
            gemini_dir: dir("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini"),
            copilot_dir: dir("COPILOT_HOME").unwrap_or_else(|| defaults.copilot_dir.clone()),
            config_home: dir("XDG_CONFIG_HOME").unwrap_or_else(|| defaults.config_home.clone()),
            data_home: dir("XDG_DATA_HOME").unwrap_or_else(|| defaults.data_home.clone()),
            program: env::current_exe().unwrap_or_else(|_| defaults.program.clone()),
            lock_age_max: minutes.map_or(defaults.lock_age_max, |minutes| {
                Duration::from_secs(u64::from(minutes) * 60)
            }),
            git_index: env::var_os("GIT_INDEX_FILE")
                .map(|file| Project::around(&cwd).root().join(file)),
            ..defaults
        })
    }

    /// The same, working in `dir`.
    pub fn in_dir(&self, dir: &Path) -> Result<Self, Error> {
        let cwd = self.cwd.join(dir);
        if !cwd.is_dir() {
            return Err(Error::NotAFolder(dir.to_owned()));
        }
        let mut moved = Self { cwd, ..self.clone() };
        if Project::around(&moved.cwd) != Project::around(&self.cwd) {
            moved.git_index = None;
        }
        Ok(moved)
    }

    /// The file with the user's own settings for all projects.
    pub fn user_config(&self) -> PathBuf {
        self.config_home.join("floppy/config")
    }

    /// The folder with the user's common-private notes, which every floppy memory here includes.
    pub fn common_private_dir(&self) -> PathBuf {
        self.data_home.join("floppy/common-private")
    }

    /// A path from a settings file, read from `base`. `~` and `$HOME` expand only as its first part.
    pub fn expand(&self, base: &Path, value: &str) -> PathBuf {
        match value.split_once('/').unwrap_or((value, "")) {
            ("~" | "$HOME", "") => self.home.clone(),
            ("~" | "$HOME", rest) => self.home.join(rest.trim_start_matches('/')),
            _ => base.join(value),
        }
    }
}

/// Today's date in UTC.
pub fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}

/// A file name that stands for a canonical path, and that a person can still recognise.
pub(crate) fn key_of(path: &Path) -> String {
    let named =
        path.iter().rev().map(|part| part.to_string_lossy()).find(|part| !part.starts_with('.'));
    let label: String = named
        .unwrap_or_default()
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .take(32)
        .collect();
    format!("{label}-{}", fingerprint(path.as_os_str().as_encoded_bytes()))
}
