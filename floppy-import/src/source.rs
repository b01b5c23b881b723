//! Any source as a folder of markdown.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{File, Layout, Memory, RelPath, Text, Unreadable, fingerprint};
use serde::Deserialize;

use crate::{Fact, Format, Skipped, SourceError, facts};

/// A memory that another tool wrote.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) format: Format,
    /// Tells this source from another with the same file names, without saying where it is.
    pub(crate) key: String,
    pub(crate) memory: Memory,
    /// The source's own names for files, where they differ from the paths in `memory`.
    pub(crate) ids: BTreeMap<RelPath, String>,
    /// The `rev` of each fact before anyone edited it.
    pub(crate) revs: BTreeMap<RelPath, String>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) skipped: Vec<Skipped>,
}

#[derive(Deserialize)]
struct Export {
    files: Vec<ExportedFile>,
}

#[derive(Deserialize)]
struct ExportedFile {
    path: String,
    text: String,
}

/// agent-memory escapes the quotes in a quoted value and not its backslashes, so `"C:\temp"` has no tab.
fn with_backslashes(file: &File) -> File {
    let Some((note, header)) =
        file.note().and_then(|note| Some((note, note.frontmatter()?.span().end)))
    else {
        return file.clone();
    };
    let lines = note.as_str()[..header].split_inclusive('\n').map(|line| {
        match line.split_once(": \"").and_then(|(key, rest)| Some((key, rest.rsplit_once('"')?))) {
            Some((key, (value, end))) => {
                format!("{key}: \"{}\"{end}", value.replace('\\', r"\\").replace(r#"\\""#, r#"\""#))
            }
            None => line.to_owned(),
        }
    });
    File::parse(
        &Layout::plain(),
        file.path().clone(),
        Ok((lines.collect::<String>() + &note.as_str()[header..]).into()),
    )
}

impl Source {
    /// From a folder's files. `origin` is any text that is the same each time this source is read, such as its path.
    pub fn of_folder(
        origin: &str,
        files: impl IntoIterator<Item = (RelPath, Result<Vec<u8>, Unreadable>)>,
        format: Option<Format>,
    ) -> Self {
        let (layout, files) = (Layout::plain(), Vec::from_iter(files));
        let paths: BTreeSet<RelPath> = files.iter().map(|(path, _)| path.clone()).collect();
        let (mut ids, mut parsed) = (BTreeMap::new(), Vec::new());
        for (path, bytes) in files {
            let as_markdown = path.as_str().strip_suffix(".mdc").and_then(|stem| {
                [format!("{stem}.md"), format!("{stem}-rule.md")]
                    .iter()
                    .filter_map(|name| RelPath::new(name).ok())
                    .find(|name| !paths.contains(name))
            });
            ids.extend(as_markdown.clone().map(|new| (new, path.to_string())));
            parsed.push(File::parse(&layout, as_markdown.unwrap_or(path), bytes));
        }
        let all = Memory::new(layout.clone(), parsed);
        let (format, mut skipped) = (format.unwrap_or_else(|| Format::of_folder(&all)), Vec::new());
        let kept = all.files().iter().filter(|file| {
            let secret = file.note().and_then(|note| {
                floppy_text::find_secrets(note.as_str())
                    .pop()
                    .map(|secret| (note.text().position(secret.span.start).line, secret.kind))
            });
            let reason = (format.exclusion(file.path(), file.note()).map(str::to_owned))
                .or_else(|| file.unreadable().map(ToString::to_string))
                .or_else(|| (!file.path().is_markdown()).then(|| "it is not markdown".to_owned()))
                .or_else(|| {
                    secret.map(|(line, kind)| format!("line {line} holds a secret ({kind})"))
                })
                .or_else(|| {
                    file.note()
                        .filter(|note| note.as_str().trim().is_empty())
                        .map(|_| "it is empty".to_owned())
                });
            let name = ids.get(file.path()).map_or(file.path().as_str(), String::as_str);
            reason.map(|reason| skipped.push(Skipped::new(name, reason))).is_none()
        });
        let kept: Vec<File> =
            kept.map(|file| {
                if format == Format::AgentMemory { with_backslashes(file) } else { file.clone() }
            })
            .collect();
        let memory = Memory::new(layout, kept);
        Self {
            format,
            key: fingerprint(origin.as_bytes())[..6].to_owned(),
            memory,
            ids,
            revs: BTreeMap::new(),
            facts: Vec::new(),
            skipped,
        }
    }

    /// From one JSON or JSONL file: Mem0's, the MCP server's, or an agent-memory export.
    pub fn of_json(origin: &str, text: &str, format: Option<Format>) -> Result<Self, SourceError> {
        if format.is_none_or(|format| format == Format::AgentMemory) {
            match serde_json::from_str::<Export>(text) {
                Ok(export) => return Ok(Self::of_export(origin, export)),
                Err(error) if format.is_some() => return Err(SourceError::new(None, error)),
                Err(_) => {}
            }
        }
        let (format, mut facts, skipped) = facts::read(text, format)?;
        // A fact's id is the same in every export, whatever the file is called.
        facts
            .iter_mut()
            .for_each(|fact| fact.rev = format!("{format}-{}", fingerprint(fact.text.as_bytes())));
        Ok(Self::of_facts(facts, format).with_skipped(skipped))
    }

    /// From facts, such as the approved ones of a review file.
    pub fn of_facts(facts: Vec<Fact>, format: Format) -> Self {
        let (mut source, mut files) = (Self::of_folder("", [], Some(format)), Vec::new());
        for (number, fact) in facts.into_iter().enumerate() {
            let (slug, text) = fact.as_note();
            // Each has a folder of its own, since two may want one slug.
            let file = RelPath::new(&format!("{number:07}/{slug}.md"))
                .map(|path| File::parse(&Layout::plain(), path, Ok(text.clone().into())));
            match (
                floppy_text::find_secrets(&format!("{}\n{text}", fact.text)).pop(),
                file.ok().filter(|file| file.note().is_some()),
            ) {
                (Some(secret), _) => source
                    .skipped
                    .push(Skipped::new(&fact.id, format!("it holds a secret ({})", secret.kind))),
                (None, None) => {
                    source.skipped.push(Skipped::new(&fact.id, "it is too large, or is not text"))
                }
                (None, Some(file)) => {
                    source.ids.insert(file.path().clone(), fact.id.clone());
                    source.revs.insert(file.path().clone(), fact.rev.clone());
                    source.facts.push(fact);
                    files.push(file);
                }
            }
        }
        Self { memory: Memory::new(Layout::plain(), files), ..source }
    }

    fn of_export(origin: &str, export: Export) -> Self {
        let (mut files, mut skipped) = (Vec::new(), Vec::new());
        for ExportedFile { path, text } in export.files {
            match RelPath::new(&path) {
                Ok(inside) if files.iter().any(|(known, _)| *known == inside) => {
                    skipped.push(Skipped::new(path, "the export has this path twice"))
                }
                Ok(inside) if !inside.as_str().starts_with('.') => files
                    .push((inside, Text::decode(text.into_bytes()).map(|text| text.to_bytes()))),
                _ => skipped.push(Skipped::new(path, "it is hidden, or its path leaves the store")),
            }
        }
        Self::of_folder(origin, files, Some(Format::AgentMemory)).with_skipped(skipped)
    }

    fn with_skipped(mut self, skipped: Vec<Skipped>) -> Self {
        self.skipped.extend(skipped);
        self
    }

    /// What wrote it.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether it has nothing that could become a note.
    pub fn is_empty(&self) -> bool {
        self.memory.files().is_empty()
    }

    /// Its loose facts, if that is what it holds.
    pub fn facts(&self) -> &[Fact] {
        &self.facts
    }

    /// What could not be read, or must not be imported.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}
