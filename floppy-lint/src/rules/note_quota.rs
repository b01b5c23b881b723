//! The `note-quota` rule.

use floppy_model::File;
use floppy_quota::{Band, Fill};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds notes over `note_chars_max`.
    ///
    /// # Why it matters
    /// A long note holds several facts, and they go out of date one at a time. Over 96% is a
    /// warning, as is a note listed in `grandfathered`.
    ///
    /// # How to fix
    /// Split it into one note for each fact. `floppy edit NOTE --split` does so at its headings.
    NoteQuota = "note-quota", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let Some((quota, cap)) =
        context.quota().and_then(|quota| Some((quota, quota.note_chars_max()?)))
    else {
        return;
    };
    let notes = context.focused_files().into_iter().filter_map(File::note);
    for note in notes.filter(|note| note.scope().is_corpus()) {
        let fill = Fill::new(note.size(), cap);
        if fill.band() != Band::Clear {
            let is_allowed = quota.is_grandfathered(note.path());
            let aside = if is_allowed { ", and it is grandfathered" } else { "" };
            report
                .in_file(note.path(), format!("this note's characters are at {fill}{aside}"))
                .help("split it into one note for each fact")
                .measuring("characters", fill.used)
                .mild_if(is_allowed || fill.band() == Band::Near);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NoteQuota;
    use crate::testing::check;

    #[test]
    fn a_grandfathered_note_only_warns() {
        assert_eq!(
            check(
                NoteQuota,
                "=== quota.lock\nnote_chars_max=4\ngrandfathered=x, b.md\n=== a.md\nlong\n=== b.md\nlong\n=== c.md\nok\n"
            ),
            [
                "error a.md: this note's characters are at 5 of 4 (125%)",
                "warning b.md: this note's characters are at 5 of 4 (125%), and it is grandfathered"
            ]
        );
    }
}
