//! The `conflict-marker` rule.

use std::ops::Range;

use floppy_model::{Markdown, lines};

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds the markers of a merge that was not finished.
    ///
    /// # Why it matters
    /// The file holds two versions, and a reader may believe either. A conflict that lies
    /// wholly inside one closed code fence may be an example, so there it is a warning.
    ///
    /// # How to fix
    /// Keep the version that is true and delete the marker lines. Indent an example by a space.
    ///
    /// `--fix` settles a conflict in an index that is made only of pointer lines, by keeping both sides.
    ConflictMarker = "conflict-marker", floppy: Error, plain: Error, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    let signs = ["<<<<<<<", ">>>>>>>"].map(memchr::memmem::Finder::new);
    for (location, text) in context.texts() {
        if signs.iter().all(|sign| sign.find(text.as_str().as_bytes()).is_none()) {
            continue;
        }
        let markdown = Markdown::parse_file(text.as_str());
        for conflict in conflicts(text.as_str()) {
            let fence = markdown.code_block_at(conflict.start);
            let may_be_example =
                fence.is_some_and(|fence| !fence.is_unclosed() && conflict.end <= fence.span().end);
            let first_marker = text.line_span(conflict.start);
            report
                .in_text(
                    location.clone(),
                    text,
                    first_marker,
                    "a merge conflict was left in this file",
                )
                .help("keep the version that is true, and delete the marker lines")
                .mild_if(may_be_example);
        }
    }
}

/// The bytes from each opening marker to its closing one. A marker with no partner stands alone.
fn conflicts(text: &str) -> Vec<Range<usize>> {
    let mut conflicts: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (start, line) in lines(text) {
        let is_marker = |sign: &str| {
            line.strip_prefix(sign).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let end = start + line.trim_end().len();
        if is_marker("<<<<<<<") {
            conflicts.push(start..end);
            is_open = true;
        } else if is_marker(">>>>>>>") {
            match conflicts.last_mut() {
                Some(conflict) if is_open => conflict.end = end,
                _ => conflicts.push(start..end),
            }
            is_open = false;
        }
    }
    conflicts
}

fn fix(context: &Context, fixes: &mut Fixes) {
    for index in context.tree().indexes() {
        fixes.rewrite(index.document(), floppy_index::resolve_conflicts(index.document().as_str()));
    }
}

#[cfg(test)]
mod tests {
    use super::ConflictMarker;
    use crate::testing::check;

    #[test]
    fn one_conflict_is_one_finding() {
        let conflict = "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n";
        assert_eq!(
            check(
                ConflictMarker,
                &format!("=== a.md\n{conflict}=== b.md\nTitle\n=======\n```\n{conflict}```\n")
            ),
            [
                "error a.md:1 «<<<<<<< HEAD»: a merge conflict was left in this file",
                "warning b.md:4 «<<<<<<< HEAD»: a merge conflict was left in this file"
            ]
        );
    }

    #[test]
    fn only_a_closed_fence_around_all_of_it_makes_it_an_example() {
        let conflict = "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n";
        for (body, severity) in [
            (format!("````\n```\n````\n\n{conflict}"), "error"),
            (format!("~~~\n```\n~~~\n{conflict}"), "error"),
            (format!("Code:\n\n    ```\n\n{conflict}"), "error"),
            (format!("```a``` is a span.\n{conflict}"), "error"),
            (format!("- Step\n  ```\n{conflict}  ```\n"), "error"),
            (format!("```\nnever closed\n{conflict}"), "error"),
            ("```\n<<<<<<< a\nA\n```\n=======\nB\n```\n>>>>>>> b\n".to_owned(), "error"),
            (format!("````\n```\n{conflict}````\n"), "warning"),
            (format!("~~~\n{conflict}~~~\n").replace('\n', "\r\n"), "warning"),
        ] {
            let found = check(ConflictMarker, &format!("=== a.md\n{body}"));
            assert_eq!(found.len(), 1, "{body}");
            assert!(found[0].starts_with(severity), "{body}");
        }
    }
}
