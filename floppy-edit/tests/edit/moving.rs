use floppy_edit::{Editor, Slug, Successor, Whereabouts};
use floppy_model::{Audience, Location, Memory, RelPath, Scope};
use floppy_testing::{memory, path, plain, seeded, text};
use proptest::prelude::*;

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

/// The memory after the note at `from` has moved to `folder` under the name `slug`.
fn moved(before: &Memory, from: &str, folder: &str, slug: &str) -> Memory {
    edited(before, |editor| editor.relocate(&path(from), Some(&Slug::new(slug)?), &half(folder)))
}

#[test]
fn each_link_keeps_the_form_that_it_was_written_in() {
    for (old, new) in [
        ("![[Pool#Size|x]]", "![[size#Size|x]]"),
        ("[[db/pool]]", "[[../My ops/sql/size]]"),
        ("[[work/db/pool.md]]", "[[My ops/sql/size.md]]"),
        ("[[/work/db/pool]]", "[[/My ops/sql/size]]"),
        ("[[./db/pool]]", "[[../My ops/sql/size]]"),
        ("[x](db/pool.md#size)", "[x](../My%20ops/sql/size.md#size)"),
        ("[x](<db/pool.md>)", "[x](<../My ops/sql/size.md>)"),
        ("[x](/work/db/pool.md)", "[x](/My%20ops/sql/size.md)"),
        ("<a href='db/pool.md#size'>x</a>", "<a href='../My%20ops/sql/size.md#size'>x</a>"),
        ("---\nup: \"[x](/work/db/pool.md)\"\n---", "---\nup: \"[x](/My%20ops/sql/size.md)\"\n---"),
        ("[x][r]\n\n[r]: db/pool.md", "[x][r]\n\n[r]: ../My%20ops/sql/size.md"),
        ("[x](pool.md)", "[x](size.md)"),
        ("[x](db/pool)", "[x](../My%20ops/sql/size)"),
        ("---\nup: \"[[pool]]\"\n---", "---\nup: \"[[size]]\"\n---"),
    ] {
        let before =
            plain(&format!("=== work/a.md\n{old}\n=== work/db/pool.md\n=== My ops/b.md\n"));
        let after = moved(&before, "work/db/pool.md", "My ops/sql", "size");
        assert_eq!(text(&after, "work/a.md").trim_end(), new);
    }
}

#[test]
fn a_tail_keeps_its_length_and_a_root_its_root() {
    let before = memory(
        "=== MEMORY.md\n- [P](/.agent-memory/work/db/pool.md)\n=== a.md +\n[[db/pool]] [p](/.agent-memory/work/db/pool.md) [p](./work/db/pool.md)\n=== work/db/pool.md +\n",
    );
    let after = moved(&before, "work/db/pool.md", "work/sql", "size");
    assert_eq!(
        body(&after, "a"),
        "[[sql/size]] [p](/.agent-memory/work/sql/size.md) [p](./work/sql/size.md)\n"
    );
    assert_eq!(text(&after, "MEMORY.md"), "- [P](/.agent-memory/work/sql/size.md)\n");
}

#[test]
fn a_move_lets_no_link_lead_to_another_file() {
    let before = plain(
        "=== a/x.md\n[[y]] ![[p.png]]\n=== a/y.md\n=== a/p.png\n=== b/y.md\n=== b/p.png\n=== b/z.md\n[[x]]\n=== x.md\n",
    );
    let after = moved(&before, "a/x.md", "b", "x");
    assert_eq!(text(&after, "b/x.md"), "[[a/y]] ![[a/p.png]]\n");
    assert_eq!(text(&after, "b/z.md"), "[[/x]]\n");

    let before = plain("=== a.md\n[[size]]\n=== pool.md\n=== x.md\n---\ntitle: Size\n---\n");
    assert_eq!(text(&moved(&before, "pool.md", "root", "size"), "a.md"), "[[x]]\n");
}

