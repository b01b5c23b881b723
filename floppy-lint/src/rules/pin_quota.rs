//! The `pin-quota` rule.

use floppy_model::Audience;
use floppy_quota::{Band, Pins};

use super::phrases::some_of;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds more pinned notes than `pins_max`, which is 10 unless `quota.lock` sets it.
    ///
    /// # Why it matters
    /// Each pin is in every brief and reaches every subagent, and among many none stands out. A
    /// person's own pins count apart from the shared ones, and too many of those is a warning.
    ///
    /// # How to fix
    /// Unpin a rule that matters only for some files or commands, and give it a trigger.
    PinQuota = "pin-quota", floppy: Error, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    let pins = Pins::of(context.memory());
    for (audience, whose) in [(Audience::Shared, "shared"), (Audience::Private, "personal")] {
        let fill = pins.fill(audience);
        if fill.band() == Band::Over {
            let slugs = some_of(pins.of_audience(audience).into_iter().map(|note| note.slug()));
            report
                .overall(format!("the {whose} pins are at {fill}: {slugs}"))
                .help("give some a trigger instead, and unpin them with `floppy edit NOTE --unpin`")
                .measuring(whose, fill.used)
                .mild_if(audience == Audience::Private);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PinQuota;
    use crate::testing::check;

    #[test]
    fn shared_and_personal_pins_count_apart() {
        let pinned = |paths: &[&str]| {
            let notes = paths.iter().map(|path| format!("=== {path}\n---\npinned: true\n---\n"));
            check(PinQuota, &format!("=== quota.lock\npins_max=1\n{}", notes.collect::<String>()))
        };
        assert!(pinned(&["a.md", "private/b.md"]).is_empty());
        assert_eq!(pinned(&["a.md", "b.md"]), ["error the shared pins are at 2 of 1 (200%): a, b"]);
        assert_eq!(
            pinned(&["common/private/a.md", "private/b.md"]),
            ["warning the personal pins are at 2 of 1 (200%): a, b"]
        );
    }
}
