//! The room that is left under each ceiling, as repairs use it up.

use std::collections::BTreeMap;

use floppy_index::{Load, NewPointer};
use floppy_model::{Document, RelPath, Role, Splice, parent_dir};
use floppy_quota::Quota;

use crate::Context;

/// Something that has a ceiling.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    /// The characters of the corpus or of one half.
    Corpus(Option<String>),
    Note(RelPath),
    RouterChars(RelPath),
    RouterUnits(RelPath),
    RouterLines(RelPath),
    /// The pointers in the index of a folder.
    Pointers(String),
}

#[derive(Clone, Copy)]
struct Use {
    used: isize,
    ceiling: Option<usize>,
}

impl Use {
    fn new(used: usize, ceiling: Option<usize>) -> Self {
        Self { used: used.cast_signed(), ceiling }
    }

    fn is_over(self) -> bool {
        self.ceiling.is_some_and(|ceiling| self.used > ceiling.cast_signed())
    }
}

/// Keeps one rule's repairs under the ceilings.
pub(crate) struct Budget<'a> {
    context: &'a Context<'a>,
    /// Each measure as it is now. Measuring reads a whole file, so it is done once.
    measured: BTreeMap<Measure, Use>,
    /// Each measure that a repair has touched, as it will be.
    booked: BTreeMap<Measure, Use>,
    /// Whether the ceilings of indexes count, as those of notes always do.
    pub(crate) limits_indexes: bool,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        Self { context, measured: BTreeMap::new(), booked: BTreeMap::new(), limits_indexes: true }
    }

    /// Books what these edits add, or returns false if that would pass a ceiling.
    pub(crate) fn book_edits(&mut self, edits: &[(&Document, Splice)]) -> bool {
        let layout = self.context.memory().layout();
        let mut growth = Vec::new();
        for (document, splice) in edits {
            let path = document.path();
            let old = document.as_str().get(splice.range.clone()).unwrap_or_default();
            let chars = char_count(&splice.text) - char_count(old);
            let lines = line_count(&splice.text) - line_count(old);
            if layout.role(path) == Role::Note
                && let Some(half) = layout.half(path)
            {
                growth.push((Measure::Corpus(None), chars));
                growth.push((Measure::Corpus(Some(half.to_owned())), chars));
                growth.push((Measure::Note(path.clone()), chars));
            }
            growth.push((Measure::RouterChars(path.clone()), chars));
            let units = unit_count(&splice.text) - unit_count(old);
            growth.push((Measure::RouterUnits(path.clone()), units));
            growth.push((Measure::RouterLines(path.clone()), lines));
        }
        self.book(growth)
    }

    /// The same for a new pointer, and for the pointers to any new index that it needs.
    pub(crate) fn book_pointer(&mut self, pointer: &NewPointer) -> bool {
        let target = pointer.target();
        let is_index = self.context.memory().layout().role(target) == Role::Index;
        let own_dir = if is_index { parent_dir(target.dir()) } else { target.dir() };
        let line_max = self.context.quota().unwrap_or(&Quota::default()).pointer_line_max();
        let mut growth = Vec::new();
        let mut dir = own_dir;
        loop {
            let pointers = Measure::Pointers(dir.to_owned());
            let is_planned = self.booked.contains_key(&pointers);
            growth.push((pointers, 1));
            if let Some(index) = self.context.tree().index_of(dir) {
                // A first pointer comes after a blank line.
                let is_first = !is_planned && index.entries().next().is_none();
                let lines = if is_first { 2 } else { 1 };
                let (chars, units) = if dir == own_dir {
                    let line = pointer.line(dir, line_max);
                    (char_count(&line), unit_count(&line))
                } else {
                    (line_max.cast_signed(), line_max.cast_signed())
                };
                let line_ends = lines * unit_count(index.document().text().newline());
                growth.push((Measure::RouterChars(index.path().clone()), chars + lines));
                growth.push((Measure::RouterUnits(index.path().clone()), units + line_ends));
                growth.push((Measure::RouterLines(index.path().clone()), lines));
                break;
            }
            if is_planned || dir.is_empty() {
                break;
            }
            // A new index needs a pointer of its own.
            dir = parent_dir(dir);
        }
        self.book(growth)
    }

    fn book(&mut self, growth: Vec<(Measure, isize)>) -> bool {
        let mut tried = BTreeMap::new();
        for (measure, more) in growth {
            let before = match tried.get(&measure) {
                Some(known) => *known,
                None => self.current(&measure),
            };
            let after = Use { used: before.used + more, ..before };
            // Notes that are over a ceiling already may still be mended.
            let is_of_notes = matches!(measure, Measure::Corpus(_) | Measure::Note(_));
            let is_excused = if is_of_notes { before.is_over() } else { !self.limits_indexes };
            if more > 0 && after.is_over() && !is_excused {
                return false;
            }
            tried.insert(measure, after);
        }
        self.booked.extend(tried);
        true
    }

    fn current(&mut self, measure: &Measure) -> Use {
        if let Some(known) = self.booked.get(measure).or(self.measured.get(measure)) {
            return *known;
        }
        let found = self.measure(measure);
        self.measured.insert(measure.clone(), found);
        found
    }

    fn measure(&self, measure: &Measure) -> Use {
        let memory = self.context.memory();
        let quota = self.context.quota();
        match measure {
            Measure::Corpus(half) => {
                let used = self.context.usage().chars(half.as_deref());
                Use::new(used, quota.and_then(|quota| quota.chars_max(half.as_deref())))
            }
            Measure::Note(path) => {
                let used = memory.document(path.as_str()).map_or(0, Document::size);
                Use::new(used, quota.and_then(Quota::note_chars_max))
            }
            Measure::RouterChars(path) => {
                self.router(path, |load| load.chars, memory.config().index_chars_max())
            }
            Measure::RouterUnits(path) => self.router(path, |load| load.units, Load::UNITS_MAX),
            Measure::RouterLines(path) => self.router(path, |load| load.lines, Load::LINES_MAX),
            Measure::Pointers(dir) => {
                let index = self.context.tree().index_of(dir);
                let used = index.map_or(0, |index| index.entries().count());
                Use::new(used, quota.and_then(Quota::pointers_max))
            }
        }
    }

    /// Any other file has no such ceiling.
    fn router(&self, path: &RelPath, used: fn(Load) -> usize, ceiling: usize) -> Use {
        match self.context.tree().index(path.as_str()) {
            Some(index) if index.is_router() => {
                Use::new(used(Load::by_host(index.document().as_str())), Some(ceiling))
            }
            _ => Use::new(0, None),
        }
    }
}

fn unit_count(text: &str) -> isize {
    text.encode_utf16().count().cast_signed()
}

fn char_count(text: &str) -> isize {
    text.chars().filter(|c| *c != '\r').count().cast_signed()
}

fn line_count(text: &str) -> isize {
    text.matches('\n').count().cast_signed()
}