#[test]
fn a_moved_note_keeps_what_it_finds_by_name() {
    let links = "![](plan.png) ![[plan.png]] [b](/b.md) [[b]]";
    let before = plain(&format!("=== a.md\n{links} [[../out]]\n=== b.md\n=== files/plan.png\n"));
    assert_eq!(
        text(&moved(&before, "a.md", "db", "a"), "db/a.md"),
        format!("{links} [[../../out]]\n")
    );
}

#[test]
fn a_name_may_change_only_its_case_or_be_linked_in_another_unicode_form() {
    let before = plain(
        "=== Redis.md\n=== caf\u{e9}.md\n=== a.md\n[[Redis]] [r](Redis.md) [c](cafe\u{301}.md)\n",
    );
    let after = moved(&moved(&before, "Redis.md", "root", "redis"), "caf\u{e9}.md", "root", "bar");
    assert_eq!(text(&after, "a.md"), "[[redis]] [r](redis.md) [c](bar.md)\n");
    assert!(after.file("Redis.md").is_none());
}

#[test]
fn any_form_of_link_holds_a_note_back() {
    for link in ["[[db/pool]]", "[p](/work/db/pool.md)", "![[pool#^intro]]"] {
        let before = plain(&format!("=== a.md\n{link}\n=== work/db/pool.md\n"));
        assert_eq!(
            refusal(&before, |editor| editor.remove(&path("work/db/pool.md"), &Successor::None)),
            "`work/db/pool.md` is linked from a.md"
        );
    }
}

#[test]
fn a_removal_keeps_the_words_of_html_and_of_an_embed() {
    let before = plain(
        "=== a.md\n<a href=\"b.md#x\">the pool</a>, ![[b]] and [it][r]\n\n[r]: /b.md\n=== b.md\n",
    );
    let url = Successor::Elsewhere("https://example.com/b".into());
    let after = edited(&before, |editor| editor.remove(&path("b.md"), &url));
    assert_eq!(
        text(&after, "a.md"),
        "<a href=\"https://example.com/b\">the pool</a>, [b](https://example.com/b) and [it][r]\n\n[r]: https://example.com/b\n"
    );
    let after = edited(&before, |editor| editor.remove(&path("b.md"), &Successor::Unlinked));
    assert_eq!(text(&after, "a.md").lines().next(), Some("the pool, b and [it][r]"));
}

const LINKS: [&str; 12] = [
    "[[x]]",
    "[[y]]",
    "[[Z]]",
    "[[a/x]]",
    "[[c/x]]",
    "[[./x]]",
    "[[../y]]",
    "[[/b/y]]",
    "[l](x.md)",
    "[l](../x.md)",
    "[l](/a/c/x.md)",
    "[l](c/y.md)",
];
const FOLDERS: [&str; 5] = ["", "a/", "a/c/", "b/", "b/c/"];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_link_leads_to_the_same_file_after_any_move(
        places in prop::collection::btree_set((0..FOLDERS.len(), "[xyz]"), 2..8),
        mover: prop::sample::Index,
        folder in 0..FOLDERS.len(),
        slug in "[wxyz]",
    ) {
        let paths: Vec<String> =
            places.iter().map(|(folder, stem)| format!("{}{stem}.md", FOLDERS[*folder])).collect();
        let fixture: String = paths.iter().map(|path| format!("=== {path}\n{}\n", LINKS.join(" "))).collect();
        let before = plain(&fixture);
        let from = path(&paths[mover.index(paths.len())]);
        let mut editor = Editor::new(&before);
        let folder = if folder == 0 { "root" } else { FOLDERS[folder] };
        let Ok(to) = editor.relocate(&from, Some(&Slug::new(&slug).unwrap()), &half(folder)) else {
            return Ok(());
        };
        let followed = |path: &RelPath| if *path == from { to.clone() } else { path.clone() };
        for old in before.notes() {
            let new = editor.memory().note(followed(old.path()).as_str()).unwrap();
            prop_assert_eq!(old.links().len(), new.links().len());
            for (old_link, new_link) in old.links().iter().zip(new.links()) {
                if let Some(target) = before.linked_file(old.path(), old_link) {
                    let now = editor.memory().linked_file(new.path(), new_link);
                    prop_assert_eq!(now.map(|file| file.path().clone()), Some(followed(target.path())));
                }
            }
        }
    }
}
