//! The names that `.floppy/config` knows.

pub(crate) const KEYS: &[&str] = &[
    "memory_dir",
    "memory_private_dir",
    "memory_language",
    "public_repo",
    "private_repo",
    "project_key",
    "machine_key",
    "workplace_key",
    "memory_project_key",
    "workplace_project_key",
    "agents_memory_dir",
    "memory_repo_dir",
    "workplace_memory_dir",
    "index_chars_max",
    "note_stale_days",
    "statuses_now",
    "statuses_now_chars_max",
    "statuses_personal",
    "statuses_regress_marks",
    "watched_dirs",
    "watched_files",
    "commit_push",
    "hooks_off",
    "branch_notes",
    "default_branch",
];

pub(crate) const HOOKS: &[&str] =
    &["start", "prompt", "tool", "error", "reminder", "transcripts", "all"];

/// The settings that only a person can make. They are not read from a repository's config.
pub const PERSONAL_KEYS: &[&str] = &["hold_commands", "writes"];
