//! The `unreadable-file` rule.

use floppy_model::{Location, Unreadable};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds files that could not be read, and so were not checked.
    ///
    /// # Why it matters
    /// An agent cannot use the note, and a run that skipped it silently would look clean. The
    /// causes are bytes that are not UTF-8 (or UTF-16 with a byte order mark), a file over 8
    /// MiB, frontmatter over 64 KiB, a dead or looping symlink, and missing permission.
    ///
    /// # How to fix
    /// Save the file as UTF-8, split it, or mend the link or the permission. A file that is not
    /// a note should not end in `.md`.
    UnreadableFile = "unreadable-file", floppy: Error, plain: Error
}

fn check(context: &Context, report: &mut Report) {
    let inside = context
        .memory()
        .files()
        .iter()
        .filter_map(|file| Some((file.unreadable()?, Location::from(file.path()))));
    let statuses = context.statuses().unwrap_or_default().iter();
    let outside =
        statuses.filter_map(|(location, text)| Some((text.as_ref().err()?, location.clone())));
    for (reason, location) in inside.chain(outside) {
        report.in_file(location, reason.to_string()).help(match reason {
            Unreadable::Encoding { .. } => "save the file as UTF-8",
            Unreadable::LineEnds => "save the file with LF line ends",
            Unreadable::Binary => "move it out of the memory, or give it another ending than `.md`",
            Unreadable::TooLarge => {
                "split it, or move it out of the memory and leave a note that points at it"
            }
            Unreadable::FrontmatterTooLarge => "move the long values into the body",
            Unreadable::Access(why) if why.contains("past the limit") => {
                "move some of the notes to another memory"
            }
            _ => "make it a file that you can read, or remove it",
        });
    }
}

#[cfg(test)]
mod tests {
    use super::UnreadableFile;
    use crate::testing::check;

    #[test]
    fn names_the_file_and_the_cause() {
        assert_eq!(
            check(UnreadableFile, "=== a.md\n\0\n=== b.png\n\0"),
            ["error a.md: this is a binary file, not text"]
        );
    }
}
