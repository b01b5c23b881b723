//! Lists the notes of a folder, the oldest evidence first.
//!
//! `cargo run -p floppy-model --example oldest_evidence -- DIR`

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use floppy_model::{File, Layout, Memory, Note, RelPath, Unreadable};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::args_os().nth(1).ok_or("give a folder of notes")?);
    let (layout, mut files) = (Layout::plain(), Vec::new());
    read(&root, &root, &layout, &mut files)?;
    let memory = Memory::new(layout, files);

    let mut notes: Vec<&Note> = memory.notes().collect();
    notes.sort_by_key(|note| note.as_of());
    for note in notes {
        let date = note.as_of().map_or("undated".to_owned(), |date| date.to_string());
        println!("{date:10}  {}: {}", note.slug(), floppy_model::one_line(note.summary()));
    }
    Ok(())
}

/// The model touches no disk, so the caller brings the bytes, or the reason that there are none.
fn read(root: &Path, dir: &Path, layout: &Layout, files: &mut Vec<File>) -> std::io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            read(root, &entry.path(), layout, files)?;
        } else if let Some(path) = RelPath::below(root, &entry.path()).filter(RelPath::is_markdown)
        {
            let bytes =
                fs::read(entry.path()).map_err(|error| Unreadable::Access(error.to_string()));
            files.push(File::parse(layout, path, bytes));
        }
    }
    Ok(())
}
