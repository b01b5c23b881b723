//! The `invalid-field` rule.

use floppy_model::{Evidence, NoteType, parse_date};

use super::phrases::quoted;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a `type`, `evidence` or `as_of` that cannot be read.
    ///
    /// # Why it matters
    /// Readers and filters rely on a small vocabulary, and on a date that means one day.
    ///
    /// # How to fix
    /// `type` is user, feedback, project or reference. `evidence` is measured, read, decided or
    /// sourced. Write `as_of` as YYYY-MM-DD.
    InvalidField = "invalid-field", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        let field = |key| note.field(key).and_then(|field| Some((field.span(), field.text()?)));
        let vocabularies = [
            ("type", NoteType::NAMES, note.note_type().is_some()),
            ("evidence", Evidence::NAMES, note.evidence().is_some()),
        ];
        for (key, names, is_valid) in vocabularies {
            if !is_valid && let Some((span, value)) = field(key) {
                report
                    .at(note, span, format!("{} is not a known {key}", quoted(value)))
                    .help(format!("use one of {}", names.join(", ")));
            }
        }
        if note.as_of().is_none()
            && let Some((span, value)) = field("as_of")
            && let Err(reason) = parse_date(value)
        {
            report
                .at(note, span, format!("`as_of` is {}: {reason}", quoted(value)))
                .help("write the date as YYYY-MM-DD");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::InvalidField;
    use crate::testing::assert_marked;

    #[test]
    fn says_why_each_value_fails() {
        assert_marked(
            InvalidField,
            "
=== a.md
---
type: diary
      ^^^^^ error: `diary` is not a known type
evidence: Measured
as_of: 03/04/2026
       ^^^^^^^^^^ error: `as_of` is `03/04/2026`: the day and the month could be either way round
---
",
        );
    }
}
