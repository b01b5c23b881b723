//! A proposal's saving is what approving it gives.

use floppy_consolidate::{Decision, Verdict, apply_with_rules, propose};
use floppy_edit::Editor;
use floppy_model::{Layout, Memory};
use floppy_testing::{TODAY, memory};

use crate::clusters::{LOGS, triplets};
use crate::covered::{NOTES, RULES, rules};
use crate::{notes, options};

/// Approves each proposal alone, and gives how many of them save anything.
fn check_each(memory: &Memory) -> usize {
    let mut options = options(memory);
    options.rules = rules(RULES);
    let proposals = propose(memory, &options).proposals;
    for proposal in &proposals {
        let approval = [Decision::new(proposal, Verdict::Approve)];
        let outcome =
            apply_with_rules(&mut Editor::new(memory), &approval, &options.rules, TODAY).unwrap();
        assert_eq!(outcome.refused, [""; 0]);
        let expected = outcome.chars_before + proposal.chars_added - proposal.chars_saved;
        assert_eq!(outcome.chars_after, expected, "{proposal}");
    }
    proposals.iter().filter(|proposal| proposal.chars_saved > 0).count()
}

#[test]
fn with_repaired_links_and_former_names() {
    let others = "=== old.md\n---\nsuperseded_by: a-much-longer-name\n---\nRye is what the bakery ordered every week, by the sack.\n\
        === db/a-much-longer-name.md +\nOats, not [[old]].\n\
        === db/reader.md +\nSee [[old]], [it](../old.md) and [[billing-migration-plan]].\n\
        === private/mine.md +\nSee [[old]].\n";
    let logs =
        notes(&LOGS).replace("description:", "type: project\nas_of: 2026-03-02\ndescription:");
    let fixture = [&triplets(), &logs, NOTES.trim_start(), others].concat();
    assert_eq!(check_each(&memory(&fixture)), 4);
}

#[test]
fn with_namesakes_and_an_index_that_is_a_note() {
    let texts = [
        ("MEMORY.md", "- [Grains](grains.md)\n"),
        (
            "grains.md",
            "- [Old](old.md) — rye\n- [Reader](reader.md) — what to read\n- [New](b/new.md) — lunch\n",
        ),
        (
            "old.md",
            "---\nsuperseded_by: a/new\n---\nRye is what the bakery ordered every week, by the sack.\n",
        ),
        (
            "a/new.md",
            "Oats are cheaper per sack, keep longer in the cellar and need less milling.\n",
        ),
        (
            "b/new.md",
            "Lunch starts at noon upstairs, and ends when the soup, the bread or the coffee runs out.\n",
        ),
        ("reader.md", "See [[old]].\n"),
    ];
    assert_eq!(check_each(&Memory::from_texts(Layout::plain(), texts).unwrap()), 1);
}

#[test]
fn a_mark_that_only_adds_characters_saves_none() {
    let marked = memory("=== old.md +\nUse Jenkins.\n=== new.md +\nThis replaces [[old]].\n");
    assert_eq!(check_each(&marked), 0);
    assert!(propose(&marked, &options(&marked)).proposals[0].chars_added > 0);
}
