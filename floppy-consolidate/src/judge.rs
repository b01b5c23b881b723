//! What is known of the notes while `pair` and `single` judge them.

use floppy_model::{Memory, Note};
use floppy_quota::Quota;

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
}

impl<'a> Judge<'a> {
    pub(crate) fn new(memory: &'a Memory, options: &'a Options, notes: &[&'a Note]) -> Self {
        Self {
            memory,
            options,
            quota: Quota::of(memory).unwrap_or_default(),
            profiles: Profiles::new(memory, notes),
            links: Links::new(memory, notes),
        }
    }

    pub(crate) fn note(&self, number: usize) -> &'a Note {
        self.profiles.all[number].note
    }

    pub(crate) fn reads(&self, number: usize) -> usize {
        self.options.heat.heat_of(self.note(number)).reads
    }
}
