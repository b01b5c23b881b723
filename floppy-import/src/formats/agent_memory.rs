//! A tigerless agent-memory store, as a folder or as its JSON export.

use floppy_model::{File, Layout, Memory, Note};
use serde::Deserialize;

use crate::SourceError;
use crate::importer::{Export, Importer, Sign, has_fields};
use crate::personal::{has_personal_type, is_in_folder, looks_personal};

pub(super) struct AgentMemory;

#[derive(Deserialize)]
struct ExportedStore {
    files: Vec<ExportedFile>,
}

#[derive(Deserialize)]
struct ExportedFile {
    path: String,
    text: String,
}

impl Importer for AgentMemory {
    fn aliases(&self) -> &'static [&'static str] {
        &["tigerless"]
    }

    fn recognise(&self, folder: &Memory) -> Option<Sign> {
        if has_fields(folder, &["abstract", "created"]) { Some(Sign::Fields) } else { None }
    }

    fn exclusion(&self, file: &File) -> Option<&'static str> {
        let top = file.path().as_str().split('/').next().unwrap_or_default();
        if ["schemas", "archive", "dream-reports", "MEMORY.md"].contains(&top) {
            return Some("it is the tool's own file, and no note");
        }
        let note = file.note()?;
        let is_set = |key| note.value(key).is_some_and(|value| !matches!(value, "null" | "~"));
        if is_set("invalid_at") || is_set("superseded_by") {
            return Some("the source marks it as replaced");
        }
        None
    }

    /// It escapes the quotes in a quoted value and not its backslashes, so `"C:\temp"` has no tab.
    fn repaired(&self, file: &File, _folder: &Memory) -> File {
        let Some(note) = file.note() else { return file.clone() };
        let Some(frontmatter) = note.frontmatter() else { return file.clone() };
        let (header, body) = note.as_str().split_at(frontmatter.span().end);
        let mut text: String = header.split_inclusive('\n').map(with_escaped_backslashes).collect();
        text.push_str(body);
        File::parse(&Layout::plain(), file.path().clone(), Ok(text.into()))
    }

    fn is_about_a_person(&self, note: &Note) -> bool {
        has_personal_type(note)
            || is_in_folder(note, &["user"])
            || note.note_type().is_none() && looks_personal(note)
    }

    fn read_export(&self, text: &str) -> Option<Result<Export, SourceError>> {
        Some(match serde_json::from_str::<ExportedStore>(text) {
            Ok(store) => Ok(store.files.into_iter().map(|file| (file.path, file.text)).collect()),
            Err(error) => Err(SourceError::new(None, error)),
        })
    }
}

fn with_escaped_backslashes(line: &str) -> String {
    let Some((key, rest)) = line.split_once(": \"") else { return line.to_owned() };
    let Some((value, end)) = rest.rsplit_once('"') else { return line.to_owned() };
    let value = value.replace('\\', r"\\").replace(r#"\\""#, r#"\""#);
    format!("{key}: \"{value}\"{end}")
}
