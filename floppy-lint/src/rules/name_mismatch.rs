//! The `name-mismatch` rule.

use super::phrases::quoted;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a `name` that is not its file's stem.
    ///
    /// # Why it matters
    /// A note with two names is linked by one and searched for by the other.
    ///
    /// # How to fix
    /// Change the `name`, or rename the file.
    NameMismatch = "name-mismatch", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        if let Some(field) = note.field("name")
            && let Some(name) = field.text().filter(|name| *name != note.slug())
        {
            report
                .at(
                    note,
                    field.span(),
                    format!(
                        "the name is {}, and the file is `{}`",
                        quoted(name),
                        note.path().file_name()
                    ),
                )
                .help(format!("write `name: {}`", note.slug()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NameMismatch;
    use crate::testing::check;

    #[test]
    fn quotes_are_no_mismatch() {
        assert_eq!(
            check(NameMismatch, "=== a.md\n---\nname: 'a'\n---\n=== b.md\n---\nname: B\n---\n"),
            ["error b.md:2: the name is `B`, and the file is `b.md`"]
        );
    }
}
