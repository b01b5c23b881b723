use floppy_edit::{Editor, Slug, Successor, Whereabouts};
use floppy_model::{Audience, Location, Scope};
use floppy_testing::{memory, path, plain, text};

use crate::{body, edited, refusal};

const LINKED: &str = "
=== MEMORY.md
- [How we ship](deploy.md#steps) — see [why](why.md)
- [Why](why.md) — reasons
=== deploy.md +
[Why](why.md), [code](../src/main.rs) and ![map](map.png).
=== why.md +
[[deploy#steps|ship]], \\[\\[Deploy\\]\\], [it](deploy.md \"title\") and `[[deploy]]`.
=== quota.lock
grandfathered=deploy.md,why.md
";

fn half(name: &str) -> Whereabouts {
    Whereabouts::new(None, Some(name.to_owned()))
}

#[test]
fn a_rename_repairs_each_link_and_nothing_else() {
    let after = edited(&memory(LINKED), |editor| {
        editor.relocate(&path("deploy.md"), Some(&Slug::new("ship")?), &Whereabouts::default())
    });
    assert_eq!(
        body(&after, "why"),
        "[[ship#steps|ship]], \\[\\[ship\\]\\], [it](ship.md \"title\") and `[[deploy]]`.\n"
    );
    assert_eq!(
        text(&after, "MEMORY.md"),
        "- [How we ship](ship.md#steps) — see [why](why.md)\n- [Why](why.md) — reasons\n"
    );
    assert_eq!(
        (after.heirs("deploy")[0].name(), text(&after, "quota.lock")),
        (Some("ship"), "grandfathered=ship.md,why.md\n")
    );
}

#[test]
fn a_move_takes_the_pointer_along_and_back() {
    let before = memory(LINKED);
    let after = edited(&before, |editor| editor.relocate(&path("why.md"), None, &half("ops")));
    assert_eq!(text(&after, "ops/INDEX.md"), "# Ops\n\n- [Why](why.md) — reasons\n");
    assert!(
        body(&after, "why").contains("[it](../deploy.md \"title\")")
            && body(&after, "deploy").starts_with("[Why](ops/why.md)")
    );
    let mut editor = Editor::new(&before);
    editor.relocate(&path("why.md"), None, &half("ops")).unwrap();
    editor.relocate(&path("ops/why.md"), None, &half("root")).unwrap();
    assert_eq!(editor.plan().diff(str::to_owned), "");
    let after = edited(&before, |editor| editor.relocate(&path("deploy.md"), None, &half("ops")));
    assert_eq!(
        body(&after, "deploy"),
        "[Why](../why.md), [code](../../src/main.rs) and ![map](../map.png).\n"
    );
}

#[test]
fn no_shared_file_links_to_a_note_that_went_private() {
    let private =
        Whereabouts::new(Some(Scope { audience: Audience::Private, ..Scope::default() }), None);
    let after =
        edited(&memory(LINKED), |editor| editor.relocate(&path("deploy.md"), None, &private));
    assert_eq!(body(&after, "why"), "ship, Deploy, it and `[[deploy]]`.\n");
    assert!(!text(&after, "MEMORY.md").contains("deploy.md"));
}

#[test]
fn a_title_in_a_plain_folder_stays_the_name() {
    let before = plain("=== a.md\n---\nname: Rye loaf\n---\n=== b.md\n[[Rye loaf]] [[a]]\n");
    let after = edited(&before, |editor| {
        editor.relocate(&path("a.md"), Some(&Slug::new("rye")?), &Whereabouts::default())
    });
    assert_eq!(
        (after.find("rye").unwrap().name(), text(&after, "b.md")),
        (Some("Rye loaf"), "[[Rye loaf]] [[rye]]\n")
    );
}

#[test]
fn a_linked_note_goes_only_with_a_successor_or_by_force() {
    let before = memory(
        "=== MEMORY.md\n- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n=== a.md +\n=== b.md +\n[[a]]\n=== c.md +\n",
    );
    assert_eq!(
        refusal(&before, |editor| editor.remove(&path("a.md"), &Successor::None)),
        "`a.md` is linked from b.md"
    );
    for (successor, link) in [
        (Successor::Unlinked, "a\n"),
        (Successor::Note(path("c.md")), "[[c]]\n"),
        (Successor::Elsewhere("docs/a.md".into()), "a (`docs/a.md`)\n"),
        (
            Successor::Elsewhere("https://example.com/a (1)".into()),
            "[a](https://example.com/a%20%281%29)\n",
        ),
    ] {
        let after = edited(&before, |editor| editor.remove(&path("a.md"), &successor));
        assert_eq!(
            (body(&after, "b"), text(&after, "MEMORY.md")),
            (link, "- [B](b.md)\n- [C](c.md)\n")
        );
    }
}

#[test]
fn links_in_the_status_file_follow() {
    let (before, status) = (memory(LINKED), Location::Project(path("docs/NOW.md")));
    let mut editor = Editor::new(&before)
        .with_status(status.clone(), "[[why]] [w](../.agent-memory/why.md)".into());
    editor
        .relocate(&path("why.md"), Some(&Slug::new("how").unwrap()), &Whereabouts::default())
        .unwrap();
    assert_eq!(
        editor.plan().get(&status).unwrap().after().unwrap(),
        b"[[how]] [w](../.agent-memory/how.md)"
    );
}
