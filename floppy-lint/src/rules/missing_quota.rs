//! The `missing-quota` rule.

use floppy_model::{QUOTA_FILE, RelPath};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a memory with notes and no `quota.lock`.
    ///
    /// # Why it matters
    /// Without ceilings nothing ever asks whether a note is still needed.
    ///
    /// # How to fix
    /// Run `floppy quota init`.
    MissingQuota = "missing-quota", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    if context.memory().file(QUOTA_FILE).is_none() && context.usage().notes(None) > 0 {
        report
            .in_file(&RelPath::fixed(QUOTA_FILE), "the memory has no ceilings")
            .run_next("quota init", "");
    }
}

#[cfg(test)]
mod tests {
    use super::MissingQuota;
    use crate::testing::check;

    #[test]
    fn an_empty_memory_has_nothing_to_measure() {
        assert!(check(MissingQuota, "=== MEMORY.md\n").is_empty());
        assert_eq!(
            check(MissingQuota, "=== a.md\n"),
            ["warning quota.lock: the memory has no ceilings"]
        );
    }
}
