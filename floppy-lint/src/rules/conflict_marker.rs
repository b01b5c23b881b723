//! The `conflict-marker` rule.

use floppy_model::lines;

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds the markers of a merge that was not finished.
    ///
    /// # Why it matters
    /// The file holds two versions, and a reader may believe either. Inside a code fence the
    /// markers may be an example, so there they are a warning.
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
        let (mut in_conflict, mut in_fence) = (false, false);
        for (start, line) in lines(text.as_str()) {
            let is_marker = |sign: &str| {
                line.strip_prefix(sign).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            };
            let (opens, closes) = (is_marker("<<<<<<<"), is_marker(">>>>>>>"));
            if opens || closes && !in_conflict {
                report
                    .in_text(
                        location.clone(),
                        text,
                        start..start + line.len(),
                        "a merge conflict was left in this file",
                    )
                    .help("keep the version that is true, and delete the marker lines")
                    .mild_if(in_fence);
            }
            in_conflict = opens || in_conflict && !closes;
            in_fence ^= !in_conflict
                && ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        }
    }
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
                "error a.md:1: a merge conflict was left in this file",
                "warning b.md:4: a merge conflict was left in this file"
            ]
        );
    }
}
