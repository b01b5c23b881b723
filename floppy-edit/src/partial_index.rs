//! One session's share of an index that several sessions have changed.

use floppy_index::{Index, Pointer};
use floppy_model::{RelPath, Splice, splice};

/// The text of `index`, with its pointers to the `chosen` files as they are in `other`.
///
/// `other` is another version of the same index. A pointer that shares its line with another stays.
pub fn with_pointers_from(
    index: &Index,
    other: &Index,
    chosen: impl Fn(&RelPath) -> bool,
) -> String {
    let text = index.document().text();
    let item_text = |pointer: &Pointer| {
        let item = other.document().as_str()[pointer.item()].trim_end_matches(['\r', '\n']);
        text.with_newlines(&format!("{item}\n"))
    };
    let is_chosen = |pointer: &Pointer| pointer.target().is_some_and(&chosen);
    let mut splices = Vec::new();
    for entry in index.sole_entries().filter(|entry| is_chosen(entry)) {
        match other.sole_entries().find(|theirs| theirs.target() == entry.target()) {
            Some(theirs) => splices.push(Splice::new(entry.item(), item_text(theirs))),
            None => splices.push(Splice::new(entry.item(), "")),
        }
    }
    // A pointer that only `other` has goes after the one that it follows there, or else last.
    let mut after_last_shared = None;
    let mut last = String::new();
    for theirs in other.sole_entries() {
        match index.entries().find(|entry| entry.target() == theirs.target()) {
            Some(shared) => after_last_shared = Some(shared.item().end),
            None if !is_chosen(theirs) => {}
            None => {
                match after_last_shared.or(index.entries().next().map(|next| next.item().start)) {
                    Some(at) if at < text.as_str().len() => {
                        splices.push(Splice::new(at..at, item_text(theirs)));
                    }
                    _ => last.push_str(&item_text(theirs)),
                }
            }
        }
    }
    let spliced = floppy_model::Text::from(splice(text.as_str(), splices));
    if last.is_empty() {
        return spliced.as_str().to_owned();
    }
    let breaks = if index.entries().next().is_some() { 1 } else { 2 };
    spliced.appended(&last, breaks)
}

#[cfg(test)]
mod tests {
    use floppy_index::Index;
    use floppy_testing::memory;

    use super::with_pointers_from;

    fn taking(chosen: &[&str], own: &str, other: &str) -> String {
        let own = memory(&format!("=== MEMORY.md\n{own}"));
        let other = memory(&format!("=== MEMORY.md\n{other}"));
        with_pointers_from(
            &Index::new(&own, own.router().unwrap()),
            &Index::new(&other, other.router().unwrap()),
            |path| chosen.contains(&path.stem()),
        )
    }

    #[test]
    fn only_the_chosen_pointers_are_added_changed_and_removed() {
        let old = "# M\n\n- [A](a.md) old\n- [B](b.md)\n- [C](c.md) old\n\n## Z\n\n- [Z](z.md)";
        let new = "# N\n\n- [A](a.md) new\n- [X](x.md)\n  more\n- [Y](y.md)\n- [C](c.md) new\n\n## Z\n\n- [Z](z.md)\n- [W](w.md)\n";
        assert_eq!(
            taking(&["a", "b", "x", "w"], old, new),
            "# M\n\n- [A](a.md) new\n- [X](x.md)\n  more\n- [C](c.md) old\n\n## Z\n\n- [Z](z.md)\n- [W](w.md)\n"
        );
        assert_eq!(
            taking(&["b", "c", "y"], new, old),
            "# N\n\n- [A](a.md) new\n- [B](b.md)\n- [X](x.md)\n  more\n- [C](c.md) old\n\n## Z\n\n- [Z](z.md)\n- [W](w.md)\n"
        );
    }

    #[test]
    fn a_first_pointer_follows_a_blank_line_with_the_files_line_ends() {
        assert_eq!(
            taking(&["b"], "# M\r\n", "# M\n\n- [A](a.md)\n- [B](b.md)\n"),
            "# M\r\n\r\n- [B](b.md)\r\n"
        );
    }
}
