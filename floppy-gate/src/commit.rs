//! Rules on the findings that a commit brings.

use floppy_lint::{Diagnostic, Findings, Severity};
use floppy_model::{ChangeKind, Document, Location, Memory, QUOTA_FILE};
use floppy_quota::{Raise, Usage};

use crate::{Gate, Version};

/// A commit that is yet to be made, and the work tree that it is taken from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProposedCommit<'a> {
    /// The memory at `HEAD`.
    pub before: Version<'a>,
    /// The memory as the commit leaves it.
    pub after: Version<'a>,
    /// The memory on disk, with every uncommitted change.
    pub on_disk: Version<'a>,
    /// The files that were chosen for the commit, and what it does to each.
    pub chosen: Vec<(&'a Location, ChangeKind)>,
    /// Whether any watched change is left out of it.
    pub leaves_changes_out: bool,
    /// The files that should be committed, and that git ignores.
    pub ignored: Vec<&'a Location>,
}

impl<'a> ProposedCommit<'a> {
    /// A commit that leaves nothing out.
    pub fn new(before: Version<'a>, after: Version<'a>, on_disk: Version<'a>) -> Self {
        Self {
            before,
            after,
            on_disk,
            chosen: Vec::new(),
            leaves_changes_out: false,
            ignored: Vec::new(),
        }
    }
}

/// What a finding that a commit brings means for that commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It is only a warning.
    Warning,
    /// It is an error that goes once another session commits its own note, so it stops nothing.
    AwaitsOtherCommit,
    /// It is an error that would go if the changes that were left out were committed too.
    NeedsOtherFiles,
    /// It is an error that must be mended.
    Error,
    /// It is there only because git ignores a file.
    CausedByIgnoredFile,
}

/// What the gate makes of a commit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// The findings that the commit brings, errors first.
    pub brought: Vec<(Diagnostic, Ruling)>,
    /// The raises in `quota.lock` that the ratchet's rule does not allow.
    pub illegal_raises: Vec<Raise>,
    /// The errors on disk that the commit does not bring.
    pub other_errors: Vec<Diagnostic>,
}

impl Verdict {
    /// Whether a file that git ignores is the cause of an error.
    pub fn needs_ignored_file(&self) -> bool {
        self.brought.iter().any(|(found, ruling)| {
            *ruling == Ruling::CausedByIgnoredFile && found.severity() == Severity::Error
        })
    }
}

impl Gate<'_> {
    /// Judges a commit by the memory that it leaves.
    ///
    /// That memory is linted in full. The one before it is linted only by the rules that found
    /// something, and the one on disk only for errors and only if it differs.
    pub fn judge(&self, commit: &ProposedCommit) -> Verdict {
        // Drift never stops a commit, and reading the cited code is slow.
        let is_gated = |rule: &str| !matches!(rule, "drifted-note" | "renamed-citation");
        let layout = commit.after.memory.layout();
        let found = self.lint(commit.after, is_gated);
        let brought = self.without_those_of(commit.before, &found);
        let on_disk = if commit.on_disk.is_same(commit.after) {
            found
        } else {
            self.lint(commit.on_disk, |rule| is_gated(rule) && self.linter.can_fail(rule, layout))
        };

        let not_on_disk = brought.since(&on_disk);
        let from_ignoring = self.caused_by_ignoring(&brought, commit);
        let rule_on = |found: &Diagnostic| {
            if from_ignoring.diagnostics().contains(found) {
                Ruling::CausedByIgnoredFile
            } else if found.severity() == Severity::Warning {
                Ruling::Warning
            } else if !commit.leaves_changes_out || !not_on_disk.diagnostics().contains(found) {
                Ruling::Error
            } else if is_in_shared_index(found, commit) {
                Ruling::AwaitsOtherCommit
            } else {
                Ruling::NeedsOtherFiles
            }
        };
        let mut other_errors = on_disk.since(&brought).diagnostics().to_vec();
        other_errors.retain(|found| found.severity() == Severity::Error);
        Verdict {
            brought: brought.diagnostics().iter().map(|it| (it.clone(), rule_on(it))).collect(),
            illegal_raises: illegal_raises(commit.before.memory, commit.after.memory),
            other_errors,
        }
    }

    /// The findings that would go away if git did not ignore any file.
    fn caused_by_ignoring(&self, brought: &Findings, commit: &ProposedCommit) -> Findings {
        if commit.ignored.is_empty() || !brought.failed() {
            return Findings::default();
        }
        let on_disk = commit.on_disk.memory;
        let paths = commit.ignored.iter().filter_map(|location| location.in_memory());
        let ignored = paths.filter_map(|path| on_disk.file(path.as_str()));
        let files = ignored.chain(commit.after.memory.files()).cloned();
        let whole = Memory::new(on_disk.layout().clone(), files);
        self.without_those_of(Version::of(&whole).with_statuses(commit.after.statuses), brought)
    }
}

/// The raises in `quota.lock` from `before` to `after` that the ratchet's rule does not allow.
pub fn illegal_raises(before: &Memory, after: &Memory) -> Vec<Raise> {
    let old = before.document(QUOTA_FILE).map_or("", Document::as_str);
    let new = after.document(QUOTA_FILE).map_or("", Document::as_str);
    if old == new {
        return Vec::new();
    }
    let mut raises = Raise::between(old, new, &Usage::of(after));
    raises.retain(|raise| !raise.legal);
    raises
}

/// Whether `found` is another session's pointer, in an index that this commit needs for a note of its own.
///
/// A git hook may stage the whole of such an index. Neither session should then wait for the other.
fn is_in_shared_index(found: &Diagnostic, commit: &ProposedCommit) -> bool {
    let Some(index) = found.location().and_then(Location::in_memory) else { return false };
    let is_below_index = |(location, kind): &(&Location, ChangeKind)| {
        let is_below = location.in_memory().is_some_and(|note| note.inside(index.dir()).is_some());
        is_below && *kind != ChangeKind::Edit
    };
    found.rule() == "dangling-pointer" && commit.chosen.iter().any(is_below_index)
}
