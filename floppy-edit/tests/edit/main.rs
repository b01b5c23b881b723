//! Each step, on memories that are strings. Whole texts are compared, so that stray edits show.
#![allow(clippy::unwrap_used)]

mod adding;
mod bodies;
mod changing;
mod files;
mod moving;
mod regrouping;
mod splitting;
mod status;
mod titles;
mod triggers;

use floppy_edit::{EditError, Editor};
use floppy_model::Memory;

/// The memory after `steps`.
#[track_caller]
fn edited<T>(memory: &Memory, steps: impl FnOnce(&mut Editor) -> Result<T, EditError>) -> Memory {
    let mut editor = Editor::new(memory);
    steps(&mut editor).unwrap();
    memory.after(editor.plan())
}

/// The reason why `steps` are refused, once it is known that they left nothing behind.
#[track_caller]
fn refusal<T>(memory: &Memory, steps: impl FnOnce(&mut Editor) -> Result<T, EditError>) -> String {
    let mut editor = Editor::new(memory);
    let error = steps(&mut editor).err().unwrap();
    assert!(editor.plan().is_empty());
    error.to_string()
}

fn body<'a>(memory: &'a Memory, slug: &str) -> &'a str {
    memory.find(slug).unwrap().body()
}
