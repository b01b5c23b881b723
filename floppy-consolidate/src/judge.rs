//! What is known of the notes while they are judged.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use floppy_model::{Memory, Note, RelPath, Thousands, count};
use floppy_quota::Quota;
use foldhash::HashMap;

use crate::graph::Links;
use crate::profile::Profiles;
use crate::{Kind, Options, RuleFile};

/// A proposal before it is ranked. Its notes are positions in [`Judge::profiles`].
pub(crate) struct Case {
    pub(crate) kind: Kind,
    pub(crate) notes: Vec<usize>,
    pub(crate) score: f32,
    pub(crate) reasons: Vec<String>,
    /// Whether it is of two notes that say one thing, which more notes may say too.
    pub(crate) is_repeat: bool,
    pub(crate) cover: Option<Cover>,
}

/// The place in a rule file that says what a note says.
pub(crate) struct Cover {
    /// The file's position in [`Options::rules`].
    pub(crate) file: usize,
    pub(crate) span: Range<usize>,
}

impl Case {
    pub(crate) fn new(kind: Kind, notes: Vec<usize>, score: f32, reasons: Vec<String>) -> Self {
        Self { kind, notes, score, reasons, is_repeat: false, cover: None }
    }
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

    pub(crate) fn notes(&self, numbers: &[usize]) -> Vec<&'a Note> {
        numbers.iter().map(|number| self.note(*number)).collect()
    }

    pub(crate) fn rule_file(&self, case: &Case) -> Option<&'a RuleFile> {
        case.cover.as_ref().map(|cover| &self.options.rules[cover.file])
    }

    pub(crate) fn is_declined(&self, numbers: &[usize]) -> bool {
        self.options.record.has_declined(&self.notes(numbers))
    }

    /// How close two notes are in subject, from 0 to 1.
    pub(crate) fn closeness(&self, a: usize, b: usize) -> f32 {
        let by_words = self.profiles.all[a].lead.cosine(&self.profiles.all[b].lead);
        by_words.max(self.by_meaning(a, b))
    }

    /// The model's cosine of two notes, on the scale of a cosine of words.
    ///
    /// Distinct notes of one project are often close in meaning. On real memories each lower floor
    /// that was tried cost precision.
    pub(crate) fn by_meaning(&self, a: usize, b: usize) -> f32 {
        const UNRELATED: f32 = 0.8;
        let meaning = self.alike.get(&ordered(a, b));
        meaning.map_or(0.0, |meaning| (meaning - UNRELATED) / (1.0 - UNRELATED))
    }

    /// The one of `notes` that most depends on, and why.
    pub(crate) fn survivor(&self, notes: &[usize]) -> (usize, String) {
        let measures = |it: usize| [self.links.backlinks(it), self.reads(it), self.note(it).size()];
        let mut ranked: Vec<_> = notes.iter().map(|it| (measures(*it), *it)).collect();
        ranked.sort_by_key(|(measures, _)| Reverse(*measures));
        let (best, kept) = ranked[0];
        let (next, _) = ranked[1];
        for (position, noun) in ["backlink", "read", "character"].into_iter().enumerate() {
            if best[position] != next[position] {
                let more = count(best[position], noun);
                return (kept, format!("it has {more} against {}", Thousands(next[position])));
            }
        }
        (kept, "they are level, and it comes first".to_owned())
    }

    /// The most characters that a note should have.
    pub(crate) fn note_chars_max(&self) -> usize {
        self.quota.note_chars_max().unwrap_or(10_000)
    }

    /// A warning if `notes` together are longer than one note should be.
    pub(crate) fn excess(&self, notes: &[usize]) -> Option<String> {
        let chars: usize = self.notes(notes).iter().map(|note| note.size()).sum();
        let advice =
            || format!("together they have {}, so give a summary", count(chars, "character"));
        (chars > self.note_chars_max()).then(advice)
    }
}

/// A pair with the lower number first.
pub(crate) fn ordered(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

fn by_position(
    alike: &BTreeMap<[RelPath; 2], f32>,
    notes: &[&Note],
) -> HashMap<(usize, usize), f32> {
    let positions: HashMap<&RelPath, usize> =
        notes.iter().map(|note| note.path()).zip(0..).collect();
    let placed = alike.iter().filter_map(|([first, second], cosine)| {
        let (a, b) = (*positions.get(first)?, *positions.get(second)?);
        (a != b).then_some((ordered(a, b), *cosine))
    });
    placed.collect()
}
