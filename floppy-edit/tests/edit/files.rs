use floppy_edit::FileBytes;
use floppy_model::Memory;
use floppy_testing::{memory, path, plain, text};

use crate::{body, edited, refusal};

const FOLDERS: &str = "
=== MEMORY.md
- [Why](why.md) — reasons
- [API](api/INDEX.md) — the service
=== why.md
See [retries](api/retries.md) and ![map](api/map.png).
=== api/INDEX.md
- [Retries](retries.md) — how often
=== api/retries.md +
[Why](../why.md), ![map](map.png).
=== api/map.png
";

fn bytes_of(memory: &Memory, paths: &[&str]) -> FileBytes {
    let bytes =
        |name: &str| memory.document(name).map_or(b"\x89".to_vec(), |file| file.text().to_bytes());
    paths.iter().map(|name| (path(name), bytes(name))).collect()
}

#[test]
fn a_folder_moves_with_its_index_and_attachments() {
    let before = memory(FOLDERS);
    let files = bytes_of(&before, &["api/INDEX.md", "api/retries.md", "api/map.png"]);
    let after = edited(&before, |editor| editor.move_files(&path("api"), &path("a/b"), files));
    assert_eq!(
        text(&after, "MEMORY.md"),
        "- [Why](why.md) — reasons\n- [API](a/b/INDEX.md) — the service\n"
    );
    assert_eq!(text(&after, "why.md"), "See [retries](a/b/retries.md) and ![map](a/b/map.png).\n");
    assert_eq!(text(&after, "a/b/INDEX.md"), text(&before, "api/INDEX.md"));
    assert_eq!(body(&after, "retries").trim(), "[Why](../../why.md), ![map](map.png).");
    assert!(after.file("a/b/map.png").is_some() && after.file("api/map.png").is_none());
}

#[test]
fn a_note_with_no_frontmatter_moves_with_its_pointer_and_gets_none() {
    let before = memory(FOLDERS);
    let files = bytes_of(&before, &["why.md"]);
    let after = edited(&before, |editor| {
        editor.move_files(&path("why.md"), &path("api/Our Reasons.md"), files)
    });
    assert_eq!(
        text(&after, "api/Our Reasons.md"),
        "See [retries](retries.md) and ![map](map.png).\n"
    );
    assert_eq!(text(&after, "MEMORY.md"), "- [API](api/INDEX.md) — the service\n");
    assert!(text(&after, "api/INDEX.md").contains("Reasons.md) — reasons\n"));
}

#[test]
fn a_deletion_takes_the_pointer_and_leaves_other_links() {
    let before = memory(FOLDERS);
    let after = edited(&before, |editor| editor.delete_files(bytes_of(&before, &["why.md"])));
    assert_eq!(text(&after, "MEMORY.md"), "- [API](api/INDEX.md) — the service\n");
    assert_eq!(text(&after, "api/retries.md"), text(&before, "api/retries.md"));
}

#[test]
fn in_a_plain_folder_a_write_or_a_deletion_touches_no_other_file() {
    let before = plain(FOLDERS);
    let after = edited(&before, |editor| {
        editor.write_file(&path("new.md"), None, "New")?;
        editor.delete_files(bytes_of(&before, &["why.md"]))
    });
    assert_eq!(text(&after, "new.md"), "New");
    assert_eq!(text(&after, "MEMORY.md"), text(&before, "MEMORY.md"));
}

#[test]
fn a_move_overwrites_nothing() {
    let before = memory(FOLDERS);
    let files = bytes_of(&before, &["why.md"]);
    let reason =
        refusal(&before, |editor| editor.move_files(&path("why.md"), &path("api/map.png"), files));
    assert_eq!(reason, "`api/map.png` already exists");
}

#[test]
fn in_a_plain_folder_a_move_changes_only_the_target_of_a_pointer() {
    let before = plain("=== MEMORY.md\n1. [Plan](plan.md) - soon\n   - first\n=== plan.md\nText\n");
    let files = bytes_of(&before, &["plan.md"]);
    let after =
        edited(&before, |editor| editor.move_files(&path("plan.md"), &path("work/plan.md"), files));
    assert_eq!(text(&after, "MEMORY.md"), "1. [Plan](work/plan.md) - soon\n   - first\n");
    assert!(after.file("work/INDEX.md").is_none());
}
