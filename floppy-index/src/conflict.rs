//! Settles merge conflicts that hold nothing but pointers.

use floppy_model::Markdown;

/// `text` with each conflict that is made only of pointer lines replaced by the lines of both sides.
///
/// Where the markers include the common ancestor, a line that one side removed stays removed.
/// Other conflicts are left as they are.
pub fn resolve_conflicts(text: &str) -> String {
    let (mut resolved, mut open) = (String::new(), Vec::new());
    for line in text.split_inclusive('\n') {
        if line.starts_with("<<<<<<<") {
            resolved.extend(open.drain(..));
        } else if open.is_empty() {
            resolved.push_str(line);
            continue;
        }
        open.push(line);
        if line.starts_with(">>>>>>>") {
            let conflict = std::mem::take(&mut open);
            resolved.extend(union(&conflict[1..conflict.len() - 1]).unwrap_or(conflict));
        }
    }
    resolved + &open.concat()
}

fn union<'a>(inside: &[&'a str]) -> Option<Vec<&'a str>> {
    let split = |lines: &[&'a str], marker: &str| {
        let at = lines.iter().position(|line| line.starts_with(marker))?;
        Some((lines[..at].to_vec(), lines[at + 1..].to_vec()))
    };
    let (first, theirs) = split(inside, "=======")?;
    let (ours, base) = split(&first, "|||||||").unwrap_or((first, Vec::new()));
    if !ours.iter().chain(&theirs).all(|line| is_pointer_or_blank(line)) {
        return None;
    }
    let kept = ours.iter().filter(|line| theirs.contains(line) || !base.contains(line));
    let added = theirs.iter().filter(|line| !ours.contains(line) && !base.contains(line));
    Some(kept.chain(added).copied().collect())
}

/// The markers cut through the file's blocks, so each line is read by itself.
fn is_pointer_or_blank(line: &str) -> bool {
    let line = line.trim();
    line.is_empty()
        || line.contains(".md") && Markdown::parse(line).entry_on(line, 0..line.len()).is_some()
}

#[cfg(test)]
mod tests {
    use super::resolve_conflicts;

    #[test]
    fn keeps_both_sides_but_what_one_removed() {
        let text = "# M\n<<<<<<< a\n- [A](a.md)\n- [X](x.md)\n||||||| o\n- [X](x.md)\n=======\n- [B](b.md)\n>>>>>>> b\nEnd\n";
        assert_eq!(resolve_conflicts(text), "# M\n- [A](a.md)\n- [B](b.md)\nEnd\n");
    }

    #[test]
    fn leaves_prose_and_unclosed_conflicts() {
        for text in
            ["<<<<<<< a\nTrue.\n=======\n- [B](b.md)\n>>>>>>> b\n", "<<<<<<< a\n- [B](b.md)\n"]
        {
            assert_eq!(resolve_conflicts(text), text);
        }
    }

    #[test]
    fn numbered_items_and_table_rows_are_pointer_lines() {
        let text = "<<<<<<< a\n1) [A](a.md)\n=======\n| [B](b.md) | x |\n>>>>>>> b\n";
        assert_eq!(resolve_conflicts(text), "1) [A](a.md)\n| [B](b.md) | x |\n");
    }
}
