//! Lists the notes of a folder, each with the number of notes that link to it.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;

use floppy_repo::{Environment, Workspace};

fn main() -> Result<(), Box<dyn Error>> {
    let dir = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder")?);
    let workspace = Workspace::open(&Environment::from_process()?, &dir)?;
    let snapshot = workspace.snapshot();
    let memory = snapshot.memory();
    for note in memory.notes() {
        let backlinks = memory.link_graph().backlinks(note.path()).len();
        let headings = note.outline().len();
        println!("{}: {backlinks} backlinks, {headings} headings", note.path());
    }
    Ok(())
}
