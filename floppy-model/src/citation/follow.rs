//! Maps cited lines through a diff.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use similar::{DiffOp, DiffTag, TextDiff};

use super::{Citation, Drift};

/// What an edit has made of cited code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Followed {
    /// The lines that stand in its place now, unless a whole file is cited. They are none if it was deleted.
    pub lines: Option<RangeInclusive<usize>>,
    /// The hunks of a unified diff that touch it.
    pub hunks: String,
    /// The line of the new content at which the first of those changes is, if there is any.
    pub first_change: Option<usize>,
}

impl Citation {
    /// Follows the cited code from the file's `old` content to its `new` one.
    ///
    /// `None` if `old` is not a version that has the code. Past `time_max` the diff is rougher.
    pub fn follow(&self, old: &[u8], new: &[u8], time_max: Duration) -> Option<Followed> {
        let cited = match self.drift(Some(old)) {
            Drift::Same => self.lines(),
            Drift::Moved(lines) => Some(lines),
            _ => return None,
        };
        let old = String::from_utf8_lossy(old).replace("\r\n", "\n");
        let new = String::from_utf8_lossy(new).replace("\r\n", "\n");
        let diff = TextDiff::configure().timeout(time_max).diff_lines(&old, &new);

        let is_whole_file = cited.is_none();
        let mut lines = None;
        let mut span = 0..usize::MAX;
        if let Some(cited) = cited {
            span = cited.start() - 1..*cited.end();
            if let Some(first) = new_lines(diff.ops(), span.start)
                && let Some(last) = new_lines(diff.ops(), span.end - 1)
            {
                lines = Some(first.start + 1..=last.end);
            }
        }
        let touches = |op: &DiffOp| {
            let changed = op.old_range();
            let overlaps = changed.start < span.end && changed.end > span.start;
            op.tag() != DiffTag::Equal && (overlaps || is_whole_file)
        };
        let mut hunks = String::new();
        for hunk in diff.unified_diff().iter_hunks() {
            if hunk.ops().iter().any(touches) {
                hunks += &hunk.to_string();
            }
        }
        let first_change =
            diff.ops().iter().find(|op| touches(op)).map(|op| op.new_range().start + 1);
        Some(Followed { lines, hunks, first_change })
    }
}

/// Where an old line is in the new text: its own place if it is unchanged, or else all that replaced it.
fn new_lines(ops: &[DiffOp], line: usize) -> Option<Range<usize>> {
    let op = ops.iter().find(|op| op.old_range().contains(&line))?;
    if op.tag() != DiffTag::Equal {
        return Some(op.new_range());
    }
    let same = op.new_range().start + line - op.old_range().start;
    Some(same..same + 1)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{Citation, Followed};

    const OLD: &str = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\n";

    fn follow(place: &str, old: &str, new: &str) -> Option<Followed> {
        let cited = place.parse::<Citation>().unwrap().pinned(OLD.as_bytes()).unwrap();
        cited.follow(old.as_bytes(), new.as_bytes(), Duration::from_secs(60))
    }

    #[test]
    fn lines_move_with_what_is_added_above_and_grow_with_what_replaces_them() {
        let new = format!("top\n{}", OLD.replace("l\n", "l1\nl2\n")).replace('\n', "\r\n");
        let followed = follow("f.rs:11-12", OLD, &new).unwrap();
        assert_eq!(followed.lines, Some(12..=14));
        assert_eq!(followed.hunks, "@@ -9,5 +10,6 @@\n i\n j\n k\n-l\n+l1\n+l2\n m\n");
    }

    #[test]
    fn the_old_version_may_have_the_code_on_other_lines_but_must_have_it() {
        let shifted = format!("x\ny\n{OLD}");
        let new = shifted.replace("b\n", "B\n");
        assert_eq!(follow("f.rs:1-2", &shifted, &new).unwrap().lines, Some(3..=4));
        assert_eq!(follow("f.rs:1-2", "other\n", &new), None);
    }

    #[test]
    fn deleted_code_has_no_lines_and_a_whole_file_has_every_hunk() {
        let deleted = follow("f.rs:2-3", OLD, &OLD.replace("b\nc\n", "")).unwrap();
        assert!(deleted.lines.unwrap().is_empty());
        let whole = follow("f.rs", OLD, &OLD.replace(['a', 'm'], "z")).unwrap();
        assert_eq!((whole.lines, whole.hunks.matches("@@ -").count()), (None, 2));
    }
}
