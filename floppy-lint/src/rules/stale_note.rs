//! The `stale-note` rule.

use floppy_model::days_between;

use super::phrases::NO_DATE;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds notes whose evidence is `note_stale_days` old, which is 180 unless set.
    ///
    /// # Why it matters
    /// Old is not wrong, but nobody has looked for a while.
    ///
    /// # How to fix
    /// Check the fact again and set `as_of` to that day. Do not move the date without checking.
    StaleNote = "stale-note", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let Some(today) = context.today() else { return report.unchecked(NO_DATE) };
    let limit = context.memory().config().note_stale_days();
    for note in context.memory().notes() {
        let days = note.as_of().and_then(|date| usize::try_from(days_between(date, today)).ok());
        if let Some(days) = days.filter(|days| *days >= limit)
            && let Some(field) = note.field("as_of")
        {
            report
                .at(note, field.span(), format!("the evidence is {days} days old"))
                .help("check the fact again, then set `as_of` to today");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::StaleNote;
    use crate::testing::assert_marked;

    #[test]
    fn starts_on_day_180() {
        assert_marked(
            StaleNote,
            "
=== a.md
---
as_of: 2025-12-18
---
=== b.md
---
as_of: 2025-12-17
       ^^^^^^^^^^ warning: the evidence is 180 days old
---
",
        );
    }
}
