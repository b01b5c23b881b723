use floppy_edit::{Draft, Editor, Slug, Whereabouts, find_titled};
use floppy_model::Memory;
use floppy_testing::{memory, path, plain, text};

use crate::{edited, refusal};

const LONG: &str =
    "The nightly export must finish before the billing run starts or the invoices come out";

fn draft(title: &str) -> Draft {
    Draft::new(title, &format!("About {title}")).unwrap()
}

fn with_notes(before: &Memory, titles: &[&str]) -> Memory {
    let mut editor = Editor::new(before);
    for title in titles {
        editor.add(&draft(title)).unwrap();
    }
    editor.memory().clone()
}

fn found<'a>(memory: &'a Memory, title: &str) -> Vec<&'a str> {
    find_titled(memory, title).into_iter().map(|note| note.slug()).collect()
}

#[test]
fn each_title_finds_its_own_note_and_cannot_be_added_again() {
    let empty = format!("{LONG} empty");
    let late = format!("{LONG} late");
    let titles = [
        "F# bindings",
        "F* bindings",
        "F bindings",
        "C",
        "C++",
        "Start/stop order",
        "Порт: 5433",
        "Null",
        &empty,
        &late,
    ];
    for before in [memory("=== MEMORY.md\n"), plain("=== vault.md\n")] {
        let after = with_notes(&before, &titles);
        for title in titles {
            let [note] = find_titled(&after, title)[..] else { panic!("{title}") };
            assert_eq!(note.description(), Some(format!("About {title}").as_str()));
            let other = Draft::new(title, "Something else").unwrap();
            assert_eq!(
                refusal(&after, |editor| editor.add(&other)),
                format!("`{}` already exists", note.path())
            );
            let mut again = Editor::new(&after);
            assert_eq!(&again.add(&draft(title)).unwrap(), note.path());
            assert!(again.plan().is_empty());
        }
    }
}

#[test]
fn only_a_title_that_the_slug_does_not_spell_is_written_down() {
    let after = with_notes(&memory("=== MEMORY.md\n"), &["Staging port", "F# api", "F* api"]);
    let titles: Vec<_> = after.notes().map(|note| (note.slug(), note.value("title"))).collect();
    assert_eq!(
        titles,
        [("f-api-2", Some("F* api")), ("f-api", Some("F# api")), ("staging-port", None)]
    );
    assert_eq!(found(&after, "f#  API"), ["f-api"]);
    assert_eq!(found(&after, "f-api"), ["f-api"]);
    assert_eq!(found(&after, "F+ api"), [""; 0]);
    assert_eq!(refusal(&after, |editor| editor.add(&draft("f-api"))), "`f-api.md` already exists");
}

#[test]
fn a_title_outlives_a_move_and_has_either_unicode_form() {
    let before = with_notes(&memory("=== MEMORY.md\n"), &["Caf\u{e9} #4"]);
    let half = Whereabouts::new(None, Some("ops".to_owned()));
    let after = edited(&before, |editor| {
        editor.relocate(&path("cafe-4.md"), Some(&Slug::new("canteen")?), &half)
    });
    assert_eq!(found(&after, "Cafe\u{301} #4"), ["canteen"]);
    assert_eq!(found(&after, "ops/Caf\u{e9} #4"), ["canteen"]);
    assert_eq!(found(&after, "api/Caf\u{e9} #4"), [""; 0]);
}

#[test]
fn a_note_with_its_title_only_in_its_pointer_is_found_and_not_added_twice() {
    let before = memory("=== MEMORY.md\n- [F# api](f-api.md) — hook\n=== f-api.md +\n");
    assert_eq!(found(&before, "F# api"), ["f-api"]);
    assert_eq!(
        refusal(&before, |editor| editor.add(&draft("F# api"))),
        "`f-api.md` already exists"
    );
    let after = with_notes(&before, &["F* api"]);
    assert_eq!(found(&after, "F# api"), ["f-api"]);
    assert_eq!(found(&after, "F* api"), ["f-api-2"]);
    assert_eq!(text(&after, "f-api.md"), text(&before, "f-api.md"));
}
