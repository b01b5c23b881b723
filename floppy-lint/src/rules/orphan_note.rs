//! The `orphan-note` rule.

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds notes that no index points at.
    ///
    /// # Why it matters
    /// An agent that goes by the index never learns that the note exists. Private and common
    /// notes need no pointer, nor do notes in a plain folder with no `MEMORY.md` above them. With
    /// `branch_notes=unfiled` such a note is no fault: the brief lists it, and the next wrap on the
    /// default branch gives it its pointer.
    ///
    /// # How to fix
    /// Add a line `- [Title](note.md) — hook` to the index of the note's folder.
    ///
    /// `--fix` adds it, with the description as the hook, while the index has room.
    OrphanNote = "orphan-note", floppy: Error, plain: Warning, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    if context.lets_notes_wait() {
        return;
    }
    for note in context.tree().orphans() {
        report
            .in_file(note.path(), "no index points at this note")
            .run_next("lint --fix", ", which adds a pointer in the index of its folder");
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    if context.lets_notes_wait() {
        return;
    }
    for note in context.tree().orphans() {
        fixes.point(floppy_edit::pointer_for(note));
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::plain;

    use super::OrphanNote;
    use crate::Surroundings;
    use crate::testing::{check, check_in};

    #[test]
    fn only_shared_project_notes_need_a_pointer() {
        assert_eq!(
            check(
                OrphanNote,
                "=== MEMORY.md\n- [A](h/a.md)\n=== h/a.md\n=== b.md\n=== private/p.md\n"
            ),
            ["error b.md: no index points at this note"]
        );
    }

    #[test]
    fn a_folder_with_no_index_has_no_orphans() {
        assert!(check_in(OrphanNote, &plain("=== a.md\n"), Surroundings::new()).is_empty());
    }
}
