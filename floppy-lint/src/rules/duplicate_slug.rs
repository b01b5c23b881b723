//! The `duplicate-slug` rule.

use foldhash::HashMap;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds two notes with one slug, in any scope.
    ///
    /// # Why it matters
    /// A wikilink or a line of the heat log could mean either.
    ///
    /// # How to fix
    /// Rename one of them, or merge the two.
    DuplicateSlug = "duplicate-slug", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let mut first_with = HashMap::default();
    for note in context.memory().notes() {
        let first = *first_with.entry(note.slug()).or_insert(note.path());
        if first != note.path() {
            report.in_file(note.path(), format!("`{first}` has the same slug")).help(format!(
                "rename one with `floppy mv {} NEW-SLUG`, or merge the two",
                note.path()
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DuplicateSlug;
    use crate::testing::check;

    #[test]
    fn looks_across_scopes() {
        assert_eq!(
            check(DuplicateSlug, "=== a.md\n=== b.md\n=== private/a.md\n"),
            ["error private/a.md: `a.md` has the same slug"]
        );
    }
}
