//! The `missing-frontmatter` rule.

use floppy_model::Header;

use crate::rule::rule;
use crate::{Context, Report};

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
    MissingFrontmatter = "missing-frontmatter", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        let (message, help) = match note.header() {
            Header::Absent => (
                "this note has no frontmatter",
                "start it with name, description, type and evidence between two `---` lines",
            ),
            Header::Unclosed => {
                ("nothing closes this frontmatter", "add a `---` line after the last field")
            }
            _ => continue,
        };
        report.at(note, note.text().line_span(0), message).help(help);
    }
}

#[cfg(test)]
mod tests {
    use super::MissingFrontmatter;
    use crate::testing::check;

    #[test]
    fn tells_absent_from_unclosed() {
        assert_eq!(
            check(
                MissingFrontmatter,
                "=== a.md\nProse.\n=== b.md\n---\nname: b\n=== c.md +\n=== private/README.md\n"
            ),
            [
                "error a.md:1: this note has no frontmatter",
                "error b.md:1: nothing closes this frontmatter"
            ]
        );
    }
}
