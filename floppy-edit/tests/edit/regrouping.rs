use floppy_edit::{Folder, Successor, propose_regrouping, read_regrouping, write_regrouping};
use floppy_model::Memory;
use floppy_testing::{memory, path, plain, text};
use proptest::prelude::*;

use crate::{body, edited, refusal};

const LABS: &str = "
=== MEMORY.md
# Memory

- [Lab](lab/INDEX.md) — before touching the bench
- [Lab 2](lab-2/INDEX.md) — more of it
- [Port](port.md) — see [the list](lab-2/INDEX.md)
=== port.md +
See [the laser](lab/laser.md) and [the pumps](lab-2/INDEX.md).
=== lab/INDEX.md
# Lab

Wear goggles.

## Light

- [Laser](laser.md) — warm it first
- [Optics](optics/INDEX.md) — lenses
=== lab/laser.md +
=== lab/optics/INDEX.md
# Optics

- [Lens](lens.md) — clean it dry
=== lab/optics/lens.md +
=== lab-2/INDEX.md
# Lab 2

Ask before [venting](pump.md).

- [Pump](pump.md) — oil it monthly
=== lab-2/pump.md +
=== quota.lock
half_chars_max.lab=9000
";

fn paths(memory: &Memory) -> Vec<&str> {
    memory.files().iter().map(|file| file.path().as_str()).collect()
}

fn planned(memory: &Memory, plan: &str) -> Memory {
    let folders = read_regrouping(memory, &plan.into()).unwrap();
    edited(memory, |editor| editor.regroup(&folders))
}

#[test]
fn a_renamed_half_keeps_its_index_its_groups_its_line_and_its_ceiling() {
    let before = memory(LABS);
    let after = edited(&before, |editor| editor.move_folder("lab", "bench"));
    assert_eq!(
        text(&after, "bench/INDEX.md"),
        text(&before, "lab/INDEX.md").replace("# Lab", "# Bench")
    );
    assert_eq!(text(&after, "bench/optics/INDEX.md"), text(&before, "lab/optics/INDEX.md"));
    assert_eq!(
        text(&after, "MEMORY.md"),
        text(&before, "MEMORY.md").replace("[Lab](lab/", "[Bench](bench/")
    );
    assert_eq!(text(&after, "quota.lock"), "half_chars_max.bench=9000\n");
    assert!(body(&after, "port").contains("(bench/laser.md)"));
    assert!(!paths(&after).iter().any(|path| path.starts_with("lab/")));
}

#[test]
fn a_merged_half_hands_over_its_pointers_its_prose_and_the_links_to_it() {
    let after = edited(&memory(LABS), |editor| editor.move_folder("lab-2", "lab"));
    assert_eq!(
        text(&after, "lab/INDEX.md"),
        "# Lab\n\nWear goggles.\n\n## Light\n\n- [Laser](laser.md) — warm it first\n- [Optics](optics/INDEX.md) — lenses\n- [Pump](pump.md) — oil it monthly\n\n## Lab 2\n\nAsk before [venting](../lab/pump.md).\n"
    );
    assert_eq!(
        text(&after, "MEMORY.md"),
        "# Memory\n\n- [Lab](lab/INDEX.md) — before touching the bench\n- [Port](port.md) — see [the list](lab/INDEX.md)\n"
    );
    assert!(body(&after, "port").contains("[the pumps](lab/INDEX.md)"));
}

#[test]
fn a_group_can_become_a_half_and_a_half_a_group_but_nothing_goes_deeper() {
    let before = memory(LABS);
    let after = edited(&before, |editor| editor.move_folder("lab/optics", "optics"));
    assert!(text(&after, "MEMORY.md").contains("- [Optics](optics/INDEX.md) — lenses\n"));
    assert!(!text(&after, "lab/INDEX.md").contains("Optics"));
    let after = edited(&before, |editor| editor.move_folder("lab-2", "lab/vacuum"));
    assert!(text(&after, "lab/INDEX.md").contains("- [Vacuum](vacuum/INDEX.md) — more of it\n"));
    assert!(
        refusal(&before, |editor| editor.move_folder("lab", "lab-2/old"))
            .contains("cannot be a half")
    );
    assert!(
        refusal(&before, |editor| editor.move_folder("lab", "private"))
            .contains("cannot be a half")
    );
}

#[test]
fn a_plan_names_describes_and_moves_and_its_text_stays_text() {
    let after = planned(
        &memory(LABS),
        "[[half]]\nname = \"Vacuum Line\"\ntitle = \"Pumps <b>\"\nline = \"When [x](y.md) leaks\"\nnotes = [\"pump\", \"port.md\"]\n",
    );
    assert_eq!(
        text(&after, "MEMORY.md"),
        "# Memory\n\n- [Lab](lab/INDEX.md) — before touching the bench\n- [Pumps b](vacuum-line/INDEX.md) — When \\[x]\\(y.md) leaks\n- [Port](vacuum-line/port.md) — see [the list](vacuum-line/INDEX.md)\n"
    );
    assert!(
        body(&after, "port").contains("[the laser](../lab/laser.md) and [the pumps](INDEX.md)")
    );
}

