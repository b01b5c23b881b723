//! Bodies that start with frontmatter, and text that is added after a list or a table.

use floppy_edit::{Draft, Fields, Revision};
use floppy_testing::{memory, path, text};

use crate::{body, edited};

const KETTLE: &str = "\
---
name: kettle
description: It boils in three minutes
metadata:
  type: project
  evidence: read
  cites: [a.rs@0123456789ab]
---

Timed once.
";

fn revised(note: &str, set: impl FnOnce(&mut Revision)) -> String {
    let mut revision = Revision::default();
    set(&mut revision);
    let before = memory(&format!("=== MEMORY.md\n=== kettle.md\n{note}"));
    let after = edited(&before, |editor| editor.revise(&path("kettle.md"), &revision));
    text(&after, "kettle.md").to_owned()
}

fn with_body(note: &str, body: &str) -> String {
    revised(note, |revision| revision.body = Some(body.to_owned()))
}

#[test]
fn a_whole_file_given_as_the_body_becomes_the_file() {
    let whole = KETTLE.replace("once", "twice").replace("read", "measured # by Ann");
    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(with_body(KETTLE, &whole), whole);
    assert_eq!(with_body(KETTLE, &format!("\u{feff}{}", crlf(&whole))), whole);
    assert_eq!(with_body(&crlf(KETTLE), &whole), crlf(&whole));
}

#[test]
fn nothing_of_either_frontmatter_is_lost() {
    let given = "---\n# From the wiki\nname: Kettle facts\ntype: gadget\nevidence: measured\n\
                 a stray line\nowners:\n  - Ann\nmetadata:\n    room:\n      floor: 2\n---\nText.";
    assert_eq!(
        with_body(KETTLE, given),
        "---\n# From the wiki\nname: kettle\ndescription: It boils in three minutes\nmetadata:\n  \
         type: project\n  evidence: measured\n  cites: [a.rs@0123456789ab]\n  \
         original_name: Kettle facts\n  original_type: gadget\n  room:\n    floor: 2\n\
         owners:\n  - Ann\n---\n\na stray line\n\nText.\n"
    );
}

#[test]
fn prose_between_rules_stays_in_the_body() {
    let prose = "---\n\nIt whistles.\n\n---\n";
    assert_eq!(with_body(KETTLE, prose), KETTLE.replace("Timed once.\n", prose));
}

#[test]
fn a_new_note_takes_the_fields_but_keeps_the_description_it_was_given() {
    let mut draft = Draft::new("oven", "It runs hot").unwrap();
    draft.body = "---\ndescription: Too hot\ntype: feedback\nstatus: open\n---\n\nText.".into();
    let after = edited(&memory("=== MEMORY.md\n"), |editor| {
        editor.add(&draft)?;
        editor.add(&draft)
    });
    assert_eq!(
        text(&after, "oven.md"),
        "---\nname: oven\ndescription: It runs hot\nmetadata:\n  type: feedback\n  evidence: read\n  \
         original_description: Too hot\nstatus: open\n---\n\nText.\n"
    );
}

#[test]
fn a_merge_reads_its_body_the_same_way() {
    let before = memory(&format!("=== MEMORY.md\n=== kettle.md\n{KETTLE}=== pot.md +\n"));
    let whole = KETTLE.replace("once", "twice");
    let after = edited(&before, |editor| {
        editor.merge(&[path("pot.md")], &path("kettle.md"), Some(&whole), &Fields::default())
    });
    assert_eq!(body(&after, "kettle"), "Timed twice.\n");
}

#[test]
fn an_addition_touches_only_the_list_or_table_that_it_continues() {
    let table = "| a |\n|---|\n| b |";
    for (old, addition, gap) in [
        ("1. one", "2. two", "\n"),
        ("+ one\n  wrapped", "+ two", "\n"),
        (table, "| c |", "\n"),
        (table, table, "\n\n"),
        (table, "Prose.", "\n\n"),
        ("- one", "| c |", "\n\n"),
        ("Run:\n\n    - flag", "- two", "\n\n"),
    ] {
        let after =
            revised(&format!("{old}\n"), |revision| revision.append = Some(addition.into()));
        assert_eq!(after, format!("{old}{gap}{addition}\n"));
    }
}
