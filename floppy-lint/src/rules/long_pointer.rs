//! The `long-pointer` rule.

use floppy_quota::Quota;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds pointer lines over `pointer_line_max`, which is 170 characters unless set.
    ///
    /// # Why it matters
    /// A pointer only has to say when to open its note. Everything else in it is paid for at
    /// each read of the index.
    ///
    /// # How to fix
    /// Shorten the hook, and move what it loses into the note.
    LongPointer = "long-pointer", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let max = context.quota().unwrap_or(&Quota::default()).pointer_line_max();
    for index in context.tree().indexes() {
        for line in index.entries().map(|pointer| pointer.line()) {
            let text = &index.document().as_str()[line.clone()];
            if let Some((excess, _)) = text.char_indices().nth(max) {
                let message = format!(
                    "this pointer is {} characters, and {max} is the most",
                    text.chars().count()
                );
                report
                    .at(index.document(), line.start + excess..line.end, message)
                    .help("shorten the hook, and move what it loses into the note");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LongPointer;
    use crate::testing::check;

    #[test]
    fn counts_characters_of_pointer_lines_only() {
        let fixture = "=== MEMORY.md\n- [A](a.md) яя\r\n- [A](a.md) яяя\nProse with [A](a.md) in it.\n=== quota.lock\npointer_line_max=14\n";
        assert_eq!(
            check(LongPointer, fixture),
            ["error MEMORY.md:2: this pointer is 15 characters, and 14 is the most"]
        );
    }
}
