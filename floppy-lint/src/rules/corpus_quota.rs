//! The `corpus-quota` rule.

use floppy_model::QUOTA_FILE;
use floppy_quota::{Band, Fill, Quota};
use floppy_text::shell_word;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a corpus over `chars_max`.
    ///
    /// # Why it matters
    /// A memory that only grows buries its own facts. The ceiling makes someone look before it
    /// grows again. Over 96% is a warning.
    ///
    /// # How to fix
    /// Run `floppy consolidate` on the largest half. If nothing can go, `floppy quota raise`
    /// moves the cap by the ratchet's rule.
    CorpusQuota = "corpus-quota", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    check_cap(context, report, None);
}

/// Checks the cap of one half, or with `None` of the whole corpus.
pub(super) fn check_cap(context: &Context, report: &mut Report, half: Option<&str>) {
    let (Some(quota), Some(lock)) = (context.quota(), context.memory().document(QUOTA_FILE)) else {
        return;
    };
    let (Some(cap), Some(span)) = (quota.chars_max(half), quota.span(&Quota::key(half))) else {
        return;
    };
    let fill = Fill::new(context.usage().chars(half), cap);
    if fill.band() != Band::Clear {
        let subject = half.map_or("the corpus".to_owned(), |half| format!("the half `{half}`"));
        let fullest = half.or(context.usage().largest_half()).unwrap_or("root");
        report
            .at(lock, span, format!("the characters in {subject} are at {fill}"))
            .run_next(
                &format!("consolidate {}", shell_word(fullest)),
                "; if nothing can go, `floppy quota raise`",
            )
            .measuring(&subject, fill.used)
            .mild_if(fill.band() == Band::Near);
    }
}

#[cfg(test)]
mod tests {
    use super::CorpusQuota;
    use crate::testing::check;

    #[test]
    fn warns_over_96_percent_and_fails_over_100() {
        let corpus = |chars: usize| {
            check(
                CorpusQuota,
                &format!(
                    "=== quota.lock\nchars_max=100\n=== private/p.md\nfree\n=== a.md\n{}",
                    "x".repeat(chars - 1)
                ),
            )
        };
        assert!(corpus(96).is_empty());
        assert_eq!(
            corpus(100),
            ["warning quota.lock:1 «100»: the characters in the corpus are at 100 of 100 (100%)"]
        );
        assert!(corpus(101)[0].starts_with("error"));
    }
}
