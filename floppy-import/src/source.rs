//! Any source as a folder of markdown.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{File, Layout, Memory, RelPath, Text, Unreadable, fingerprint};

use crate::importer::Export;
use crate::loose::{self, LooseFacts};
use crate::{Fact, Format, Skipped, SourceError};

/// A memory that another tool wrote.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) format: Format,
    /// Tells this source from another with the same file names, without saying where it is.
    pub(crate) key: String,
    pub(crate) origin: String,
    pub(crate) memory: Memory,
    /// All its files, with those that were left out.
    pub(crate) folder: Memory,
    /// The source's own names for files, where they differ from the paths in `memory`.
    pub(crate) ids: BTreeMap<RelPath, String>,
    /// The `rev` of each fact before anyone edited it.
    pub(crate) revs: BTreeMap<RelPath, String>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) skipped: Vec<Skipped>,
}

impl Source {
    /// From a folder's files. `origin` is any text that is the same each time this source is read, such as its path.
    pub fn of_folder(
        origin: &str,
        files: impl IntoIterator<Item = (RelPath, Result<Vec<u8>, Unreadable>)>,
        format: Option<Format>,
    ) -> Self {
        let files = Vec::from_iter(files);
        let paths: BTreeSet<RelPath> = files.iter().map(|(path, _)| path.clone()).collect();
        let mut ids = BTreeMap::new();
        let mut parsed = Vec::new();
        for (mut path, bytes) in files {
            if let Some(markdown) = markdown_path(&path, &paths) {
                ids.insert(markdown.clone(), path.to_string());
                path = markdown;
            }
            parsed.push(File::parse(&Layout::plain(), path, bytes));
        }
        let folder = Memory::new(Layout::plain(), parsed);
        let format = format.unwrap_or_else(|| Format::of_folder(origin, &folder));
        let mut kept = Vec::new();
        let mut skipped = Vec::new();
        for file in folder.files() {
            let name = ids.get(file.path()).map_or(file.path().as_str(), String::as_str);
            match exclusion(format, file) {
                Some(reason) => skipped.push(Skipped::new(name, reason)),
                None => kept.push(format.importer().repaired(file, &folder)),
            }
        }
        Self {
            format,
            key: fingerprint(origin.as_bytes())[..6].to_owned(),
            origin: origin.to_owned(),
            memory: Memory::new(Layout::plain(), kept),
            folder,
            ids,
            revs: BTreeMap::new(),
            facts: Vec::new(),
            skipped,
        }
    }

    /// From one JSON or JSONL file: loose facts, or the export of a whole store.
    pub fn of_json(origin: &str, text: &str, format: Option<Format>) -> Result<Self, SourceError> {
        for tried in Format::ALL.iter().filter(|tried| format.is_none_or(|asked| asked == **tried))
        {
            match tried.importer().read_export(text) {
                Some(Ok(export)) => return Ok(Self::of_export(origin, export, *tried)),
                Some(Err(error)) if format.is_some() => return Err(error),
                _ => {}
            }
        }
        let LooseFacts { format: found, mut facts, skipped } = loose::read(text)?;
        let format = format.filter(|asked| asked.is_loose()).unwrap_or(found);
        // A fact's id is the same in every export, whatever the file is called.
        for fact in &mut facts {
            fact.rev = format!("{format}-{}", fingerprint(fact.text.as_bytes()));
        }
        Ok(Self::of_facts(facts, format).with_skipped(skipped))
    }

    /// From facts, such as the approved ones of a review file.
    pub fn of_facts(facts: Vec<Fact>, format: Format) -> Self {
        let mut source = Self::of_folder("", [], Some(format));
        let mut files = Vec::new();
        for (number, fact) in facts.into_iter().enumerate() {
            match fact_file(number, &fact) {
                Ok(file) => {
                    source.ids.insert(file.path().clone(), fact.id.clone());
                    source.revs.insert(file.path().clone(), fact.rev.clone());
                    source.facts.push(fact);
                    files.push(file);
                }
                Err(reason) => source.skipped.push(Skipped::new(&fact.id, reason)),
            }
        }
        Self { memory: Memory::new(Layout::plain(), files), ..source }
    }

    /// The same without what it holds on other projects than the one at `roots`, which is listed as skipped.
    ///
    /// Only Codex keeps several projects in one folder. A project has several roots if it has work trees.
    pub fn for_project(mut self, roots: &[&str]) -> Self {
        let importer = self.format.importer();
        let files = self.memory.files().iter();
        let kept: Vec<File> =
            files.filter_map(|file| importer.in_project(file, roots, &mut self.skipped)).collect();
        Self { memory: Memory::new(Layout::plain(), kept), ..self }
    }

    fn of_export(origin: &str, export: Export, format: Format) -> Self {
        let mut files = BTreeMap::new();
        let mut skipped = Vec::new();
        for (path, text) in export {
            match RelPath::new(&path) {
                Ok(inside) if files.contains_key(&inside) => {
                    skipped.push(Skipped::new(path, "the export has this path twice"));
                }
                Ok(inside) if !inside.as_str().starts_with('.') => {
                    files.insert(
                        inside,
                        Text::decode(text.into_bytes()).map(|text| text.to_bytes()),
                    );
                }
                _ => skipped.push(Skipped::new(path, "it is hidden, or its path leaves the store")),
            }
        }
        Self::of_folder(origin, files, Some(format)).with_skipped(skipped)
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

/// A free name with `.md` for a file that ends in `.mdc`.
fn markdown_path(path: &RelPath, taken: &BTreeSet<RelPath>) -> Option<RelPath> {
    let stem = path.as_str().strip_suffix(".mdc")?;
    let names = [format!("{stem}.md"), format!("{stem}-rule.md")];
    names.iter().filter_map(|name| RelPath::new(name).ok()).find(|name| !taken.contains(name))
}

/// Why a file of the source is left out.
fn exclusion(format: Format, file: &File) -> Option<String> {
    let status = file.note().and_then(|note| note.value("status"));
    if status.is_some_and(|status| status.eq_ignore_ascii_case("invalid")) {
        return Some("the source marks it as invalid".to_owned());
    }
    if let Some(reason) = format.importer().exclusion(file) {
        return Some(reason.to_owned());
    }
    if let Some(reason) = file.unreadable() {
        return Some(reason.to_string());
    }
    if !file.path().is_markdown() {
        return Some("it is not markdown".to_owned());
    }
    let note = file.note()?;
    if let Some(secret) = floppy_text::find_secrets(note.as_str()).pop() {
        let line = note.text().position(secret.span.start).line;
        return Some(format!("line {line} holds a secret ({})", secret.kind));
    }
    if note.as_str().trim().is_empty() {
        return Some("it is empty".to_owned());
    }
    None
}

/// The note for a fact, or why it is left out. Each has its own folder, since two may want one slug.
fn fact_file(number: usize, fact: &Fact) -> Result<File, String> {
    let (slug, text) = fact.as_note();
    if let Some(secret) = floppy_text::find_secrets(&format!("{}\n{text}", fact.text)).pop() {
        return Err(format!("it holds a secret ({})", secret.kind));
    }
    if let Ok(path) = RelPath::new(&format!("{number:07}/{slug}.md")) {
        let file = File::parse(&Layout::plain(), path, Ok(text.into()));
        if file.note().is_some() {
            return Ok(file);
        }
    }
    Err("it is too large, or is not text".to_owned())
}
