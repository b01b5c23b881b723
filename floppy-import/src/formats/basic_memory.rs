//! A basic-memory project: notes with a `title` and a `permalink`, by which they are linked.

use floppy_model::{Memory, Note};

use crate::importer::{Importer, Sign, has_fields};

pub(super) struct BasicMemory;

impl Importer for BasicMemory {
    fn recognise(&self, folder: &Memory) -> Option<Sign> {
        if has_fields(folder, &["permalink", "title"]) { Some(Sign::Fields) } else { None }
    }

    /// A permalink may start with the project's name, which a link leaves out.
    fn link_name<'a>(&self, note: &'a Note) -> Option<&'a str> {
        let (_project, rest) = note.value("permalink")?.split_once('/')?;
        Some(rest)
    }
}
