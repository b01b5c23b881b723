//! `show --source`.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_model::clip;
use floppy_ops::read::show;
use floppy_ops::{Failure, Outcome, Session};
use floppy_text::mask_secrets;
use serde::Serialize;

use super::ledger::Ledger;
use crate::transcript::{Role, Turn};

/// The turns that notes came from.
#[derive(Debug, Serialize)]
pub struct Sources {
    sources: Vec<Source>,
}

#[derive(Debug, Serialize)]
struct Source {
    slug: String,
    source: String,
    turns: Vec<Said>,
}

#[derive(Debug, Serialize)]
struct Said {
    line: usize,
    role: Role,
    text: String,
}

/// The turn that each note names as its source, with the one before and the one after.
pub fn sources(session: &Session, names: &[String]) -> Result<Sources, Failure> {
    let entries = Ledger::of(session.site()?)?.all();
    let one = |(slug, source): (String, Option<String>)| {
        let source = source.ok_or_else(|| {
            Failure::not_found(format!("`{slug}` has no source"), "`floppy add --source` keeps one")
        })?;
        let elsewhere = || {
            Failure::not_found(
                format!("the transcript of {source} is not on this machine"),
                "it is where that session ran, unless the host has deleted it",
            )
        };
        let (_, id, line) = floppy_ops::split_source(&source).ok_or_else(elsewhere)?;
        let known = entries
            .iter()
            .find(|entry| entry.session.as_deref() == Some(id))
            .map(|entry| entry.path.clone());
        let homes = [
            session.environment().claude_dir.join("projects"),
            session.environment().codex_dir.join("sessions"),
        ];
        let path = known
            .or_else(|| homes.iter().find_map(|home| find(home, &format!("{id}.jsonl"), 3)))
            .ok_or_else(elsewhere)?;
        let mut turns: Vec<Turn> = Vec::new();
        for turn in super::open(&path)?.map_while(Result::ok) {
            turns.retain(|earlier| turn.line >= line || earlier.line >= line);
            if turns.push_mut(turn).line > line {
                break;
            }
        }
        if turns.iter().all(|turn| turn.line != line) {
            return Err(Failure::not_found(
                format!("nothing is said on line {line} of {}", path.display()),
                "correct it with `floppy edit NOTE --source`",
            ));
        }
        let said = |turn: Turn| Said {
            line: turn.line,
            role: turn.role,
            text: clip(&mask_secrets(&turn.text), if turn.line == line { 4000 } else { 800 })
                .into_owned(),
        };
        Ok::<_, Failure>(Source {
            slug,
            turns: turns.into_iter().map(said).collect(),
            source: source.clone(),
        })
    };
    Ok(Sources {
        sources: show::sources(session, names)?.into_iter().map(one).collect::<Result<_, _>>()?,
    })
}

fn find(dir: &Path, ending: &str, depth: usize) -> Option<PathBuf> {
    dir.read_dir().ok()?.flatten().find_map(|entry| match entry.file_name().to_string_lossy() {
        name if name == ending || name.ends_with(&format!("-{ending}")) => Some(entry.path()),
        _ if depth > 0 => find(&entry.path(), ending, depth - 1),
        _ => None,
    })
}

impl fmt::Display for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Source { slug, source, turns } in &self.sources {
            writeln!(f, "=== {slug}, from {source} ===")?;
            turns.iter().try_for_each(|Said { line, role, text }| {
                writeln!(f, "\n[line {line}, {}]\n{text}", format!("{role:?}").to_lowercase())
            })?;
        }
        Ok(())
    }
}

impl Outcome for Sources {}
