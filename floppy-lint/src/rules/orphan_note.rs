//! The `orphan-note` rule.

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds notes that no index points at.
    ///
    /// # Why it matters
    /// An agent that goes by the index never learns that the note exists. Private and common
    /// notes need no pointer, nor do notes in a plain folder with no `MEMORY.md` above them.
    ///
    /// # How to fix
    /// Add a line `- [Title](note.md) — hook` to the index of the note's folder.
    OrphanNote = "orphan-note", floppy: Error, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    for note in context.tree().orphans() {
        report
            .in_file(note.path(), "no index points at this note")
            .help("add a pointer to it in the index of its folder");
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
