use floppy_edit::{Fields, Revision};
use floppy_model::{Date, Evidence};
use floppy_testing::{memory, path, text};

use crate::{body, edited, refusal};

const PORT: &str = "---\r\nname: port\r\n# why\r\ndescription: See PR #762, port 5433\r\nzip: 01234\r\nas_of: 2026-01-01\r\n---\r\nIt is 5433.\r\n- one one\r\n";

fn revised(set: impl FnOnce(&mut Revision)) -> Revision {
    let mut revision = Revision::default();
    set(&mut revision);
    revision
}

#[test]
fn only_the_bytes_that_must_change_do() {
    let before = memory(&format!(
        "=== MEMORY.md\n- [P](port.md): See PR #762, port 5433\n=== port.md\n{PORT}"
    ));
    let after =
        |revision: Revision| edited(&before, |editor| editor.revise(&path("port.md"), &revision));
    let dated = after(revised(|revision| revision.fields.as_of = Some(Date::constant(2026, 2, 2))));
    assert_eq!(text(&dated, "port.md"), PORT.replace("2026-01-01", "2026-02-02"));
    let longer = after(revised(|revision| revision.append = Some("- two\n- three".into())));
    assert_eq!(text(&longer, "port.md"), format!("{PORT}- two\r\n- three\r\n"));
    let moved = after(revised(|revision| revision.replace = vec![("5433".into(), "6543".into())]));
    assert_eq!(
        text(&moved, "port.md"),
        PORT.replace("See PR #762, port 5433", "\"See PR #762, port 6543\"")
            .replace("5433", "6543")
    );
    assert_eq!(text(&moved, "MEMORY.md"), "- [P](port.md): See PR #762, port 6543\n");
}

#[test]
fn an_unclear_edit_is_refused() {
    let before = memory(&format!("=== port.md\n{PORT}=== open.md\n---\nname: open\n"));
    let refused = |file: &str, revision: Revision| {
        refusal(&before, |editor| editor.revise(&path(file), &revision))
    };
    assert_eq!(
        refused("port.md", revised(|revision| revision.replace = vec![("one".into(), "1".into())])),
        "`port.md` has that text 2 times"
    );
    assert!(
        refused(
            "port.md",
            revised(|revision| revision.replace = vec![("01234".into(), "1".into())])
        )
        .contains("does not have")
    );
    assert!(
        refused("port.md", revised(|revision| revision.append = Some("\0".into())))
            .contains("would not be readable")
    );
    assert!(
        refused("open.md", revised(|revision| revision.fields.evidence = Some(Evidence::Read)))
            .contains("damaged")
    );
}

const PAIR: &str = "
=== MEMORY.md
- [A](a.md) — first
- [API](api/INDEX.md)
=== a.md
---
description: First
evidence: measured
as_of: 2026-05-01
---

Shared.

See [[b]].
=== api/INDEX.md
# API
- [B](b.md) — second
=== api/b.md
---
description: Second
evidence: decided
as_of: 2026-01-01
replaces: [older]
---

Shared.

Unlike [c](../c.md).
=== c.md +
[[b|that one]]
=== private/p.md +
";

#[test]
fn a_merge_keeps_every_paragraph_and_the_weaker_claim() {
    let after = edited(&memory(PAIR), |editor| {
        editor.merge(&[path("api/b.md")], &path("a.md"), None, &Fields::default())
    });
    assert_eq!(
        text(&after, "a.md"),
        "---\ndescription: First\nevidence: read\nas_of: 2026-01-01\nmetadata:\n  replaces: [older, b]\n---\n\nShared.\n\nSee b.\n\nSecond\n\nUnlike [c](c.md).\n"
    );
    assert_eq!(
        (body(&after, "c"), text(&after, "MEMORY.md")),
        ("[[a|that one]]\n", "- [A](a.md) — first\n")
    );
    assert_eq!(after.files().len(), 4);
}

#[test]
fn a_private_note_is_not_merged_into_a_shared_one() {
    let reason = refusal(&memory(PAIR), |editor| {
        editor.merge(&[path("private/p.md")], &path("a.md"), Some("Text"), &Fields::default())
    });
    assert!(reason.contains("is private"));
}

/// The body of a note with `survivor` once one with `absorbed` is merged into it.
fn merged_body(survivor: &str, absorbed: &str) -> String {
    let before = memory(&format!("=== a.md\n{survivor}\n=== b.md\n{absorbed}\n"));
    floppy_edit::joined_body(before.note("a.md").unwrap(), &[before.note("b.md").unwrap()])
}

#[test]
fn a_merge_drops_no_step_and_no_line_of_code() {
    for absorbed in [
        "Stop the worker.\n\nWait.\n\nStop the database.\n\nWait.\n\nStart both.",
        "Run:\n\n    make clean\n\n    make\n\n    make clean",
        "````md\n```sh\n\nWait.\n\n```\n````",
        "1. Stop it.\n\n   Wait.\n\n2. Start it.",
        "```py\nif a:\n    b()\nc()\n```",
        "[site]: https://example.com",
    ] {
        let survivor = "Wait.\n\n```py\nif a:\n    b()\n    c()\n```";
        assert_eq!(merged_body(survivor, absorbed), format!("{survivor}\n\n{absorbed}"));
    }
}

#[test]
fn a_merge_drops_a_whole_block_that_the_survivor_has() {
    assert_eq!(
        merged_body("One two\nthree.\n\n- a\n- b", "New.\r\n\r\nOne two three.\r\n\r\n- a\r\n- b"),
        "One two\nthree.\n\n- a\n- b\n\nNew."
    );
}

#[test]
fn a_merge_takes_no_empty_body() {
    let reason = refusal(&memory(PAIR), |editor| {
        editor.merge(&[path("api/b.md")], &path("a.md"), Some(" "), &Fields::default())
    });
    assert!(reason.contains("body"), "{reason}");
}

#[test]
fn a_merge_names_the_fields_that_it_does_not_carry_over() {
    let before = memory(
        "
=== a.md
---
description: First
owner: Ann
team: core
---
=== b.md
---
description: Second
owner: Bob
team: core
tags: [db]
review:
  by: Eve
metadata:
  evidence: read
  source: claude:1:2
---
=== c.md +
",
    );
    let mut editor = floppy_edit::Editor::new(&before);
    editor.merge(&[path("b.md"), path("c.md")], &path("a.md"), None, &Fields::default()).unwrap();
    let keys = ["owner", "review", "source"].map(str::to_owned).to_vec();
    assert_eq!(Vec::from_iter(editor.dropped_fields()), [(&path("b.md"), &keys)]);
}
