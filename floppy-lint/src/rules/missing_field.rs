//! The `missing-field` rule.

use floppy_model::{Evidence, NoteType};

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds notes without a `name`, `description`, `type` or `evidence`.
    ///
    /// # Why it matters
    /// The description is what a reader chooses by, and the evidence is how far to trust the
    /// note.
    ///
    /// # How to fix
    /// Add the field. When unsure of the evidence, it is `read`.
    ///
    /// `--fix` adopts a note that a host wrote: the name is its stem, and the evidence `read`.
    MissingField = "missing-field", floppy: Error, plain: Off, fixed by fix
}

const REQUIRED: [&str; 4] = ["name", "description", "type", "evidence"];

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        let Some(frontmatter) = note.frontmatter() else { continue };
        for key in REQUIRED.into_iter().filter(|key| frontmatter.text(key).is_none()) {
            let help = match key {
                "name" => format!("add `name: {}`", note.slug()),
                "description" => "add `description:` with the fact in one line".to_owned(),
                "type" => format!(
                    "under `metadata:`, add `type:` with one of {}",
                    NoteType::NAMES.join(", ")
                ),
                _ => format!(
                    "under `metadata:`, add `evidence:` with one of {}",
                    Evidence::NAMES.join(", ")
                ),
            };
            let span = frontmatter.get(key).map_or(frontmatter.span(), |field| field.entry_span());
            report
                .at(note, span, format!("this note has no `{key}`"))
                .help(format!("{help}; `floppy lint --fix` fills it in"));
        }
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    for note in context.memory().notes() {
        if note.frontmatter().is_some() && REQUIRED.iter().any(|key| note.value(key).is_none()) {
            fixes.rewrite(note, floppy_edit::adopted(note));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::MissingField;
    use crate::testing::check;

    #[test]
    fn an_empty_field_is_missing_too() {
        assert_eq!(
            check(
                MissingField,
                "=== a.md\n---\nname: a\ndescription: ''\ntype: user\n---\n=== b.md +\n"
            ),
            [
                "error a.md:3 «description: ''\n»: this note has no `description`",
                "error a.md:1 «---\nname: a\ndescription: ''\ntype: user\n---\n»: this note has no `evidence`"
            ]
        );
    }
}
