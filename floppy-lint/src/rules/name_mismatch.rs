//! The `name-mismatch` rule.

use std::collections::BTreeSet;

use floppy_model::{LinkKind, Note, Splice, composed};

use super::phrases::quoted;
use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds a `name` that is not its file's stem.
    ///
    /// # Why it matters
    /// A note with two names is linked by one and searched for by the other.
    ///
    /// # How to fix
    /// Change the `name`, or rename the file.
    ///
    /// `--fix` takes the name from the file, keeps the old one as `title`, and repairs the links to it.
    NameMismatch = "name-mismatch", floppy: Error, plain: Off, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        if let Some(field) = note.field("name")
            && let Some(name) = field.text()
            && is_misnamed(note)
        {
            report
                .at(
                    note,
                    field.span(),
                    format!(
                        "the name is {}, and the file is `{}`",
                        quoted(name),
                        note.path().file_name()
                    ),
                )
                .help(format!(
                    "write `name: {}`; `floppy lint --fix` does, and repairs the links",
                    note.slug()
                ));
        }
    }
}

/// A disk may hand back a file's name in another Unicode form than it was written in.
fn is_misnamed(note: &Note) -> bool {
    note.value("name")
        .is_some_and(|name| name != note.slug() && composed(name) != composed(note.slug()))
}

/// The links change in one round, and the name in the next, when nothing depends on it.
fn fix(context: &Context, fixes: &mut Fixes) {
    let memory = context.memory();
    let mut relied_on = BTreeSet::new();
    for document in memory.documents() {
        for link in document.links().iter().filter(|link| link.kind() != LinkKind::Markdown) {
            let Some(note) = memory.linked_note(document.path(), link) else { continue };
            let is_by_name = !link.target().contains(note.slug());
            if is_misnamed(note) && is_by_name && fixes.covers(note.path()) {
                relied_on.insert(note.path());
                fixes.edit([(document, Splice::new(link.target_span(), note.slug()))]);
            }
        }
    }
    for note in memory.notes().filter(|note| is_misnamed(note) && !relied_on.contains(note.path()))
    {
        fixes.rewrite(note, floppy_edit::renamed(note, note.slug()));
    }
}

#[cfg(test)]
mod tests {
    use super::NameMismatch;
    use crate::testing::{assert_marked, check};

    #[test]
    fn quotes_are_no_mismatch() {
        assert_marked(
            NameMismatch,
            "
=== a.md
---
name: 'a'
---
=== b.md
---
name: B
      ^ error: the name is `B`, and the file is `b.md`
---
",
        );
    }

    #[test]
    fn the_unicode_form_is_no_mismatch() {
        assert!(check(NameMismatch, "=== cafe\u{301}.md\n---\nname: caf\u{e9}\n---\n").is_empty());
    }
}
