//! The `second-frontmatter` rule.

use floppy_model::Header;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds notes whose body starts with frontmatter of its own.
    ///
    /// # Why it matters
    /// Only the first frontmatter is read. The fields of the second are shown as text, and may
    /// contradict those that count.
    ///
    /// # How to fix
    /// Move the fields that are true into the first frontmatter and delete the second. Put an
    /// example of frontmatter in a code fence.
    SecondFrontmatter = "second-frontmatter", floppy: Warning, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        if note.frontmatter().is_none() || !note.body().starts_with("---") {
            continue;
        }
        let second = Header::parse(note.body());
        if second.frontmatter().is_some_and(|second| !second.fields().is_empty()) {
            let first_line = note.text().line_span(note.body_start());
            report
                .at(note, first_line, "the body starts with a second frontmatter")
                .help("move its fields into the first one, and delete it");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SecondFrontmatter;
    use crate::testing::check;

    #[test]
    fn tells_fields_from_prose_between_rules() {
        let head = "---\nname: a\n---\n\n";
        let fixture = format!(
            "=== a.md\n{head}---\nstatus: open\n---\n=== b.md\n{head}---\n\nProse.\n\n---\n"
        );
        assert_eq!(
            check(SecondFrontmatter, &fixture),
            ["warning a.md:5 «---»: the body starts with a second frontmatter"]
        );
    }
}