#[test]
fn a_faulty_plan_names_its_line() {
    let memory = memory(&format!("{LABS}=== private/me.md +\n"));
    let fault = |plan: &str| read_regrouping(&memory, &plan.into()).unwrap_err().to_string();
    assert_eq!(
        fault("[[half]]\nname = \"a\"\nnotes = [\n\"pmup\"]"),
        "line 4: `pmup` is no shared note of this memory"
    );
    assert_eq!(
        fault("[[half]]\nname = \"a\"\nnotes = [\"me\"]"),
        "line 3: `me` is no shared note of this memory"
    );
    assert_eq!(
        fault("[[half]]\nname = \"a\"\nnotes = [\"pump\", \"pump\"]"),
        "line 3: `pump` is listed twice"
    );
    for name in ["a/b/c", "../out", "private", ""] {
        assert!(fault(&format!("[[half]]\nname = \"{name}\"")).starts_with("line 2: "), "{name}");
    }
    assert!(fault("[[half]]\nname = \"a\"\nnote = []").starts_with("line 3: unknown field"));
}

#[test]
fn two_notes_of_one_name_never_land_on_each_other() {
    let folder = plain("=== a/x.md\nOne.\n=== b/X.md\nTwo.\n");
    let both = [Folder::new("c", vec![path("a/x.md"), path("b/X.md")])];
    assert_eq!(refusal(&folder, |editor| editor.regroup(&both)), "`c/X.md` already exists");
}

#[test]
fn a_proposal_keeps_chosen_halves_joins_numbered_ones_and_settles() {
    let before = memory(LABS);
    let plan = write_regrouping(&before, &propose_regrouping(&before, None, false));
    let after = planned(&before, &plan);
    assert_eq!(after.find("pump").unwrap().path().as_str(), "lab/pump.md");
    assert!(text(&after, "MEMORY.md").contains("— before touching the bench"));
    let mut again = floppy_edit::Editor::new(&after);
    again.regroup(&propose_regrouping(&after, None, false)).unwrap();
    assert!(again.plan().is_empty());
}

#[test]
fn halves_that_were_guessed_from_words_are_sorted_anew() {
    let mut fixture =
        "=== MEMORY.md\n- [Mixed, bag](mixed-bag/INDEX.md) — tax, dns, one, two, three, four\n"
            .to_owned();
    let mut index = "=== mixed-bag/INDEX.md\n# Mixed, bag\n\n".to_owned();
    for slug in (0..14).map(|number| format!("{}-{number}", ["tax", "dns"][number % 2])) {
        index += &format!("- [{slug}]({slug}.md)\n");
        fixture += &format!("=== mixed-bag/{slug}.md +\n");
    }
    let before = memory(&(fixture + &index));
    let after = edited(&before, |editor| editor.regroup(&propose_regrouping(&before, None, false)));
    assert!(after.notes().all(|note| note.slug().starts_with(note.path().dir())));
    assert!(
        !text(&after, "MEMORY.md").contains("mixed") && after.file("mixed-bag/INDEX.md").is_none()
    );
}

const HEADED: &str = "
=== MEMORY.md
# Memory

## Release

- [Tags](tags.md) — NEVER move a tag
- [Notes](changelog.md) — what goes in

## Storage

- [Pool](pool.md) — ten connections
=== tags.md +
=== changelog.md +
=== pool.md +
";

#[test]
fn headings_become_halves_and_a_rule_stays_in_the_router() {
    for read in [memory, plain] {
        let before = read(HEADED);
        let after =
            edited(&before, |editor| editor.regroup(&propose_regrouping(&before, None, false)));
        assert_eq!(
            text(&after, "MEMORY.md"),
            "# Memory\n\n- [Release](release/INDEX.md) — Notes; Tags\n- [Storage](storage/INDEX.md) — Pool\n\n## Standing rules\n\n- NEVER move a tag ([[tags]])\n"
        );
    }
}

#[test]
fn a_standing_rule_goes_when_its_note_does() {
    let before = memory(HEADED);
    let filed = edited(&before, |editor| editor.regroup(&propose_regrouping(&before, None, false)));
    let (tags, pool) = (path("release/tags.md"), path("storage/pool.md"));
    let private =
        floppy_edit::Whereabouts::new(Some(filed.layout().scope(&path("private/a.md"))), None);
    for after in [
        edited(&filed, |editor| editor.remove(&tags, &Successor::None)),
        edited(&filed, |editor| editor.supersede(&tags, &pool)),
        edited(&filed, |editor| editor.relocate(&tags, None, &private)),
    ] {
        assert!(!text(&after, "MEMORY.md").contains("NEVER"));
    }
    let merged = edited(&filed, |editor| editor.merge(&[tags], &pool, None, &Default::default()));
    assert!(text(&merged, "MEMORY.md").contains("- NEVER move a tag ([[pool]])\n"));
}

