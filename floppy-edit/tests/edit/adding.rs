use floppy_edit::{Draft, Editor, Slug};
use floppy_index::Tree;
use floppy_model::{Audience, NoteType, Scope, yaml_scalar};
use floppy_testing::{memory, plain, seeded, text};
use proptest::prelude::*;

use crate::{edited, refusal};

fn draft(slug: &str, half: Option<&str>) -> Draft {
    let mut draft = Draft::new(slug, &format!("Fact {slug}")).unwrap();
    draft.whereabouts.half = half.map(str::to_owned);
    draft
}

#[test]
fn the_pointer_goes_in_slug_order_within_its_section() {
    let before = memory(
        "=== MEMORY.md\n## Notes\r\n- [A](a.md)\r\n- [C](c.md)\r\n  more\r\n\r\n## Feedback\r\n- [F](f.md)\n=== a.md +\n=== c.md +\n=== f.md +\n",
    );
    let mut correction = draft("e", None);
    correction.fields.note_type = Some(NoteType::Feedback);
    let after = edited(&before, |editor| {
        [draft("b", None), draft("d", None), correction]
            .iter()
            .try_for_each(|draft| editor.add(draft).map(drop))
    });
    assert_eq!(
        text(&after, "MEMORY.md"),
        "## Notes\r\n- [A](a.md)\r\n- [B](b.md) — Fact b\r\n- [C](c.md)\r\n  more\r\n- [D](d.md) — Fact d\r\n\r\n## Feedback\r\n- [E](e.md) — Fact e\r\n- [F](f.md)\n"
    );
}

#[test]
fn a_new_group_brings_the_indexes_above_it() {
    let after = edited(&memory("=== MEMORY.md\n# Memory"), |editor| {
        editor.add(&draft("a", Some("Web API/auth")))
    });
    assert_eq!(
        text(&after, "MEMORY.md"),
        "# Memory\n\n- [Web api](web-api/INDEX.md) — notes on web api\n"
    );
    assert_eq!(
        text(&after, "web-api/INDEX.md"),
        "# Web api\n\n- [Auth](auth/INDEX.md) — notes on auth\n"
    );
    assert_eq!(text(&after, "web-api/auth/INDEX.md"), "# Auth\n\n- [A](a.md) — Fact a\n");
}

#[test]
fn private_notes_and_vaults_get_no_pointer() {
    let mut private = draft("a", None);
    private.whereabouts.scope = Some(Scope { audience: Audience::Private, ..Scope::default() });
    let after = edited(&memory("=== MEMORY.md\n"), |editor| editor.add(&private));
    assert_eq!(
        (text(&after, "MEMORY.md"), after.find("a").unwrap().path().as_str()),
        ("", "private/a.md")
    );
    assert!(
        edited(&plain("=== x.md\n"), |editor| editor.add(&draft("a", None))).router().is_none()
    );
}

#[test]
fn nothing_is_overwritten_or_said_twice() {
    let before = edited(&memory("=== MEMORY.md\n=== api/Big_Note.md +\n"), |editor| {
        editor.add(&draft("a", None))
    });
    let mut again = Editor::new(&before);
    assert_eq!(again.add(&draft("a", None)).unwrap().as_str(), "a.md");
    assert!(again.plan().is_empty());
    let refused = |draft: Draft| refusal(&before, |editor| editor.add(&draft));
    assert_eq!(refused(Draft::new("a", "Other").unwrap()), "`a.md` already exists");
    assert_eq!(refused(draft("big-note", None)), "`api/Big_Note.md` already exists");
    assert_eq!(refused(Draft::new("b", "Fact  a").unwrap()), "`a.md` already says exactly this");
    for half in ["..", "../x", "/tmp", "a/b/c", "private", "common"] {
        assert_eq!(
            refused(draft("b", Some(half))),
            format!("`{half}` cannot be a half or a group")
        );
    }
}

#[test]
fn slugs_are_safe_everywhere() {
    for (title, slug) in [
        ("Null", "null-note"),
        ("2026-01-05", "2026-01-05-note"),
        ("CON.txt", "con-txt"),
        ("INDEX.md", "index-note"),
        ("CI/CD: don't!", "ci-cd-dont"),
        ("node_v1.2", "node_v1.2"),
    ] {
        assert_eq!(Slug::new(title).unwrap().as_str(), slug);
    }
    assert!(["", "..", "../x", "!?"].iter().all(|title| Slug::new(title).is_err()));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_title_and_description_stay_text(
        title in "a?\\PC{1,90}",
        description in r"x(\PC|\n|\n---\n|\[\[a\]\]|\]\(b\.md\)|[\[\]`\\#:]|<!--){0,80}x",
    ) {
        let Ok(draft) = Draft::new(&title, &description) else { return Ok(()) };
        prop_assert_eq!(yaml_scalar(draft.slug.as_str()), draft.slug.as_str());
        let after = edited(&memory("=== MEMORY.md\n"), |editor| editor.add(&draft));
        let (note, router) = (after.notes().next().unwrap(), after.router().unwrap());
        prop_assert_eq!(floppy_edit::find_titled(&after, &title).len(), 1);
        prop_assert_eq!(note.description(), Some(description.as_str()));
        prop_assert_eq!((note.links().len(), router.links().len(), Tree::new(&after).orphans().count()), (0, 1, 0));
        prop_assert!(router.as_str().lines().count() == 1 && router.size() <= 171);
    }
}
