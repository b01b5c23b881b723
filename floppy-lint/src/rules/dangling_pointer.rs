//! The `dangling-pointer` rule.

use std::collections::BTreeSet;

use floppy_model::{LinkKind, RelPath, Splice};

use super::phrases::{guess, quoted, report_unfollowed};
use super::retarget::retarget;
use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds pointers to files that do not exist.
    ///
    /// # Why it matters
    /// The index promises a fact that nobody can open. Pointers that leave the memory are
    /// checked against the project; from a plain folder they are only counted.
    ///
    /// # How to fix
    /// Correct the path, bring the note back, or delete the line.
    ///
    /// `--fix` repairs a pointer with one clear target. `--unsafe-fixes` drops the other lines.
    DanglingPointer = "dangling-pointer", floppy: Error, plain: Error, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    let mut unfollowed = 0;
    for index in context.tree().indexes() {
        for pointer in
            index.pointers().iter().filter(|pointer| pointer.link().kind() == LinkKind::Markdown)
        {
            let link = pointer.link();
            let exists = match pointer.target() {
                // A pointer into another scope is `private-link`'s to report.
                Some(path) => Some(
                    memory.file(path.as_str()).is_some()
                        || !memory.layout().scope(path).is_corpus(),
                ),
                None => context.is_in_project(index.path(), link),
            };
            unfollowed += usize::from(exists.is_none());
            if exists == Some(false) {
                let wanted = pointer.target().map_or(link.target(), |path| path.stem());
                let similar = guess(report, wanted, memory.notes().map(|note| note.slug()))
                    .and_then(|slug| memory.find(slug));
                let help =
                    similar.map_or("correct the path, or delete the line".to_owned(), |note| {
                        format!(
                            "did you mean `{}`? If the note is gone, delete the line",
                            note.path().relative_to(index.path().dir())
                        )
                    });
                report
                    .at(
                        index.document(),
                        link.target_span(),
                        format!("there is no file {}", quoted(link.target())),
                    )
                    .help(help);
            }
        }
    }
    report_unfollowed(report, unfollowed, "pointer");
}

fn fix(context: &Context, fixes: &mut Fixes) {
    let memory = context.memory();
    let is_dangling = |path: &RelPath| {
        memory.file(path.as_str()).is_none() && memory.layout().scope(path).is_corpus()
    };
    for index in context.tree().indexes() {
        let document = index.document();
        let sole: BTreeSet<usize> =
            index.sole_entries().map(|entry| entry.link().span().start).collect();
        for pointer in
            index.pointers().iter().filter(|pointer| pointer.target().is_some_and(is_dangling))
        {
            let link = pointer.link();
            let dropped = if sole.contains(&link.span().start) {
                Splice::new(pointer.item(), "")
            } else {
                Splice::new(link.span(), pointer.title())
            };
            match retarget(context, document, link) {
                Some(splice) => fixes.edit([(document, splice)]),
                None if fixes.allows_unsafe() => fixes.edit([(document, dropped)]),
                None => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::memory;

    use super::DanglingPointer;
    use crate::Surroundings;
    use crate::testing::{check, check_in};

    const FIXTURE: &str = "=== MEMORY.md\n- [A](./a.md#x)\n- [B](b.md)\n- [Doc](../docs/x.md)\n- [Old](../docs/y.md)\n=== a.md\n";

    #[test]
    fn what_lies_outside_is_counted_unless_it_was_gathered() {
        assert_eq!(
            check(DanglingPointer, FIXTURE),
            [
                "error MEMORY.md:2: there is no file `b.md`",
                "unchecked 2 pointers to files outside the folder"
            ]
        );
        let project = Surroundings::new().with_project(|path| path.as_str() == "docs/x.md");
        assert_eq!(
            check_in(DanglingPointer, &memory(FIXTURE), project)[1..],
            ["error MEMORY.md:4: there is no file `../docs/y.md`"]
        );
    }
}
