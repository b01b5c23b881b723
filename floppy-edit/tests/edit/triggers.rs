use floppy_edit::{Fields, Revision, Successor};
use floppy_model::{Memory, Trigger, TriggerKind};
use floppy_testing::{memory, path, text};

use crate::{edited, refusal};

const RULES: &str = "
=== old.md
---
pinned: true
paths: db/**, *.sql
commands: [git push]
---
Old.
=== new.md
---
paths: ['*.sql']
---
New.
=== private/mine.md
---
pinned: true
errors: [my own error]
---
Mine.
";

fn standing(memory: &Memory, slug: &str) -> (bool, Vec<String>) {
    let note = memory.find(slug).unwrap();
    let texts = TriggerKind::ALL.iter().flat_map(|kind| note.trigger_texts(*kind));
    (note.is_pinned(), texts.map(str::to_owned).collect())
}

#[test]
fn triggers_are_added_and_dropped_and_stay_text() {
    let before = memory("=== a.md\n---\nname: a\n---\nText.\n");
    let awkward = r#"fatal: "x", [y] # [[z]] \n"#;
    let mut revision = Revision::default();
    revision.fields.pinned = Some(true);
    for (kind, text) in [(TriggerKind::Path, "*.{a,b}"), (TriggerKind::Error, awkward)] {
        revision.fields.triggers.push(Trigger::new(kind, text).unwrap());
    }
    let set = edited(&before, |editor| editor.revise(&path("a.md"), &revision));
    assert_eq!(standing(&set, "a"), (true, vec!["*.{a,b}".into(), awkward.into()]));
    assert!(text(&set, "a.md").contains("  pinned: true\n  paths: [\"*.{a,b}\"]\n"));
    assert!(set.find("a").unwrap().links().is_empty());
    let again = edited(&set, |editor| editor.revise(&path("a.md"), &revision));
    assert_eq!(text(&again, "a.md"), text(&set, "a.md"));

    let mut revision = Revision::default();
    revision.fields.pinned = Some(false);
    revision.fields.dropped_triggers = vec!["*.{a,b}".into()];
    let dropped = edited(&set, |editor| editor.revise(&path("a.md"), &revision));
    assert_eq!(standing(&dropped, "a"), (false, vec![awkward.into()]));
}

#[test]
fn whatever_takes_the_place_of_a_rule_takes_its_pin_and_triggers() {
    let before = memory(RULES);
    let (old, new) = (path("old.md"), path("new.md"));
    for after in [
        edited(&before, |editor| editor.merge(&[path("old.md")], &new, None, &Fields::default())),
        edited(&before, |editor| editor.remove(&old, &Successor::Note(new.clone()))),
        edited(&before, |editor| editor.supersede(&old, &new)),
    ] {
        let triggers = ["*.sql", "db/**", "git push"].map(String::from).into();
        assert_eq!(standing(&after, "new"), (true, triggers));
    }
    assert!(refusal(&before, |editor| editor.supersede(&old, &old)).contains("its own place"));
}

#[test]
fn a_personal_rule_does_not_become_a_shared_one() {
    let before = memory(RULES);
    let after =
        edited(&before, |editor| editor.supersede(&path("private/mine.md"), &path("new.md")));
    assert_eq!(text(&after, "new.md"), text(&before, "new.md"));
}
