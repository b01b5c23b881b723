//! The `missing-frontmatter` rule.

use floppy_model::Header;

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds notes with no frontmatter.
    ///
    /// # Why it matters
    /// Without it a note has no description to route by, and does not say how its fact is
    /// known.
    ///
    /// # How to fix
    /// Start the file with `name`, `description`, `metadata.type` and `metadata.evidence`
    /// between two `---` lines.
    ///
    /// `--fix` adds it, with the first line as the description and the evidence `read`.
    MissingFrontmatter = "missing-frontmatter", floppy: Error, plain: Off, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        let first_line = || note.text().line_span(0);
        match note.header() {
            Header::Absent => {
                report
                    .at(note, first_line(), "this note has no frontmatter")
                    .run_next("lint --fix", ", which adds name, description, type and evidence");
            }
            Header::Unclosed => {
                report
                    .at(note, first_line(), "nothing closes this frontmatter")
                    .help("add a `---` line after the last field");
            }
            _ => {}
        }
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    for note in context.memory().notes().filter(|note| *note.header() == Header::Absent) {
        fixes.rewrite(note, floppy_edit::adopted(note));
    }
}

#[cfg(test)]
mod tests {
    use super::MissingFrontmatter;
    use crate::testing::assert_marked;

    #[test]
    fn tells_absent_from_unclosed() {
        assert_marked(
            MissingFrontmatter,
            "
=== a.md
Prose.
^^^^^^ error: this note has no frontmatter
=== b.md
---
^^^ error: nothing closes this frontmatter
name: b
=== c.md +
=== private/README.md
",
        );
    }
}
