//! The `ratchet` rule.

use floppy_model::{QUOTA_FILE, RelPath};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a change that raises a ceiling in `quota.lock` by more than the ratchet allows, or
    /// takes one away.
    ///
    /// # Why it matters
    /// A ceiling that any pull request can lift holds nothing back. Only `floppy lint --since`
    /// has a change to look at, so no other run reports this. `floppy wrap` refuses the same
    /// raises at any level.
    ///
    /// # How to fix
    /// Restore the old value. Then make room with `floppy consolidate` or `floppy index split`, or
    /// run `floppy quota raise`.
    Ratchet = "ratchet", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let lock = context.memory().document(QUOTA_FILE);
    for raise in context.illegal_raises() {
        let message = format!("this raises {raise}");
        let finding = match lock.zip(context.quota().and_then(|quota| quota.span(&raise.key))) {
            Some((lock, span)) => report.at(lock, span, message),
            None => report.in_file(&RelPath::fixed(QUOTA_FILE), message),
        };
        finding.help("restore it, and use `floppy consolidate`, `floppy index split` or `floppy quota raise`");
    }
}

#[cfg(test)]
mod tests {
    use floppy_quota::{Raise, Usage};

    use super::Ratchet;
    use crate::Surroundings;
    use crate::testing::check_in;

    #[test]
    fn points_at_the_raised_value() {
        let memory = floppy_testing::memory("=== quota.lock\npointers_max=90\n");
        let raises = Raise::between("pointers_max=40", "pointers_max=90", &Usage::of(&memory));
        assert_eq!(
            check_in(Ratchet, &memory, Surroundings::new().with_illegal_raises(raises)),
            [
                "error quota.lock:1 «90»: this raises pointers_max from 40 to 90, with 0 characters: it never rises: a full index is split"
            ]
        );
    }
}
