//! The `unreachable-index` rule.

use floppy_index::NewPointer;

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds indexes that no chain of pointers from the router reaches.
    ///
    /// # Why it matters
    /// Every note under such an index is as lost as an orphan.
    ///
    /// # How to fix
    /// Point at it from the index one level up.
    ///
    /// `--fix` adds the pointer.
    UnreachableIndex = "unreachable-index", floppy: Error, plain: Off, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    if context.memory().router().is_none() {
        return report.unchecked("there is no router that can be read");
    }
    for index in context.tree().unreachable() {
        report
            .in_file(index.path(), "the router does not lead to this index")
            .help("add a pointer to it in the index one level up");
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    for index in
        context.tree().unreachable().into_iter().filter(|_| context.memory().router().is_some())
    {
        let name = index
            .path()
            .dir()
            .rsplit('/')
            .next()
            .filter(|name| !name.is_empty())
            .unwrap_or("Index");
        let title = index.document().outline().first().map(|heading| heading.title.clone());
        fixes.point(NewPointer::new(index.path().clone(), name, &title.unwrap_or_default()));
    }
}

#[cfg(test)]
mod tests {
    use super::UnreachableIndex;
    use crate::testing::check;

    #[test]
    fn a_group_needs_a_pointer_from_above() {
        assert_eq!(
            check(
                UnreachableIndex,
                "=== MEMORY.md\n- [H](h/INDEX.md)\n=== h/INDEX.md\n=== h/g/INDEX.md\n"
            ),
            ["error h/g/INDEX.md: the router does not lead to this index"]
        );
    }
}
