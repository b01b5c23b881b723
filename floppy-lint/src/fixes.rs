//! Where a rule puts its repairs. One that would cross a ceiling is held back.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::Editor;
use floppy_index::{Load, NewPointer};
use floppy_model::{Document, Plan, RelPath, Role, Splice, parent_dir, splice};
use floppy_quota::Quota;

use crate::Context;

/// Something that has a ceiling.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    /// The characters of the corpus or of one half.
    Corpus(Option<String>),
    Note(RelPath),
    RouterChars(RelPath),
    RouterLines(RelPath),
    /// The pointers in the index of a folder.
    Pointers(String),
}

/// Collects one rule's repairs to one state of the memory.
pub struct Fixes<'a> {
    context: &'a Context<'a>,
    allows_unsafe: bool,
    covers: &'a dyn Fn(&RelPath) -> bool,
    splices: BTreeMap<RelPath, Vec<Splice>>,
    pointers: Vec<NewPointer>,
    /// Each measure that a repair has touched, as it will be, with its ceiling.
    measured: BTreeMap<Measure, (isize, Option<usize>)>,
    pub(crate) made: usize,
    pub(crate) held_back: BTreeSet<RelPath>,
}

impl<'a> Fixes<'a> {
    pub(crate) fn new(
        context: &'a Context<'a>,
        allows_unsafe: bool,
        covers: &'a dyn Fn(&RelPath) -> bool,
    ) -> Self {
        let (splices, pointers, measured, held_back) = Default::default();
        Self { context, allows_unsafe, covers, splices, pointers, measured, made: 0, held_back }
    }

    /// Whether repairs that need judgment, or that drop text, were asked for.
    pub fn allows_unsafe(&self) -> bool {
        self.allows_unsafe
    }

    /// Whether the rule is on for this file. Repairs to other files are ignored.
    pub fn covers(&self, path: &RelPath) -> bool {
        (self.covers)(path)
    }

