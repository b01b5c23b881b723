//! The one note that a dead link can only have meant.

use floppy_model::{Document, Link, LinkForm, LinkKind, Memory, Note, NoteType, Splice};

use crate::Context;

/// The repair for a dead `link`, if one note replaced its target or has its file name.
pub(super) fn retarget(context: &Context, document: &Document, link: &Link) -> Option<Splice> {
    let memory = context.memory();
    let from = document.path();
    let is_path = link.kind() == LinkKind::Markdown;
    // A path that leaves the memory, or names a project file, is about something else.
    let named = memory.resolver().named_path(from.dir(), link)?;
    if is_path && context.is_in_project(from, link) == Some(true) {
        return None;
    }
    let [note] = meant_notes(memory, named.file_name())[..] else { return None };
    let here = memory.layout().scope(from);
    if note.path() == from
        || note.scope().is_private() && !here.is_private()
        || is_path && here.is_corpus() && !note.scope().is_corpus()
    {
        return None;
    }
    let form = if link.target().starts_with('/') {
        LinkForm::ProjectRoot
    } else if is_path {
        LinkForm::Relative
    } else {
        LinkForm::FileName
    };
    memory.resolver().retarget(document, link, from.dir(), form, note.path())
}

/// The notes that replaced `name`, or else have it, or else have it after a type as in `user_name`.
fn meant_notes<'a>(memory: &'a Memory, name: &str) -> Vec<&'a Note> {
    let mut found = memory.heirs(name);
    if found.is_empty() {
        found = memory.candidates("", name);
    }
    if found.is_empty() {
        for kind in NoteType::NAMES {
            found.extend(memory.candidates("", &format!("{kind}_{name}")));
        }
    }
    found
}
