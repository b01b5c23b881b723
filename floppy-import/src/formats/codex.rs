//! Codex's memories: one folder for all projects, in which `cwd` ties an entry to its own.

use floppy_model::{Document, File, Layout, Memory, RelPath, Splice, splice};

use crate::Skipped;
use crate::importer::{Importer, Sign};

const HANDBOOK: &str = "MEMORY.md";
const SUMMARY: &str = "memory_summary.md";
const GROUP_PREFIX: &str = "Task Group:";
/// The summary's section that lists what the handbook has on every project.
const CONTENTS: &str = "What's in Memory";

pub(super) struct Codex;

impl Importer for Codex {
    fn recognise(&self, folder: &Memory) -> Option<Sign> {
        let has_groups = folder.document(HANDBOOK).is_some_and(|handbook| {
            handbook.outline().iter().any(|heading| heading.title.starts_with(GROUP_PREFIX))
        });
        let has_summary =
            folder.document(SUMMARY).is_some_and(|it| it.as_str().lines().next() == Some("v1"));
        (has_groups || has_summary).then_some(Sign::Fields)
    }

    fn exclusion(&self, file: &File) -> Option<&'static str> {
        match file.path().as_str().split('/').next().unwrap_or_default() {
            "raw_memories.md" | "extensions" => Some("it is the tool's own file, and no note"),
            "skills" => Some("it is a skill, and no note"),
            _ => None,
        }
    }

    fn always_loads(&self, path: &RelPath) -> bool {
        path.as_str() == SUMMARY
    }

    /// The summary is about the person in all their projects, whatever its headings are.
    fn is_about_a_person(&self, note: &floppy_model::Note) -> bool {
        note.path().as_str() == SUMMARY || crate::personal::has_personal_type(note)
    }

    fn heading_words<'a>(&self, title: &'a str) -> &'a str {
        title.strip_prefix(GROUP_PREFIX).unwrap_or(title).trim_start()
    }

    fn in_project(&self, file: &File, roots: &[&str], skipped: &mut Vec<Skipped>) -> Option<File> {
        let Some(document) = file.document() else { return Some(file.clone()) };
        let path = file.path();
        if path.inside("rollout_summaries").is_some() {
            let Some(reason) = elsewhere(document.as_str(), "cwd:", roots) else {
                return Some(file.clone());
            };
            skipped.push(Skipped::new(path, reason));
            return None;
        }
        let mut removals = Vec::new();
        for heading in document.outline() {
            let reason = if heading.title.starts_with(GROUP_PREFIX) {
                elsewhere(section(document, heading), "applies_to:", roots)
            } else {
                let is_contents = heading.title.replace('’', "'") == CONTENTS;
                is_contents.then(|| "it only lists the entries of every project".to_owned())
            };
            if let Some(reason) = reason {
                skipped.push(Skipped::new(format!("{path}#{}", heading.title), reason));
                removals.push(Splice::new(heading.section.clone(), ""));
            }
        }
        let text = splice(document.as_str(), removals);
        Some(File::parse(&Layout::plain(), path.clone(), Ok(text.into())))
    }
}

fn section<'a>(document: &'a Document, heading: &floppy_model::Heading) -> &'a str {
    &document.as_str()[heading.section.clone()]
}

/// Why an entry is not this project's, if its line that starts with `key` names none of `roots`.
fn elsewhere(entry: &str, key: &str, roots: &[&str]) -> Option<String> {
    let value = entry
        .lines()
        .find_map(|line| line.trim_start_matches([' ', '-', '*']).strip_prefix(key))?;
    let places =
        value.split("; reuse_rule").next().unwrap_or(value).trim().trim_start_matches("cwd=");
    let written = places.replace('\\', "/");
    let is_named = |root: &&str| {
        let root = root.replace('\\', "/");
        // `/work/app` is not `/old/work/app`.
        let is_apart = |c: char| !c.is_alphanumeric() && !"-_.".contains(c);
        written.match_indices(root.trim_end_matches('/')).any(|(at, found)| {
            written[..at].chars().next_back().is_none_or(is_apart)
                && ends_a_folder(&written[at + found.len()..])
        })
    };
    (!roots.iter().any(is_named)).then(|| format!("it is not about this project, but {places}"))
}

/// Whether a folder's name ends before `rest`. It goes on in `app-old` and in `app copy`.
fn ends_a_folder(rest: &str) -> bool {
    rest.is_empty()
        || rest.starts_with(['/', ',', ';', '`', '"', ')'])
        || [" and ", " or ", " ("].iter().any(|it| rest.starts_with(it))
}