    /// One repair, whose edits land together or not at all. The first is in the file at fault.
    pub fn edit<'d>(&mut self, edits: impl IntoIterator<Item = (&'d Document, Splice)>) {
        let old = |(document, change): &(&'d Document, Splice)| {
            document.as_str().get(change.range.clone()).unwrap_or_default()
        };
        let edits: Vec<(&Document, Splice)> =
            edits.into_iter().filter(|edit| old(edit) != edit.1.text).collect();
        let Some(at_fault) =
            edits.first().map(|(document, _)| document.path()).filter(|path| self.covers(path))
        else {
            return;
        };
        let mut growth = Vec::new();
        for edit in &edits {
            let (path, new) = (edit.0.path(), edit.1.text.as_str());
            let more = |count: fn(&str) -> usize| {
                count(new).cast_signed() - count(old(edit)).cast_signed()
            };
            let chars = more(|text| text.chars().filter(|c| *c != '\r').count());
            let layout = self.context.memory().layout();
            if let Some(half) = layout.half(path).filter(|_| layout.role(path) == Role::Note) {
                growth.extend(
                    [
                        Measure::Corpus(None),
                        Measure::Corpus(Some(half.to_owned())),
                        Measure::Note(path.clone()),
                    ]
                    .map(|measure| (measure, chars)),
                );
            }
            growth.extend([
                (Measure::RouterChars(path.clone()), chars),
                (Measure::RouterLines(path.clone()), more(|text| text.matches('\n').count())),
            ]);
        }
        if self.take(at_fault, growth) {
            edits.into_iter().for_each(|(document, change)| {
                self.splices.entry(document.path().clone()).or_default().push(change)
            });
        }
    }

    /// One repair that gives a file a new text.
    pub fn rewrite(&mut self, document: &Document, text: String) {
        self.edit([(document, Splice::new(0..document.as_str().len(), text))]);
    }

    /// One repair that adds a pointer to the index of its target's folder.
    pub fn point(&mut self, pointer: NewPointer) {
        let (memory, target) = (self.context.memory(), pointer.target().clone());
        let mut dir = if memory.layout().role(&target) == Role::Index {
            parent_dir(target.dir()).to_owned()
        } else {
            target.dir().to_owned()
        };
        let line_max = self
            .context
            .quota()
            .map_or(Quota::default().pointer_line_max(), Quota::pointer_line_max);
        let mut growth = Vec::new();
        loop {
            let is_planned = self.measured.contains_key(&Measure::Pointers(dir.clone()));
            growth.push((Measure::Pointers(dir.clone()), 1));
            let index = self.context.tree().index_of(&dir);
            if let Some(index) = index {
                // A first pointer comes after a blank line.
                let lines = 1 + isize::from(!is_planned && index.entries().next().is_none());
                let chars = if growth.len() == 1 {
                    pointer.line(&dir, line_max).chars().count()
                } else {
                    line_max
                };
                growth.extend([
                    (Measure::RouterChars(index.path().clone()), chars.cast_signed() + lines),
                    (Measure::RouterLines(index.path().clone()), lines),
                ]);
            }
            // A new index needs a pointer of its own.
            if index.is_some() || is_planned || dir.is_empty() {
                break;
            }
            dir = parent_dir(&dir).to_owned();
        }
        if self.covers(&target) && self.take(&target, growth) {
            self.pointers.push(pointer);
        }
    }

    /// Books the growth, unless it passes a ceiling. Notes that are over already may still be mended.
    fn take(&mut self, at_fault: &RelPath, growth: Vec<(Measure, isize)>) -> bool {
        let mut booked = BTreeMap::new();
        for (measure, more) in growth {
            let known = booked.get(&measure).or(self.measured.get(&measure)).copied();
            let (used, cap) = known.unwrap_or_else(|| self.measure(&measure));
            let is_over = |used: isize| cap.is_some_and(|cap| used > cap.cast_signed());
            let is_of_notes = matches!(measure, Measure::Corpus(_) | Measure::Note(_));
            if more > 0 && is_over(used + more) && !(is_of_notes && is_over(used)) {
                self.held_back.insert(at_fault.clone());
                return false;
            }
            booked.insert(measure, (used + more, cap));
        }
        self.measured.extend(booked);
        self.made += 1;
        true
    }

    fn measure(&self, measure: &Measure) -> (isize, Option<usize>) {
        let (memory, tree, quota) =
            (self.context.memory(), self.context.tree(), self.context.quota());
        let router = |path: &RelPath| {
            tree.index(path.as_str())
                .filter(|index| index.is_router())
                .map(|index| index.document())
        };
        let (used, cap) = match measure {
            Measure::Corpus(half) => (
                self.context.usage().chars(half.as_deref()),
                quota.and_then(|quota| quota.chars_max(half.as_deref())),
            ),
            Measure::Note(path) => (
                memory.document(path.as_str()).map_or(0, Document::size),
                quota.and_then(Quota::note_chars_max),
            ),
            Measure::RouterChars(path) => router(path).map_or((0, None), |router| {
                (router.size(), Some(memory.config().index_chars_max()))
            }),
            Measure::RouterLines(path) => router(path).map_or((0, None), |router| {
                (router.as_str().lines().count(), Some(Load::LINES_MAX))
            }),
            Measure::Pointers(dir) => (
                tree.index_of(dir).map_or(0, |index| index.entries().count()),
                quota.and_then(Quota::pointers_max),
            ),
        };
        (used.cast_signed(), cap)
    }

    /// The repairs as a plan. It is empty if they would leave a file unreadable.
    pub(crate) fn plan(&mut self) -> Plan {
        let (memory, mut edits) = (self.context.memory(), Plan::new());
        for (path, splices) in std::mem::take(&mut self.splices) {
            if let Some(document) = memory.document(path.as_str()) {
                edits.write(&path, Some(document.text()), &splice(document.as_str(), splices));
            }
        }
        let mut editor = Editor::new(memory);
        let applied =
            editor.apply(edits).and_then(|()| editor.point(std::mem::take(&mut self.pointers)));
        applied.map(|()| editor.into_plan()).unwrap_or_default()
    }
}

/// What `--fix` would do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repairs {
    /// All the changes.
    pub plan: Plan,
    /// How many repairs each rule made.
    pub made: BTreeMap<&'static str, usize>,
    /// The files whose repair would cross a ceiling.
    pub held_back: BTreeSet<RelPath>,
}