#[test]
fn a_note_is_split_at_its_headings_and_links_follow_them() {
    let before = memory(
        "
=== MEMORY.md
- [Deploy](deploy.md) — all of it
- [Other](other.md)
=== other.md +
See [[deploy#Rollback]], [how](deploy.md#steps) and [[deploy]].
=== deploy.md +
# Deploying

Ship before noon.

## Rollback

Push the **old tag** again, as [the guide][g] says.

### Steps

```
## No heading
```

## Window

Never on Fridays: see [above](#rollback).

[g]: https://example.com/guide
",
    );
    let after = edited(&before, |editor| editor.split_note(&path("deploy.md")));
    assert_eq!(
        body(&after, "deploy"),
        "# Deploying\n\nShip before noon.\n\n- Rollback: [[deploy-rollback]]\n- Window: [[deploy-window]]\n"
    );
    let rollback = after.find("deploy-rollback").unwrap();
    assert!(rollback.description().unwrap().starts_with("Rollback: Push the old tag again"));
    assert_eq!(
        (rollback.value("title"), rollback.as_of()),
        (Some("Deploying: Rollback"), Some(floppy_testing::TODAY))
    );
    assert!(rollback.body().ends_with(
        "## No heading\n```\n\nPart of [[deploy]].\n\n[g]: https://example.com/guide\n"
    ));
    assert!(body(&after, "deploy-window").contains("[above](deploy-rollback.md#rollback)"));
    assert_eq!(
        body(&after, "other"),
        "See [[deploy-rollback#Rollback]], [how](deploy-rollback.md#steps) and [[deploy]].\n"
    );
    assert!(text(&after, "MEMORY.md").contains("- [Deploying: Window](deploy-window.md)"));
    assert!(refusal(&before, |editor| editor.split_note(&path("other.md"))).contains("no heading"));
}

#[test]
fn a_merge_that_would_overfill_a_half_gives_it_groups() {
    let mut fixture =
        "=== quota.lock\npointers_max=8\n=== MEMORY.md\n- [A](tax/INDEX.md)\n- [B](dns/INDEX.md)\n"
            .to_owned();
    for half in ["tax", "dns"] {
        let slugs: Vec<String> = (0..6).map(|number| format!("{half}-{number}")).collect();
        fixture += &format!("=== {half}/INDEX.md\n");
        fixture.extend(slugs.iter().map(|slug| format!("- [{slug}]({slug}.md)\n")));
        fixture.extend(slugs.iter().map(|slug| format!("=== {half}/{slug}.md +\n")));
    }
    let before = memory(&fixture);
    let mut editor = floppy_edit::Editor::new(&before);
    let done = editor.move_folder("dns", "tax").unwrap();
    let tree = floppy_index::Tree::new(editor.memory());
    assert!(tree.indexes().iter().all(|index| index.entries().count() <= 8));
    assert!(done.moved.values().all(|to| editor.memory().note(to.as_str()).is_some()));
}

const PLACES: [&str; 8] =
    ["root", "lab", "lab-2", "lab/optics", "lab/new", "new", "new/optics", "lab-2/x"];

proptest! {
    #![proptest_config(floppy_testing::seeded(300))]

    #[test]
    fn any_plan_leaves_each_note_reachable_each_link_true_and_all_prose(
        places in prop::array::uniform4(prop::sample::select(&PLACES[..])),
        is_plain: bool,
    ) {
        let before = if is_plain { plain(LABS) } else { memory(LABS) };
        let folders: Vec<Folder> =
            before.notes().zip(places).map(|(note, place)| Folder::new(place, vec![note.path().clone()])).collect();
        let after = edited(&before, |editor| editor.regroup(&folders));
        for (note, place) in before.notes().zip(places) {
            let dir = after.find(note.slug()).unwrap().path().dir();
            prop_assert_eq!(dir, place.trim_start_matches("root"));
        }
        let tree = floppy_index::Tree::new(&after);
        prop_assert_eq!((tree.orphans().count(), tree.unreachable().len()), (0, 0));
        let all: String = after.documents().map(|document| document.as_str()).collect();
        for words in ["Wear goggles.", "Ask before", "warm it first", "oil it monthly"] {
            prop_assert_eq!(all.matches(words).count(), 1, "{}", all);
        }
        for document in after.documents() {
            let is_live = |link| after.linked_file(document.path(), link).is_some();
            prop_assert!(document.links().iter().all(is_live), "{}", document.as_str());
        }
    }
}
