//! The `invalid-trigger` rule.

use floppy_model::{File, Note, Trigger, TriggerKind, parse_switch};

use super::phrases::quoted;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds an item of `paths`, `commands` or `errors` that cannot be used, and a `pinned` that is neither true nor false.
    ///
    /// # Why it matters
    /// Its author counts on the note being shown, and it never is.
    ///
    /// # How to fix
    /// Write `paths` as globs from the top of the project, and `commands` and `errors` as plain
    /// text. `floppy verify` names a glob that is well formed and matches no file.
    InvalidTrigger = "invalid-trigger", floppy: Warning, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    for note in context.focused_files().into_iter().filter_map(File::note) {
        if let Some(field) = note.field("pinned")
            && let Some(value) = field.text()
            && parse_switch(value).is_none()
        {
            report
                .at(note, field.span(), format!("`pinned` is {}", quoted(value)))
                .help("write `true`, or take the line out");
        }
        for kind in TriggerKind::ALL {
            check_list(note, *kind, report);
        }
    }
}

fn check_list(note: &Note, kind: TriggerKind, report: &mut Report) {
    let key = kind.key();
    let Some(field) = note.field(key) else { return };
    let help = format!("correct it, or give the field another name than `{key}`");
    for (item, span) in field.items() {
        for text in kind.split(item) {
            if let Err(reason) = Trigger::new(kind, text) {
                let message = format!("{} in `{key}` is not used: {reason}", quoted(text));
                report.at(note, span.clone(), message).help(&help);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::InvalidTrigger;
    use crate::testing::assert_marked;

    #[test]
    fn says_why_each_item_is_not_used() {
        assert_marked(
            InvalidTrigger,
            "
=== a.md
---
pinned: always
        ^^^^^^ warning: `pinned` is `always`
paths: [src/**, ../lib]
                ^^^^^^ warning: `../lib` in `paths` is not used: a glob counts from the top of the project, and stays inside it
commands: rm
errors: 404
        ^^^ warning: `404` in `errors` is not used: an error's text needs at least 4 characters
---
",
        );
    }
}
