//! Claude Code's auto-memory: a `MEMORY.md` that points at the notes beside it.

use floppy_model::Memory;

use crate::importer::{Importer, Sign};

pub(super) struct Claude;

impl Importer for Claude {
    fn aliases(&self) -> &'static [&'static str] {
        &["claude-code", "auto-memory"]
    }

    fn recognise(&self, folder: &Memory) -> Option<Sign> {
        if folder.router().is_some() { Some(Sign::Index) } else { None }
    }

    fn has_type_prefixes(&self) -> bool {
        true
    }
}
