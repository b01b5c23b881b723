//! The `long-pointer` rule.

use std::collections::BTreeSet;

use floppy_index::NewPointer;
use floppy_model::{Splice, one_line};
use floppy_quota::Quota;
use floppy_text::ALLOW_MARKER;

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds pointer lines over `pointer_line_max`, which is 170 characters unless set.
    ///
    /// # Why it matters
    /// A pointer only has to say when to open its note. Everything else in it is paid for at
    /// each read of the index.
    ///
    /// # How to fix
    /// Shorten the hook, and move what it loses into the note.
    ///
    /// `--fix` clips the hook, and adds it whole to the note unless the note already says it.
    LongPointer = "long-pointer", floppy: Error, plain: Off, fixed by fix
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
                report.at(index.document(), line.start + excess..line.end, message).run_next(
                    "lint --fix",
                    ", which clips the hook and keeps the whole of it in the note",
                );
            }
        }
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    let max = context.quota().unwrap_or(&Quota::default()).pointer_line_max();
    let mut added_to = BTreeSet::new();
    for index in context.tree().indexes() {
        let (document, text) = (index.document(), index.document().as_str());
        for entry in index.sole_entries().filter(|entry| text[entry.line()].chars().count() > max) {
            let Some(target) =
                entry.target().and_then(|path| context.memory().document(path.as_str()))
            else {
                continue;
            };
            // A table row would lose its cells, and a secret the marker that allows it.
            if entry.is_in_table()
                || entry.hook().contains(ALLOW_MARKER)
                || !added_to.insert(target.path())
            {
                continue;
            }
            let lead = &text[entry.line().start..entry.link().span().start];
            let line = NewPointer::like(target.path().clone(), entry)
                .line(index.path().dir(), (max + 2).saturating_sub(lead.chars().count()));
            let line = format!("{lead}{}", &line["- ".len()..]);
            let said = one_line(target.as_str());
            let lost = [entry.title(), entry.hook()]
                .into_iter()
                .filter(|part| !line.contains(part) && !said.contains(&one_line(part)));
            let lost = lost.collect::<Vec<_>>().join(": ");
            let end = target.as_str().len();
            let kept = (!lost.is_empty())
                .then(|| (target, Splice::new(end..end, &target.text().appended(&lost, 2)[end..])));
            if line.chars().count() <= max {
                fixes.edit([(document, Splice::new(entry.line(), line))].into_iter().chain(kept));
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
            ["error MEMORY.md:2 «я»: this pointer is 15 characters, and 14 is the most"]
        );
    }
}
