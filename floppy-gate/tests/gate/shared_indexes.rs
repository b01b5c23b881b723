//! Two sessions that have changed one index.

use floppy_gate::{ChangedFile, IndexDrafts};
use floppy_model::ChangeKind::{self, Create, Edit};
use floppy_testing::{memory, path};

const COMMITTED: &str = "=== MEMORY.md\n- [A](a.md)\n=== a.md\n";
const ON_DISK: &str = "
=== MEMORY.md
- [A](a.md)
- [Mine](mine.md)
- [Theirs](theirs.md)
- [Half](h/INDEX.md)
=== a.md
=== mine.md
=== theirs.md
=== h/INDEX.md
- [Deep](deep.md)
=== h/deep.md
";
const CHANGES: [(&str, ChangeKind); 5] = [
    ("MEMORY.md", Edit),
    ("mine.md", Create),
    ("theirs.md", Create),
    ("h/INDEX.md", Create),
    ("h/deep.md", Create),
];

/// The files that end up chosen, and the draft of the router.
fn draft(named: &[&str], adds_indexes: bool) -> (Vec<String>, Option<String>) {
    let committed = memory(COMMITTED);
    let on_disk = memory(ON_DISK);
    let mut files =
        CHANGES.map(|(name, kind)| ChangedFile::new(path(name), kind, named.contains(&name)));
    let mut drafter = IndexDrafts::new(&on_disk, &committed);
    if adds_indexes {
        drafter = drafter.adding_indexes();
    }
    let router = drafter.draft(&mut files, &[]).remove(&path("MEMORY.md"));
    let chosen = files.iter().filter(|file| file.is_chosen).map(|file| file.path.to_string());
    (chosen.collect(), router.map(|bytes| String::from_utf8(bytes).unwrap()))
}

#[test]
fn a_named_index_keeps_only_the_pointers_to_the_named_notes() {
    let (chosen, router) = draft(&["MEMORY.md", "mine.md"], false);
    assert_eq!(chosen, ["MEMORY.md", "mine.md"]);
    assert_eq!(router.unwrap(), "- [A](a.md)\n- [Mine](mine.md)\n");
}

#[test]
fn a_note_takes_its_new_index_along_and_the_pointer_to_that() {
    let (chosen, router) = draft(&["h/deep.md"], true);
    assert_eq!(chosen, ["MEMORY.md", "h/INDEX.md", "h/deep.md"]);
    assert_eq!(router.unwrap(), "- [A](a.md)\n- [Half](h/INDEX.md)\n");
}

#[test]
fn an_exact_list_gains_no_index_and_an_index_alone_goes_whole() {
    assert_eq!(draft(&["mine.md"], false), (vec!["mine.md".to_owned()], None));
    assert_eq!(draft(&["MEMORY.md"], true), (vec!["MEMORY.md".to_owned()], None));
}
