//! What is known of the notes while `pair` and `single` judge them.

use std::collections::BTreeMap;

use floppy_model::{Memory, Note, RelPath};
use floppy_quota::Quota;
use foldhash::HashMap;

use crate::graph::Links;
use crate::profile::Profiles;
use crate::{Kind, Options};

/// A proposal before it is ranked. Its notes are positions in [`Judge::profiles`].
pub(crate) struct Case {
    pub(crate) kind: Kind,
    pub(crate) notes: Vec<usize>,
    pub(crate) score: f32,
    pub(crate) reasons: Vec<String>,
}

pub(crate) struct Judge<'a> {
    pub(crate) memory: &'a Memory,
    pub(crate) options: &'a Options,
    pub(crate) quota: Quota,
    pub(crate) profiles: Profiles<'a>,
    pub(crate) links: Links<'a>,
    /// [`Options::alike`] by the notes' positions, the lower first.
    pub(crate) alike: HashMap<(usize, usize), f32>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(memory: &'a Memory, options: &'a Options, notes: &[&'a Note]) -> Self {
        Self {
            memory,
            options,
            quota: Quota::of(memory).unwrap_or_default(),
            profiles: Profiles::new(memory, notes),
            links: Links::new(memory, notes),
            alike: by_position(&options.alike, notes),
        }
    }

    pub(crate) fn note(&self, number: usize) -> &'a Note {
        self.profiles.all[number].note
    }

    pub(crate) fn reads(&self, number: usize) -> usize {
        self.options.heat.heat_of(self.note(number)).reads
    }
}

fn by_position(
    alike: &BTreeMap<[RelPath; 2], f32>,
    notes: &[&Note],
) -> HashMap<(usize, usize), f32> {
    let positions: HashMap<&RelPath, usize> =
        notes.iter().map(|note| note.path()).zip(0..).collect();
    let placed = alike.iter().filter_map(|([first, second], cosine)| {
        let (a, b) = (*positions.get(first)?, *positions.get(second)?);
        (a != b).then_some(((a.min(b), a.max(b)), *cosine))
    });
    placed.collect()
}
