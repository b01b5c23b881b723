//! The `dangling-pointer` rule.

use std::collections::BTreeSet;

use floppy_index::{Index, Pointer};
use floppy_model::{LinkKind, Memory, Splice};

use super::paths::{Destination, destination, is_uncertain};
use super::phrases::{guess, quoted, report_unfollowed};
use super::retarget::retarget;
use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds pointers to files that do not exist.
    ///
    /// # Why it matters
    /// The index promises a fact that nobody can open. Pointers that leave the memory are
    /// checked against the project; from a plain folder they are only counted. One that starts with
    /// `/` or stands in HTML is a warning.
    ///
    /// # How to fix
    /// Correct the path, bring the note back, or delete the line.
    ///
    /// `--fix` repairs a pointer with one clear target. `--unsafe-fixes` drops the other lines,
    /// unless the file is there in the project or under that name in another folder.
    DanglingPointer = "dangling-pointer", floppy: Error, plain: Error, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    let mut unfollowed = 0;
    for index in context.tree().indexes() {
        for pointer in index.pointers() {
            match pointer_destination(context, index, pointer) {
                Destination::Found => {}
                Destination::Unknown => unfollowed += 1,
                Destination::MissingInside(_) | Destination::MissingOutside => {
                    let link = pointer.link();
                    let message = format!("there is no file {}", quoted(link.target()));
                    let help = help(context.memory(), report, index, pointer);
                    report
                        .at(index.document(), link.target_span(), message)
                        .help(help)
                        .mild_if(is_uncertain(link));
                }
            }
        }
    }
    report_unfollowed(report, unfollowed, "pointer");
}

fn pointer_destination(context: &Context, index: &Index, pointer: &Pointer) -> Destination {
    let memory = context.memory();
    match pointer.target() {
        _ if pointer.link().kind() != LinkKind::Markdown => Destination::Found,
        Some(path) if memory.file(path.as_str()).is_some() => Destination::Found,
        // A pointer into another scope is `private-link`'s to report.
        Some(path) if !memory.layout().scope(path).is_corpus() => Destination::Found,
        _ => destination(context, index.path(), pointer.link()),
    }
}

fn help(memory: &Memory, report: &Report, index: &Index, pointer: &Pointer) -> String {
    let wanted = match pointer.target() {
        Some(path) => path.stem(),
        None => pointer.link().target(),
    };
    let similar = guess(report, wanted, memory.notes().map(|note| note.slug()));
    match similar.and_then(|slug| memory.find(slug)) {
        Some(note) => format!(
            "did you mean `{}`? If the note is gone, delete the line",
            note.path().relative_to(index.path().dir())
        ),
        None => "correct the path, or delete the line".to_owned(),
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    for index in context.tree().indexes() {
        let document = index.document();
        let sole: BTreeSet<usize> =
            index.sole_entries().map(|entry| entry.link().span().start).collect();
        for pointer in index.pointers() {
            if !matches!(
                pointer_destination(context, index, pointer),
                Destination::MissingInside(_)
            ) {
                continue;
            }
            let link = pointer.link();
            if let Some(splice) = retarget(context, document, link) {
                fixes.edit([(document, splice)]);
                continue;
            }
            let may_work = is_uncertain(link)
                || context.memory().linked_file(index.path(), link).is_some()
                || context.is_in_project(index.path(), link) == Some(true);
            if may_work || !fixes.allows_unsafe() {
                continue;
            }
            let dropped = if sole.contains(&link.span().start) {
                Splice::new(pointer.item(), "")
            } else {
                Splice::new(link.span(), pointer.title())
            };
            fixes.edit([(document, dropped)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::memory;

    use super::DanglingPointer;
    use crate::Surroundings;
    use crate::testing::{assert_marked, check_in};

    const FIXTURE: &str = "=== MEMORY.md\n- [A](./a.md#x)\n- [B](b.md)\n- [Doc](../docs/x.md)\n- [Old](../docs/y.md)\n=== a.md\n";

    #[test]
    fn what_lies_outside_is_counted_unless_it_was_gathered() {
        assert_marked(
            DanglingPointer,
            "
=== MEMORY.md
- [A](./a.md#x)
- [B](b.md)
      ^^^^ error: there is no file `b.md`
- [Doc](../docs/x.md)
- [Old](../docs/y.md)
=== a.md
! unchecked 2 pointers to files outside the folder
",
        );
        let project = Surroundings::new().with_project(|path| path.as_str() == "docs/x.md");
        assert_eq!(
            check_in(DanglingPointer, &memory(FIXTURE), project)[1..],
            ["error MEMORY.md:4 «../docs/y.md»: there is no file `../docs/y.md`"]
        );
    }
}
