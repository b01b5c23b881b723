//! The `undated-notes` rule.

use floppy_model::count;

use super::phrases::some_of;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Counts the notes with no `as_of`.
    ///
    /// # Why it matters
    /// A reader cannot tell how old their facts are.
    ///
    /// # How to fix
    /// Add `as_of` when you next check each fact. Do not guess a date.
    UndatedNotes = "undated-notes", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let undated = context
        .memory()
        .notes()
        .filter(|note| note.frontmatter().is_some() && note.value("as_of").is_none());
    let slugs: Vec<&str> = undated.map(|note| note.slug()).collect();
    if !slugs.is_empty() {
        report
            .overall(format!(
                "no `as_of` in {}: {}",
                count(slugs.len(), "note"),
                some_of(slugs.into_iter())
            ))
            .help("add the date when you next check each fact");
    }
}

#[cfg(test)]
mod tests {
    use super::UndatedNotes;
    use crate::testing::check;

    #[test]
    fn many_notes_are_one_finding() {
        assert_eq!(
            check(UndatedNotes, "=== a.md\n---\n---\n=== b.md\n---\nas_of:\n---\n=== c.md +\n"),
            ["warning no `as_of` in 2 notes: a, b"]
        );
    }
}
