//! Renames a note and repairs the links to it, in a scratch folder.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::fs;

use floppy_edit::{Editor, Slug, Whereabouts};
use floppy_repo::{Environment, Workspace};

fn main() -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let notes = tempfile::tempdir()?;
    fs::write(notes.path().join("pool.md"), "The pool has 20 connections.\n")?;
    fs::write(notes.path().join("load.md"), "Load tests drain the [[pool]].\n")?;
    let workspace = Workspace::open(&Environment::new(home.path(), home.path()), notes.path())?;

    // Lock before reading, or the plan may rest on text that has changed.
    let guard = workspace.lock()?;
    let snapshot = guard.snapshot();
    let note = workspace.site().find_current_note(snapshot.memory(), "pool")?;
    let mut editor = Editor::new(snapshot.memory());
    editor.relocate(note.path(), Some(&Slug::new("db-pool")?), &Whereabouts::default())?;

    print!("{}", editor.plan().diff(str::to_owned));
    guard.apply(editor.plan(), "rename pool")?;
    let load = fs::read_to_string(notes.path().join("load.md"))?;
    assert_eq!(load, "Load tests drain the [[db-pool]].\n");
    Ok(())
}
