//! Tells the findings that a change brings from those that were there.

use std::collections::BTreeSet;

use floppy_lint::{Diagnostic, Findings, Linter, Surroundings};
use floppy_model::{Document, File, Location, Memory, Text, Unreadable};

/// A memory and the status files outside it, as they are on disk or in a commit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Version<'a> {
    /// The memory.
    pub memory: &'a Memory,
    /// The status files that are kept outside its folder.
    pub statuses: &'a [(Location, Result<Text, Unreadable>)],
}

impl<'a> Version<'a> {
    /// A memory with no status file outside it.
    pub fn of(memory: &'a Memory) -> Self {
        Self { memory, statuses: &[] }
    }

    /// The same, with these status files.
    pub fn with_statuses(self, statuses: &'a [(Location, Result<Text, Unreadable>)]) -> Self {
        Self { statuses, ..self }
    }

    /// Whether lint would find the same in both.
    pub(crate) fn is_same(self, other: Self) -> bool {
        let files = self.memory.files().iter().map(content);
        let statuses = self.statuses.iter().map(status_content);
        files.eq(other.memory.files().iter().map(content))
            && statuses.eq(other.statuses.iter().map(status_content))
    }
}

fn content(file: &File) -> impl PartialEq {
    let is_plain_utf8 = file.document().map(|document| document.text().is_plain_utf8());
    (file.path(), file.document().map(Document::as_str), is_plain_utf8, file.unreadable())
}

fn status_content((location, text): &(Location, Result<Text, Unreadable>)) -> impl PartialEq {
    (location, text.as_ref().map(Text::as_str))
}

/// What a change brings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The findings that are new, or whose ceiling is passed by more than before.
    pub brought: Findings,
    /// How many others there are, which were there before.
    pub earlier: usize,
}

/// A linter, applied to changes.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub(crate) linter: &'a Linter,
    surroundings: &'a dyn Fn() -> Surroundings,
}

impl<'a> Gate<'a> {
    /// `surroundings` gives what every version has in common. Each brings its own status files.
    pub fn new(linter: &'a Linter, surroundings: &'a dyn Fn() -> Surroundings) -> Self {
        Self { linter, surroundings }
    }

    /// The findings of `after` that `before` does not have.
    pub fn compare(&self, before: Version, after: Version) -> Comparison {
        self.compare_with(self, before, after)
    }

    /// As [`Gate::compare`], where `before` has the surroundings of `earlier`, such as the code of its day.
    pub fn compare_with(&self, earlier: &Gate, before: Version, after: Version) -> Comparison {
        let found = self.lint(after, |_| true);
        let brought = earlier.without_those_of(before, &found);
        Comparison { earlier: found.diagnostics().len() - brought.diagnostics().len(), brought }
    }

    /// Those of `found` that `other` does not have. Only the rules that found something are run on it.
    pub(crate) fn without_those_of(&self, other: Version, found: &Findings) -> Findings {
        let rules: BTreeSet<&str> = found.diagnostics().iter().map(Diagnostic::rule).collect();
        if rules.is_empty() {
            return found.clone();
        }
        found.since(&self.lint(other, |rule| rules.contains(rule)))
    }

    pub(crate) fn lint(&self, version: Version, runs: impl Fn(&str) -> bool) -> Findings {
        self.linter.check_only(version.memory, &self.surroundings_of(version), runs)
    }

    pub(crate) fn surroundings_of(&self, version: Version) -> Surroundings {
        (self.surroundings)().with_statuses(version.statuses.to_vec())
    }
}

/// `committed`, with the files of the scopes that are outside git taken from `on_disk`.
///
/// Such scopes have no committed state, so both sides of a change use the files on disk.
/// `scopes_in_git` are the folders of the private and common scopes that a store does hold.
pub fn with_files_outside_git(
    committed: &Memory,
    on_disk: &Memory,
    scopes_in_git: &[&str],
) -> Memory {
    let layout = on_disk.layout();
    let is_outside_git = |file: &&File| {
        let is_in_store = scopes_in_git.iter().any(|dir| file.path().inside(dir).is_some());
        !is_in_store && !layout.scope(file.path()).is_corpus()
    };
    let outside_git = on_disk.files().iter().filter(is_outside_git);
    Memory::new(layout.clone(), outside_git.chain(committed.files()).cloned())
}
