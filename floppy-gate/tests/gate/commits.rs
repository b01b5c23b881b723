//! What a commit is refused for.

use std::sync::{Arc, Mutex};

use floppy_gate::{
    Gate, ProposedCommit, Ruling, Verdict, Version, journal_without_status, with_files_outside_git,
};
use floppy_lint::{Context, Level, Linter, Report, Rule, Surroundings};
use floppy_model::{ChangeKind, Layout, Location};
use floppy_testing::{memory, path};

const ONE: &str = "=== MEMORY.md\n- [A](a.md) — a\n=== a.md +\n";
const POINTERS: &str = "=== MEMORY.md\n- [A](a.md) — a\n- [B](b.md) — b\n- [C](c.md) — c\n";

fn judge(
    [before, after, on_disk]: [&str; 3],
    chosen: &[(&str, ChangeKind)],
    ignored: &[&str],
) -> Verdict {
    let [before, after, on_disk] = [before, after, on_disk].map(memory);
    let location = |name: &str| Location::Memory(path(name));
    let chosen: Vec<_> = chosen.iter().map(|(name, kind)| (location(name), *kind)).collect();
    let ignored: Vec<_> = ignored.iter().map(|name| location(name)).collect();
    let mut commit =
        ProposedCommit::new(Version::of(&before), Version::of(&after), Version::of(&on_disk));
    commit.leaves_changes_out = !chosen.is_empty();
    commit.chosen = chosen.iter().map(|(location, kind)| (location, *kind)).collect();
    commit.ignored = ignored.iter().collect();
    let linter = Linter::new().retain(|rule| rule != "missing-quota");
    Gate::new(&linter, &Surroundings::new).judge(&commit)
}

fn rulings(verdict: &Verdict) -> Vec<(&str, Ruling)> {
    verdict.brought.iter().map(|(found, ruling)| (found.rule(), *ruling)).collect()
}

#[test]
fn only_a_new_error_counts_against_a_commit() {
    let before = format!("{ONE}See [[old]].\n");
    let after = format!("{ONE}A new first line.\nSee [[old]] and [[new]].\n");
    let verdict = judge([&before, &after, &after], &[], &[]);
    assert_eq!(rulings(&verdict), [("broken-link", Ruling::Error)]);
    assert!(verdict.brought[0].0.message().contains("`new`"));
    assert_eq!(verdict.other_errors.len(), 1);
    assert!(verdict.other_errors[0].message().contains("`old`"));
}

#[test]
fn an_error_in_a_file_that_is_left_out_is_named_and_stops_nothing() {
    let on_disk = format!("{ONE}=== b.md +\n");
    let verdict = judge([ONE, ONE, &on_disk], &[("a.md", ChangeKind::Edit)], &[]);
    assert_eq!(rulings(&verdict), []);
    assert_eq!(verdict.other_errors[0].rule(), "orphan-note");
}

#[test]
fn a_note_without_its_pointer_needs_the_index_too() {
    let after = format!("{ONE}=== b.md +\n");
    let on_disk = "=== MEMORY.md\n- [A](a.md) — a\n- [B](b.md) — b\n=== a.md +\n=== b.md +\n";
    let verdict = judge([ONE, &after, on_disk], &[("b.md", ChangeKind::Create)], &[]);
    assert_eq!(rulings(&verdict), [("orphan-note", Ruling::NeedsOtherFiles)]);
}

#[test]
fn the_pointer_of_another_session_waits_only_beside_a_note_of_this_one() {
    let after = format!("{POINTERS}=== a.md +\n=== b.md +\n");
    let on_disk = format!("{after}=== c.md +\n");
    let with = |kind| judge([ONE, &after, &on_disk], &[("b.md", kind)], &[]);
    let dangling = |ruling| [("dangling-pointer", ruling)];
    assert_eq!(rulings(&with(ChangeKind::Create)), dangling(Ruling::AwaitsOtherCommit));
    assert_eq!(rulings(&with(ChangeKind::Edit)), dangling(Ruling::NeedsOtherFiles));
}

#[test]
fn an_ignored_file_is_to_blame_only_for_what_its_absence_causes() {
    let after = format!("{POINTERS}=== a.md +\n[[gone]]\n=== b.md +\n");
    let on_disk = format!("{after}=== c.md +\n");
    let verdict = judge([ONE, &after, &on_disk], &[], &["c.md"]);
    assert_eq!(
        rulings(&verdict),
        [("dangling-pointer", Ruling::CausedByIgnoredFile), ("broken-link", Ruling::Error)]
    );
    assert!(verdict.needs_ignored_file());
    assert!(!judge([ONE, ONE, &on_disk], &[], &["c.md"]).needs_ignored_file());
}

#[test]
fn a_cap_that_rises_with_room_to_spare_is_illegal() {
    let capped = |cap: usize| format!("{ONE}=== quota.lock\nchars_max={cap}\n");
    let raises = |to| judge([&capped(5000), &capped(to), &capped(to)], &[], &[]).illegal_raises;
    assert_eq!(raises(9000)[0].key, "chars_max");
    assert_eq!(raises(4000), []);
}

/// Records the number of files in each memory that it is run on.
struct Spy {
    level: Level,
    runs: Arc<Mutex<Vec<usize>>>,
}

impl Rule for Spy {
    fn name(&self) -> &'static str {
        "spy"
    }

    fn default_level(&self, _layout: &Layout) -> Level {
        self.level
    }

    fn check(&self, context: &Context, _report: &mut Report) {
        self.runs.lock().unwrap().push(context.memory().files().len());
    }
}

#[test]
fn a_rule_that_finds_nothing_runs_again_only_for_errors_on_a_disk_that_differs() {
    let before = memory("=== a.md\n");
    let after = memory("=== a.md\n=== b.md\n");
    let ahead = memory("=== a.md\n=== b.md\n=== c.md\n");
    let runs = |level, on_disk| {
        let runs = Arc::new(Mutex::new(Vec::new()));
        let linter = Linter::new().with_rule(Spy { level, runs: Arc::clone(&runs) });
        let commit =
            ProposedCommit::new(Version::of(&before), Version::of(&after), Version::of(on_disk));
        Gate::new(&linter, &Surroundings::new).judge(&commit);
        runs.lock().unwrap().clone()
    };
    assert_eq!(runs(Level::Error, &after), [2]);
    assert_eq!(runs(Level::Warning, &ahead), [2]);
    assert_eq!(runs(Level::Error, &ahead), [2, 3]);
}

#[test]
fn a_scope_outside_git_is_taken_from_disk_and_one_in_a_store_is_not() {
    let committed = memory("=== a.md\n");
    let on_disk = memory("=== b.md\n=== private/p.md\n=== common/shared/c.md\n");
    let whole = with_files_outside_git(&committed, &on_disk, &["common/shared"]);
    let paths: Vec<&str> = whole.files().iter().map(|file| file.path().as_str()).collect();
    assert_eq!(paths, ["a.md", "private/p.md"]);
}

#[test]
fn a_journal_needs_the_status_file_beside_it() {
    let [journal, status, other] = ["d/may_status.md", "d/NOW.md", "e/may_status.md"].map(path);
    let lone = |chosen: &[_]| journal_without_status("d/NOW.md", chosen).cloned();
    assert_eq!(lone(&[(&journal, ChangeKind::Create)]), Some(journal.clone()));
    assert_eq!(lone(&[(&journal, ChangeKind::Create), (&status, ChangeKind::Edit)]), None);
    assert_eq!(lone(&[(&journal, ChangeKind::Delete), (&other, ChangeKind::Edit)]), None);
}
