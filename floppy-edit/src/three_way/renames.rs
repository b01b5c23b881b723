//! Carries one side's edit of a note across the other side's rename of it.

use floppy_model::{Frontmatter, Note, one_line};

/// Whether `new` is the note `old` at another path.
///
/// It must have kept the slug or name it in `replaces`. A note that only took the place of `old`
/// names it there too, so it must also still have the same description or the same body.
pub fn is_moved_note(old: &Note, new: &Note) -> bool {
    let is_heir = new.slug() == old.slug() || new.replaces().contains(&old.slug());
    let has_description = old.description().is_some() && old.description() == new.description();
    let body = one_line(old.body());
    let has_body = !body.is_empty() && body == one_line(new.body());
    is_heir && (has_description || has_body)
}

/// The text of `moved` with the changes that lead from `base` to `edited`. `None` if they conflict.
pub fn merge_moved_note(base: &Note, moved: &Note, edited: &Note) -> Option<String> {
    // Lines that stand side by side conflict, so all three get the lines that a rename sets.
    let renamed = |note: &Note| {
        let mut text = note.as_str().to_owned();
        if let Some(name) = moved.value("name")
            && note.value("name") == base.value("name")
        {
            text = Frontmatter::set(&text, "name", name);
        }
        if moved.replaces() != base.replaces() && note.replaces() == base.replaces() {
            text = Frontmatter::set_list(&text, "replaces", &moved.replaces());
        }
        text
    };
    diffy::merge(&renamed(base), moved.as_str(), &renamed(edited)).ok()
}

#[cfg(test)]
mod tests {
    use floppy_testing::memory;

    use super::{is_moved_note, merge_moved_note};

    const NOTES: &str = "
=== port.md
---
name: port
description: Staging is on 5433
metadata:
  evidence: read
---
=== edited/port.md
---
name: port
description: Staging is on 6543
metadata:
  evidence: measured
---
=== db-port.md
---
name: db-port
description: Staging is on 5433
metadata:
  evidence: read
  replaces: [port]
---
=== successor.md
---
name: successor
description: Staging is gone
metadata:
  evidence: read
  replaces: [port]
---
=== lookalike.md
---
name: lookalike
description: Staging is on 5433
metadata:
  evidence: read
---
";

    #[test]
    fn only_a_rename_is_followed() {
        let memory = memory(NOTES);
        let note = |path| memory.note(path).unwrap();
        assert!(is_moved_note(note("port.md"), note("db-port.md")));
        assert!(!is_moved_note(note("port.md"), note("successor.md")));
        assert!(!is_moved_note(note("port.md"), note("lookalike.md")));
    }

    #[test]
    fn an_edit_beside_the_renamed_lines_is_carried() {
        let memory = memory(NOTES);
        let note = |path| memory.note(path).unwrap();
        assert_eq!(
            merge_moved_note(note("port.md"), note("db-port.md"), note("edited/port.md")).unwrap(),
            "---\nname: db-port\ndescription: Staging is on 6543\nmetadata:\n  evidence: measured\n  replaces: [port]\n---\n"
        );
    }
}
