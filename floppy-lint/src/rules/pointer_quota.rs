//! The `pointer-quota` rule.

use floppy_quota::{Band, Fill};
use floppy_text::shell_word;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds indexes with more pointer lines than `pointers_max`.
    ///
    /// # Why it matters
    /// A reader picks well from a short list. Over 96% is a warning.
    ///
    /// # How to fix
    /// Run `floppy index split`, as `--unsafe-fixes` does, or choose the halves yourself with
    /// `floppy index regroup`. This ceiling is never raised.
    PointerQuota = "pointer-quota", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let Some(cap) = context.quota().and_then(|quota| quota.pointers_max()) else { return };
    for index in context.focused_tree().indexes() {
        let fill = Fill::new(index.entries().count(), cap);
        if fill.band() != Band::Clear {
            let command = match index.path().dir() {
                "" => "index split".to_owned(),
                dir => format!("index split {}", shell_word(dir)),
            };
            report
                .in_file(index.path(), format!("this index's pointers are at {fill}"))
                .run_next(&command, "")
                .measuring("pointers", fill.used)
                .mild_if(fill.band() == Band::Near);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PointerQuota;
    use crate::testing::check;

    #[test]
    fn counts_lines_and_not_links() {
        assert_eq!(
            check(
                PointerQuota,
                "=== quota.lock\npointers_max=2\n=== MEMORY.md\n- [A](a.md), [B](b.md)\n1. [C](c.md)\n"
            ),
            ["warning MEMORY.md: this index's pointers are at 2 of 2 (100%)"]
        );
    }
}
