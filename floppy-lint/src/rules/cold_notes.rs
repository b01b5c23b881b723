//! The `cold-notes` rule.

use floppy_model::count;

use super::phrases::some_of;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Counts the project notes that nobody opened, once the heat log spans 30 days.
    ///
    /// # Why it matters
    /// Their pointers may not say when to open them. Heat is for one checkout and misses some
    /// reads, so cold is never a reason to delete.
    ///
    /// # How to fix
    /// Read their pointers, and reword those that would not catch your eye.
    ColdNotes = "cold-notes", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let Some(log) = context.heat() else { return report.unchecked("the heat log was not given") };
    let cold = log.cold(context.memory());
    if let Some(since) = log.since().filter(|_| !cold.is_empty()) {
        let (all, slugs) = (
            count(context.usage().notes(None), "note"),
            some_of(cold.iter().map(|note| note.slug())),
        );
        report
            .overall(format!("{} of {all} not opened since {since}: {slugs}", cold.len()))
            .help("see whether their pointers say when to open them");
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::memory;

    use super::ColdNotes;
    use crate::Surroundings;
    use crate::testing::check_in;

    #[test]
    fn waits_for_thirty_days_of_log() {
        let cold = |log| {
            check_in(
                ColdNotes,
                &memory("=== a.md\n=== b.md\n"),
                Surroundings::new().with_heat(floppy_heat::HeatLog::parse(log)),
            )
        };
        assert!(cold("2026-05-01 a\n2026-05-30 a\n").is_empty());
        assert_eq!(
            cold("2026-05-01 a\n2026-05-31 a\n"),
            ["warning 1 of 2 notes not opened since 2026-05-01: b"]
        );
    }
}
