//! The `invalid-quota` rule.

use floppy_model::{Config, Location, QUOTA_FILE, RelPath};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds ceilings that are missing or are not numbers, in `quota.lock` and in
    /// `.floppy/config`.
    ///
    /// # Why it matters
    /// A ceiling that cannot be read holds nothing back.
    ///
    /// # How to fix
    /// Write each as `key=digits`. `chars_max`, `note_chars_max` and `pointers_max` are
    /// required. A comment needs a line of its own.
    InvalidQuota = "invalid-quota", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let lock = context.memory().document(QUOTA_FILE).map(|lock| lock.text());
    let files = [
        (
            Location::Memory(RelPath::fixed(QUOTA_FILE)),
            lock,
            context.quota().map(|quota| quota.problems()).unwrap_or_default(),
        ),
        (
            Location::Project(RelPath::fixed(Config::PATH)),
            context.config_text(),
            context.memory().config().problems(),
        ),
    ];
    for (location, text, problems) in files {
        for problem in problems {
            let finding = match text.zip(problem.span) {
                Some((text, span)) => report.in_text(location.clone(), text, span, problem.message),
                None => report.in_file(location.clone(), problem.message),
            };
            finding.help("write it on one line as `key=digits`, such as `chars_max=75000`");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::InvalidQuota;
    use crate::testing::assert_marked;

    #[test]
    fn names_each_key_at_fault() {
        assert_marked(
            InvalidQuota,
            "
=== quota.lock
chars_max=9 # nine
          ^^^^^^^^ error: `chars_max` is `9 # nine`: a comment needs a line of its own
note_chars_max=5
! error quota.lock: `pointers_max` is not set
",
        );
    }
}
