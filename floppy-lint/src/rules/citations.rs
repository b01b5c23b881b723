//! The citations that the rules on cited code look at.

use std::collections::BTreeMap;
use std::ops::Range;

use floppy_model::{Citation, CitationError, Memory, Note, RelPath, Subject};

/// One item of a note's `cites`.
pub(super) struct Item<'a, T = Citation> {
    pub(super) note: &'a Note,
    pub(super) span: Range<usize>,
    pub(super) value: T,
}

/// A memory's citations of its own project.
#[derive(Default)]
pub(super) struct Citations<'a> {
    pub(super) by_file: BTreeMap<RelPath, Vec<Item<'a>>>,
    pub(super) invalid: Vec<Item<'a, CitationError>>,
}

impl<'a> Citations<'a> {
    pub(super) fn of(memory: &'a Memory) -> Self {
        let mut all = Self::default();
        // A common note's code is in whichever project wrote it.
        for note in memory.notes().filter(|note| note.scope().subject == Subject::Project) {
            let Some(field) = note.field("cites") else { continue };
            for (text, span) in field.items() {
                match text.parse::<Citation>() {
                    Ok(value) => {
                        let items = all.by_file.entry(value.path().clone()).or_default();
                        items.push(Item { note, span, value });
                    }
                    Err(value) => all.invalid.push(Item { note, span, value }),
                }
            }
        }
        all
    }
}
