//! Serena's memories: markdown files that name each other as `mem:NAME`.

use floppy_model::{File, Layout, Memory, Splice, splice};

use crate::importer::{Importer, Sign};

const REFERENCE: &str = "mem:";
/// Serena writes this from its own template.
const TEMPLATE: &str = "memory_maintenance.md";

pub(super) struct Serena;

impl Importer for Serena {
    fn homes(&self) -> &'static [&'static str] {
        &["/.serena/memories"]
    }

    fn recognise(&self, folder: &Memory) -> Option<Sign> {
        let has_reference =
            || folder.files().iter().any(|file| !references(file, folder).is_empty());
        (folder.file(TEMPLATE).is_some() || has_reference()).then_some(Sign::Folder)
    }

    fn exclusion(&self, file: &File) -> Option<&'static str> {
        (file.path().as_str() == TEMPLATE).then_some("it is the tool's own file, and no note")
    }

    fn repaired(&self, file: &File, folder: &Memory) -> File {
        let Some(document) = file.document() else { return file.clone() };
        let text = splice(document.as_str(), references(file, folder));
        File::parse(&Layout::plain(), file.path().clone(), Ok(text.into()))
    }
}

/// The edits that make a wikilink of each reference to a note of `folder`.
fn references(file: &File, folder: &Memory) -> Vec<Splice> {
    let Some(document) = file.document() else { return Vec::new() };
    let text = document.as_str();
    let mut splices = Vec::new();
    for (start, _) in text.match_indices(REFERENCE) {
        let rest = &text[start + REFERENCE.len()..];
        let name = rest
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_-/".contains(c))
            .next()
            .unwrap_or_default();
        let mut span = start..start + REFERENCE.len() + name.len();
        // The usual way to write one is as a code span, in which a wikilink would be none.
        let is_own_code = text[..start].ends_with('`') && text[span.end..].starts_with('`');
        if is_own_code {
            span = start - 1..span.end + 1;
        }
        let markdown = document.markdown();
        let is_in_code = markdown.code_block_at(start).is_some()
            || !is_own_code && markdown.code_spans().iter().any(|code| code.contains(&start));
        if !is_in_code
            && !text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && folder.find(name).is_some()
        {
            splices.push(Splice::new(span, format!("[[{name}]]")));
        }
    }
    splices
}
