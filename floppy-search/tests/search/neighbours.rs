//! The notes that are named beside a new one.

use floppy_model::Place;
use floppy_search::{Advice, Searcher, neighbours, neighbours_query};

/// Each neighbour of the last of these notes, which are given as a path and a description.
fn near(notes: &[(&str, &str)], body: &str) -> Vec<(String, bool, Option<Advice>)> {
    let mut fixture = String::new();
    for (path, description) in notes {
        fixture += &format!("=== {path}\n---\ndescription: {description}\n---\n");
    }
    let memory = floppy_testing::memory(&(fixture + body));
    let note = memory.note(notes[notes.len() - 1].0).unwrap();
    let query = neighbours_query(note, Place::new("here", None));
    let hits = Searcher::of_memory(&memory).search(&query).unwrap().hits;
    let found = neighbours(&memory, note, &hits).into_iter();
    found.map(|it| (it.path.to_string(), it.is_linked, it.advice)).collect()
}

const PORT: &str = "The staging database listens on port 5433";

#[test]
fn another_value_comes_before_a_repeat_and_an_unrelated_note_is_left_out() {
    let notes = [
        ("repeat.md", PORT),
        ("old.md", "The staging database listens on port 5432"),
        ("other.md", "Deploys stop on Fridays"),
        ("new.md", PORT),
    ];
    let replace = Advice::Replace { old: "5432".to_owned(), new: "5433".to_owned() };
    assert_eq!(
        near(&notes, ""),
        [("old.md".into(), false, Some(replace)), ("repeat.md".into(), false, Some(Advice::Merge))]
    );
}

#[test]
fn a_linked_note_is_named_once_whatever_it_says() {
    let notes = [("fridays.md", "No deploys"), ("new.md", PORT)];
    assert_eq!(
        near(&notes, "[[fridays]] [[new]] [[fridays]]\n"),
        [("fridays.md".into(), true, None)]
    );
}

#[test]
fn a_private_note_is_never_to_be_merged_into_a_shared_one() {
    let notes = [("shared.md", PORT), ("private/new.md", PORT)];
    assert_eq!(near(&notes, ""), [("shared.md".into(), false, None)]);
}

#[test]
fn a_note_of_another_machine_is_no_neighbour() {
    assert_eq!(near(&[("private/machines/there/old.md", PORT), ("new.md", PORT)], ""), []);
}

#[test]
fn two_values_clash_only_for_one_subject() {
    let advice = |old: &str, new: &str| {
        let notes = [
            (old, "The service listens on port 8081 in staging"),
            (new, "The service listens on port 3000 in staging"),
        ];
        near(&notes, "").remove(0).2
    };
    for (old, new) in [
        ("api/api-port.md", "web/web-port.md"),
        ("api/port.md", "web/service-port.md"),
        ("billing-port.md", "search-port.md"),
        ("node-a.md", "node-b.md"),
    ] {
        assert_eq!(advice(old, new), None, "{old} and {new}");
    }
    for (old, new) in [
        ("api/api-port.md", "api/api-port-moved.md"),
        ("api/staging-port.md", "service-port.md"),
        ("api/port.md", "ops/api-port.md"),
        ("api/port.md", "private/new-port.md"),
        ("project_port.md", "feedback_port.md"),
        ("a.md", "b.md"),
    ] {
        assert!(matches!(advice(old, new), Some(Advice::Replace { .. })), "{old} and {new}");
    }
}
