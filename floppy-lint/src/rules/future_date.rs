//! The `future-date` rule.

use floppy_model::days_between;

use super::phrases::NO_DATE;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds an `as_of` more than a day ahead.
    ///
    /// # Why it matters
    /// Evidence cannot come from the future, and the note would look fresh for too long. One
    /// day is allowed for time zones.
    ///
    /// # How to fix
    /// Set `as_of` to the day when the fact was checked.
    FutureDate = "future-date", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let Some(today) = context.today() else { return report.unchecked(NO_DATE) };
    for note in context.memory().notes() {
        if let Some(date) = note.as_of()
            && days_between(today, date) > 1
            && let Some(field) = note.field("as_of")
        {
            report
                .at(note, field.span(), format!("`as_of` is {date}, and today is {today}"))
                .help("set it to the day when the fact was checked");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FutureDate;
    use crate::testing::assert_marked;

    #[test]
    fn tomorrow_is_allowed() {
        assert_marked(
            FutureDate,
            "
=== a.md
---
as_of: 2026-06-16
---
=== b.md
---
as_of: 2026-06-17
       ^^^^^^^^^^ error: `as_of` is 2026-06-17, and today is 2026-06-15
---
",
        );
    }
}
