//! What the author of a write hears of.

use floppy_gate::{Gate, Version, new_secret, shared_personal_notes};
use floppy_lint::{Linter, Surroundings};
use floppy_model::{Memory, Plan};
use floppy_testing::{memory, path, token};

fn writing(memory: &Memory, file: &str, text: &str) -> Plan {
    let mut plan = Plan::new();
    plan.write(&path(file), memory.document(file).map(|document| document.text()), text);
    plan
}

fn brought(memory: &Memory, file: &str, text: &str) -> Vec<String> {
    let plan = writing(memory, file, text);
    let after = memory.after(&plan);
    let linter = Linter::new();
    let found = Gate::new(&linter, &Surroundings::new).brought_by_write(&plan, Version::of(&after));
    found.iter().map(|found| format!("{} {}", found.rule(), found.line().unwrap_or(0))).collect()
}

#[test]
fn only_the_half_that_grows_is_reported_as_full() {
    let full = memory(
        "=== quota.lock\nhalf_chars_max.a=2\nhalf_chars_max.b=2\n=== a/x.md\nlong\n=== b/y.md\nlong\n",
    );
    assert_eq!(brought(&full, "b/y.md", "longer\n"), ["half-quota 2"]);
    assert_eq!(brought(&full, "b/y.md", "cut\n"), [""; 0]);
}

#[test]
fn a_broken_link_is_reported_only_in_the_file_that_was_written() {
    let before = memory("=== a.md\n[[gone]]\n=== b.md\n");
    assert_eq!(brought(&before, "b.md", "[[a]]\n\n[[lost]]\n"), ["broken-link 3"]);
}

#[test]
fn a_secret_may_stay_but_not_arrive() {
    let leaked = format!("{}\n", token());
    let before = memory(&format!("=== a.md\n{leaked}=== b.md\n"));
    assert_eq!(new_secret(&writing(&before, "a.md", &format!("Rotate it: {leaked}"))), None);
    assert!(new_secret(&writing(&before, "b.md", &leaked)).is_some());
}

#[test]
fn a_note_about_a_person_is_named_once_when_it_is_shared() {
    let personal = "---\ntype: user\n---\n";
    let before = memory(&format!("=== known.md\n{personal}"));
    let shares = |file: &str| {
        let plan = writing(&before, file, &format!("{personal}More.\n"));
        shared_personal_notes(&before, &before.after(&plan), &plan).len()
    };
    assert_eq!([shares("new.md"), shares("known.md"), shares("private/new.md")], [1, 0, 0]);
}
