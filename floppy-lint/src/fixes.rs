//! Where a rule puts its repairs. One that would cross a ceiling is held back.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::Editor;
use floppy_index::NewPointer;
use floppy_model::{Document, Plan, RelPath, Splice, splice};

use crate::Context;
use crate::budget::Budget;

/// The edits of one repair. The first is in the file at fault.
pub(crate) type Repair = Vec<(RelPath, Splice)>;

/// Collects one rule's repairs to one state of the memory.
pub struct Fixes<'a> {
    context: &'a Context<'a>,
    allows_unsafe: bool,
    covers: Box<dyn Fn(&RelPath) -> bool + 'a>,
    budget: Budget<'a>,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) pointers: Vec<NewPointer>,
    pub(crate) held_back: BTreeSet<RelPath>,
}

impl<'a> Fixes<'a> {
    pub(crate) fn new(
        context: &'a Context<'a>,
        allows_unsafe: bool,
        covers: impl Fn(&RelPath) -> bool + 'a,
    ) -> Self {
        Self {
            context,
            allows_unsafe,
            covers: Box::new(covers),
            budget: Budget::new(context),
            repairs: Vec::new(),
            pointers: Vec::new(),
            held_back: BTreeSet::new(),
        }
    }

    /// Whether repairs that need judgment, or that drop text, were asked for.
    ///
    /// A repair that a rule proposes only when this is true is graded as unsafe.
    pub fn allows_unsafe(&self) -> bool {
        self.allows_unsafe
    }

    /// Whether the rule is on for this file. Repairs to other files are ignored.
    pub fn covers(&self, path: &RelPath) -> bool {
        (self.covers)(path)
    }

    /// One repair, whose edits land together or not at all. The first is in the file at fault.
    ///
    /// It becomes the [`fix`](crate::Diagnostic::fix) of the finding that its first edit touches.
    pub fn edit<'d>(&mut self, edits: impl IntoIterator<Item = (&'d Document, Splice)>) {
        let mut edits: Vec<(&Document, Splice)> = edits.into_iter().collect();
        edits.retain(|(document, splice)| {
            document.as_str().get(splice.range.clone()).unwrap_or_default() != splice.text
        });
        let Some((at_fault, _)) = edits.first() else { return };
        if !self.covers(at_fault.path()) {
            return;
        }
        if !self.budget.book_edits(&edits) {
            self.held_back.insert(at_fault.path().clone());
            return;
        }
        let repair = edits.into_iter().map(|(document, splice)| (document.path().clone(), splice));
        self.repairs.push(repair.collect());
    }

    /// One repair that gives a file a new text.
    pub fn rewrite(&mut self, document: &Document, text: String) {
        self.edit([(document, Splice::new(0..document.as_str().len(), text))]);
    }

    /// One repair that adds a pointer to the index of its target's folder.
    pub fn point(&mut self, pointer: NewPointer) {
        if !self.covers(pointer.target()) {
            return;
        }
        if self.budget.book_pointer(&pointer) {
            self.pointers.push(pointer);
        } else {
            self.held_back.insert(pointer.target().clone());
        }
    }

    /// Lets repairs fill an index past its ceilings, since it is split afterwards.
    pub(crate) fn let_indexes_grow(&mut self) {
        self.budget.limits_indexes = false;
    }

    /// How many repairs it holds.
    pub(crate) fn len(&self) -> usize {
        self.repairs.len() + self.pointers.len()
    }

    /// The repairs as a plan. It is empty if they would leave a file unreadable.
    pub(crate) fn into_plan(self) -> Plan {
        let memory = self.context.memory();
        let mut by_file: BTreeMap<RelPath, Vec<Splice>> = BTreeMap::new();
        for (path, splice) in self.repairs.into_iter().flatten() {
            by_file.entry(path).or_default().push(splice);
        }
        let mut edits = Plan::new();
        for (path, splices) in by_file {
            if let Some(document) = memory.document(path.as_str()) {
                edits.write(&path, Some(document.text()), &splice(document.as_str(), splices));
            }
        }
        let mut editor = Editor::new(memory);
        if editor.apply(edits).is_err() || editor.point(self.pointers).is_err() {
            return Plan::new();
        }
        editor.into_plan()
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
    /// The files that get no repair, since that would bring more errors than it mends.
    pub spared: BTreeSet<RelPath>,
}
