//! Finds another project for which Claude Code uses the same folder.
//!
//! The host names the folder after the project's path, with a dash for each character that is not
//! an ASCII letter or digit. So `my_app` and `my-app` share one, as do any two names of two kanji.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::files::real_path;
use crate::host_folder::folder_key;

/// Another project whose notes may be in `memory`, the host's memory folder for the work tree at `root`.
pub(crate) fn rival(memory: &Path, root: &Path) -> Option<PathBuf> {
    if memory.is_symlink() {
        if real_path(memory).starts_with(root) || !memory.exists() {
            return None;
        }
        return rival_with_sessions(memory, root).or_else(|| namesake(root));
    }
    let folders = session_folders(memory);
    let has_notes = memory.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    match other_among(&folders, root) {
        // With no session to show whose the notes are, they may be any namesake's.
        None if has_notes && !folders.iter().any(|folder| folder.starts_with(root)) => {
            namesake(root)
        }
        other => other,
    }
}

/// Another project that has had a session beside `memory`.
pub(crate) fn rival_with_sessions(memory: &Path, root: &Path) -> Option<PathBuf> {
    other_among(&session_folders(memory), root)
}

fn other_among(folders: &[PathBuf], root: &Path) -> Option<PathBuf> {
    let key = folder_key(root);
    folders
        .iter()
        .find(|folder| *folder != root && folder_key(folder) == key && folder.is_dir())
        .cloned()
}

/// The folder in which each session beside `memory` began.
fn session_folders(memory: &Path) -> Vec<PathBuf> {
    /// The first records of a transcript say where it ran.
    const BYTES_READ: u64 = 256 << 10;
    #[derive(Deserialize)]
    struct Record {
        cwd: PathBuf,
    }
    let mut folders = Vec::new();
    let entries = memory.parent().and_then(|dir| fs::read_dir(dir).ok());
    for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|ending| ending == "jsonl")
            && let Ok(file) = File::open(&path)
        {
            let mut lines = BufReader::new(file.take(BYTES_READ)).lines().map_while(Result::ok);
            let record = lines.find_map(|line| serde_json::from_str::<Record>(&line).ok());
            folders.extend(record.map(|record| real_path(&record.cwd)));
        }
    }
    folders
}

/// Another repository on this machine whose path gives the same name.
fn namesake(root: &Path) -> Option<PathBuf> {
    let key = folder_key(root);
    let mut pending = Vec::from_iter(root.ancestors().last().map(Path::to_owned));
    while let Some(dir) = pending.pop() {
        for entry in fs::read_dir(&dir).into_iter().flatten().flatten() {
            let path = entry.path();
            let own_key = folder_key(&path);
            if !key.starts_with(&own_key) || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            if own_key != key {
                pending.push(path);
            } else if path != root && path.join(".git").exists() {
                return Some(path);
            }
        }
    }
    None
}
