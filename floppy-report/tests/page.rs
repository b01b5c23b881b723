//! What the page is handed. The tests in `checks/report` drive it in a browser.

#![allow(clippy::unwrap_used)]

use floppy_lint::{Linter, Surroundings};
use floppy_model::{Date, Layout, Memory};
use floppy_report::Page;
use proptest::prelude::*;
use serde_json::{Value, json};

const TODAY: Date = Date::constant(2026, 6, 15);

fn data_of(page: &Page) -> Value {
    let html = page.to_string();
    let (_, rest) = html.split_once("id=\"data\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn body_of(text: &str) -> Value {
    let memory = Memory::from_texts(Layout::plain(), [("a.md", text), ("b.md", "")]).unwrap();
    data_of(&Page::new("notes", &memory, TODAY))["notes"][0]["body"].take()
}

#[test]
fn a_secret_is_masked_in_a_link_and_beside_one() {
    let token = floppy_testing::token();
    let masked = floppy_text::mask_secrets(&token);
    assert_ne!(masked, token);
    assert_eq!(
        body_of(&format!("{token} [{token}](b.md)")),
        json!([format!("{masked} "), [format!("[{masked}](b.md)"), 1]])
    );
}

#[test]
fn no_finding_names_a_private_note_whose_slug_has_a_space() {
    let memory = floppy_testing::memory("=== private/my salary.md\n---\ndescription: Pay\n---\n");
    let findings = Linter::new().check(&memory, &Surroundings::new());
    let page = Page::new("notes", &memory, TODAY).with_findings(&findings);
    let lint = data_of(&page)["lint"].to_string();
    assert!(lint.contains("1 note: (private)") && !page.to_string().contains("salary"));
}

proptest! {
    #![proptest_config(floppy_testing::seeded(256))]

    #[test]
    fn the_pieces_of_a_body_are_its_text(
        text in r"x(\[\[b\]\]|\]\(b\.md\)|<a href='b\.md'>|</a>|[\[\]!|#`\n bé𝄞]){0,30}"
    ) {
        let mut joined = String::new();
        for piece in body_of(&text).as_array().unwrap() {
            joined += piece.as_str().or(piece[0].as_str()).unwrap();
        }
        prop_assert_eq!(joined, text);
    }
}
