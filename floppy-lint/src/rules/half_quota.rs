//! The `half-quota` rule.

use super::corpus_quota::check_cap;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a half over its `half_chars_max`.
    ///
    /// # Why it matters
    /// A session reads one half, so its size is what that session has to find its way through.
    /// Over 96% is a warning.
    ///
    /// # How to fix
    /// Run `floppy consolidate` on the half. If nothing can go, `floppy quota raise` moves the
    /// cap by the ratchet's rule.
    HalfQuota = "half-quota", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    for half in context.quota().into_iter().flat_map(|quota| quota.capped_halves()) {
        check_cap(context, report, Some(half));
    }
}

#[cfg(test)]
mod tests {
    use super::HalfQuota;
    use crate::testing::assert_marked;

    #[test]
    fn a_half_includes_its_groups() {
        assert_marked(
            HalfQuota,
            "
=== quota.lock
half_chars_max.root=9
half_chars_max.h=7
                 ^ error: the characters in the half `h` are at 8 of 7 (115%)
=== a.md
one
=== h/b.md
two
=== h/g/c.md
six
",
        );
    }
}
