//! `.floppy/config`.

use crate::{Doubt, Problem, Setting, Settings, config_keys, doubts};

const NUMBERS: [&str; 3] = ["index_chars_max", "note_stale_days", "statuses_now_chars_max"];

/// A project's settings. Paths are as written: whoever opens them expands `~`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    settings: Settings,
    /// The values that take the place of the file's.
    overrides: Vec<Setting>,
    doubts: Vec<Doubt>,
}

impl Config {
    /// Where the file is in a project.
    pub const PATH: &str = ".floppy/config";

    /// Every key that has a meaning.
    pub const KEYS: &[&str] = config_keys::KEYS;

    /// The names that `hooks_off` takes.
    pub const HOOKS: &[&str] = config_keys::HOOKS;

    /// Reads any text. What is wrong with it is in [`Config::problems`] and [`Config::doubts`].
    pub fn parse(text: &str) -> Self {
        let settings = Settings::parse(text);
        let doubts = doubts::find(text, &settings);
        Self { settings, overrides: Vec::new(), doubts }
    }

    /// The same with `value` in place of what the file says for `key`. An empty one unsets the key.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.overrides.retain(|setting| setting.key != key);
        self.overrides.push(Setting { key: key.to_owned(), value: value.to_owned(), span: 0..0 });
        self
    }

    /// The unknown keys and values, and the lines that are no settings.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// The values that cannot be used. Their defaults apply.
    pub fn problems(&self) -> Vec<Problem> {
        NUMBERS.iter().filter_map(|key| self.settings.filled(key)?.number().err()).collect()
    }

    /// The value of any key, unless it is absent or empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.filled(key).map(|setting| setting.value.as_str())
    }

    /// The memory folder: absolute, or relative to the project.
    pub fn memory_dir(&self) -> &str {
        self.get("memory_dir").unwrap_or(".agent-memory")
    }

    /// The name of the private scope's folder.
    pub fn private_dir(&self) -> &str {
        self.get("memory_private_dir").unwrap_or("private")
    }

    /// The language that notes are written in.
    pub fn language(&self) -> &str {
        self.get("memory_language").unwrap_or("en")
    }

    /// The project's name in the public store.
    pub fn public_key(&self) -> Option<&str> {
        self.side_key("memory_project_key")
    }

    /// The project's name in the private store.
    pub fn private_key(&self) -> Option<&str> {
        self.side_key("workplace_project_key")
    }

    /// The folder that holds the stores' clones and views.
    pub fn agents_memory_dir(&self) -> &str {
        self.get("agents_memory_dir").unwrap_or("~/agents_memory")
    }

    /// The most characters that a `MEMORY.md` may have, which leaves a margin below what the host loads.
    pub fn index_chars_max(&self) -> usize {
        self.number("index_chars_max", 24_500)
    }

    /// The age in days at which a note is worth a re-check.
    pub fn note_stale_days(&self) -> usize {
        self.number("note_stale_days", 180)
    }

    /// The project's status file.
    pub fn status_file(&self) -> &str {
        self.get("statuses_now").unwrap_or("docs/statuses/NOW.md")
    }

    /// The most characters in a status file.
    pub fn status_chars_max(&self) -> usize {
        self.number("statuses_now_chars_max", 12_000)
    }

    /// Whether commits are followed by a pull and a push. A [doubt](Doubt::stops_sync) means no.
    pub fn syncs(&self) -> bool {
        self.get("commit_push") != Some("never")
            && !self.doubts.iter().any(|doubt| doubt.stops_sync)
    }

    /// The folders, besides the memory, whose changes belong in a wrap.
    pub fn watched_dirs(&self) -> Vec<&str> {
        self.list("watched_dirs", &["docs"])
    }

    /// The files or globs, besides the memory, whose changes belong in a wrap.
    pub fn watched_files(&self) -> Vec<&str> {
        self.list("watched_files", &["AGENTS.md"])
    }

    /// The marks that protect a row of the status file. With none, every row is protected.
    pub fn regress_marks(&self) -> Vec<&str> {
        self.list("statuses_regress_marks", &[])
    }

    /// Whether a note that is added on a branch waits for its pointer until it is on the default one.
    pub fn leaves_branch_notes_unfiled(&self) -> bool {
        self.get("branch_notes") == Some("unfiled")
    }

    /// Whether `key` has a line, even with an empty value.
    pub fn has_line(&self, key: &str) -> bool {
        self.setting(key).is_some()
    }

    fn setting(&self, key: &str) -> Option<&Setting> {
        self.overrides.iter().find(|setting| setting.key == key).or(self.settings.get(key))
    }

    fn filled(&self, key: &str) -> Option<&Setting> {
        self.setting(key).filter(|setting| !setting.value.is_empty())
    }

    fn number(&self, key: &str, default: usize) -> usize {
        self.setting(key).and_then(|setting| setting.number().ok()).unwrap_or(default)
    }

    fn list<'a>(&'a self, key: &str, default: &[&'a str]) -> Vec<&'a str> {
        self.filled(key).map_or_else(|| default.to_vec(), |setting| setting.items().collect())
    }

    /// An empty value switches one side off, so it does not fall back.
    fn side_key(&self, key: &str) -> Option<&str> {
        self.get(if self.has_line(key) { key } else { "project_key" })
    }
}

#[cfg(test)]
mod tests {
    use super::Config;

    #[test]
    fn whatever_may_have_meant_never_stops_the_sync() {
        for text in [
            "commit_push=never # keep local",
            "commit_push=\"never\"",
            "commit_push=Never",
            "commit_push=false",
            "commit-push=never",
            "COMMIT_PUSH=never",
            "comit_psuh=never",
            "export commit_push=never",
            "commit_push: never",
            "push=false",
            "# Local.\rcommit_push=never\r",
            "commit_push=auto\ncommit_push=never",
            "commit_push=\ncommit_push=never",
            "pubic_repo=git@example.com:notes\nproject_key=app",
            "public_repo=git@example.com:notes",
            "memory_privat_dir=local",
            "memory_dir=notes # here",
        ] {
            let config = Config::parse(text);
            assert!(!config.syncs(), "{text}");
            assert_eq!(config.doubts().len(), 1, "{text}");
        }
    }

    #[test]
    fn other_unknown_lines_are_named_and_stop_nothing() {
        for text in [
            "memory_repo=x",
            "note_stale_day=3",
            "hooks_off=promt",
            "branch_notes=on",
            "some words",
        ] {
            let config = Config::parse(text);
            assert!(config.syncs(), "{text}");
            assert_eq!(config.doubts().len(), 1, "{text}");
        }
    }

    #[test]
    fn a_sound_config_has_no_doubt() {
        let config = Config::parse(
            "# commit_push=never\r\n\r\n commit_push = auto \r\ncommit_push=auto\nhooks_off=Tool, prompt\npublic_repo=x\nmemory_project_key=\n",
        );
        assert_eq!(config.doubts(), []);
        assert!(config.syncs());
    }
}
